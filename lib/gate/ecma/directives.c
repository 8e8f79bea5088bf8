/* Finds comments that silence the compiler. The patterns are the compiler's own. */
#include "gate/ecma/conduct.h"
#include "gate/ecma/literal.h"
#include "syntax/node.h"

static bool is_directive(const char *comment, const char *name)
{
	const char *last_line = strrchr(comment, '\n');
	const char *text = last_line ? last_line + 1 : comment;

	text += strspn(text, " \t");
	text += strspn(text, "/*");
	text += strspn(text, " \t");
	return g_str_has_prefix(text, name);
}

/* The first term that starts after a comment; the end of the file's terms if there is none. */
static Term *term_after(Script *script, TSNode comment)
{
	Term *low = script->root + 1, *high = script->root->end;

	while (low < high) {
		Term *middle = low + (high - low) / 2;

		if (ts_node_start_byte(middle->node) < ts_node_end_byte(comment))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool is_call_under_test(Term *term)
{
	const Origin *callee = origin_called(term);

	return term_is_call(term) && !declares_test(term) &&
	       !origin_under(callee, "expect", "assert", "require", "import");
}

static bool is_argument_under_test(Term *term)
{
	for (; term && !term_is(term, "statement_block"); term = term->parent)
		if (term_is(term, "arguments") &&
		    !origin_under(origin_called(term->parent), "expect", "assert"))
			return !declares_test(term->parent) || term_fills(term->parent, "function");
	return false;
}

/* `const n: string = count()`, where the error is the annotation and the test goes on to assert on
 * n. */
static bool mislabels_result(Term *declarator)
{
	Term *call = term_bare(term_field(declarator, "value"));
	g_autofree char *label =
		node_text(declarator->script->source, node_field(declarator->node, "type"));

	return label && term_is(call, "call_expression") && is_asserted_on(call) &&
	       !text_is(label, declared_return_type(call));
}

/* `const n: string = 1`, where n is never handed to the code under test. */
static bool mislabels_for_nothing(Term *declarator)
{
	const Variable *variable = declarator->first->variable;

	if (!variable || !is_primitive(term_field(declarator, "value")))
		return false;
	array_each (Term, read, variable->reads)
		if (!origin_under(origin_called(term_passed_to(read)), "expect", "assert"))
			return false;
	return true;
}

/* True if the line that starts with `first` may pass a wrong argument or try a wrong assignment. */
static bool may_be_deliberate(Term *first)
{
	Term *end = first->script->root->end;
	bool found = false;
	for (Term *term = first; term < end && term_line(term) == term_line(first); term++) {
		if (term_is(term, "variable_declarator") &&
		    (mislabels_result(term) || mislabels_for_nothing(term)))
			return false;
		found |= is_call_under_test(term) || text_is(term->sign, "delete") ||
			 (term_is(term, "variable_declarator") && term_field(term, "type")) ||
			 term_in(term, "assignment_expression", "augmented_assignment_expression",
				 "update_expression", "pair", "jsx_attribute",
				 "jsx_opening_element", "jsx_self_closing_element",
				 "satisfies_expression", "type_alias_declaration");
	}
	/* A bare `value.member;` only tests the types, and nothing depends on it. */
	return found || is_argument_under_test(first) ||
	       (term_is(first, "expression_statement") && term_is_member(first->first));
}

static const char *complaint_about(Script *script, TSNode comment)
{
	g_autofree char *text = node_text(script->source, comment);
	Term *next = term_after(script, comment);

	if (is_directive(text, "@ts-nocheck") && text[1] == '/' &&
	    (next == script->root + 1 || term_is(next - 1, "hash_bang_line")))
		return "@ts-nocheck silences the compiler; remove it and mend the type errors";
	if (is_directive(text, "@ts-ignore"))
		return "@ts-ignore silences the compiler; mend the type error, or use "
		       "@ts-expect-error if an argument is wrong on purpose";
	if (is_directive(text, "@ts-expect-error") && next < script->root->end &&
	    !may_be_deliberate(next))
		return "@ts-expect-error here hides an error in the test itself; mend that, and "
		       "keep "
		       "the directive for an argument or assignment that is wrong on purpose";
	return nullptr;
}

bool conduct_check_directives(Script *script, GError **error)
{
	for (guint i = 0; i < script->comments->len; i++) {
		TSNode comment = g_array_index(script->comments, TSNode, i);
		const char *complaint = complaint_about(script, comment);

		if (complaint)
			return fail(error, REASON_SUPPRESSION_ADDED, "%s:%u: %s",
				    script->source->path, node_end_line(comment), complaint);
	}
	return true;
}
