#include "gate/ecma/term.h"

#include "syntax/node.h"

typedef struct {
	Script *script;
	const Source *source;
	GStringChunk *strings;
	GArray *comments;
	Term *unused;   /* the next free place in the array */
	Term *parent;   /* the term being filled */
	Term *previous; /* its latest child */
} Builder;

static bool becomes_term(TSNode node)
{
	return ts_node_is_named(node) && !node_is(node, "comment");
}

static void enter(Builder *builder, const TSTreeCursor *cursor)
{
	TSNode node = ts_tree_cursor_current_node(cursor);
	const char *field = ts_tree_cursor_current_field_name(cursor);

	if (!becomes_term(node)) {
		if (node_is(node, "comment"))
			g_array_append_val(builder->comments, node);
		else if (builder->parent && text_is(field, "operator"))
			builder->parent->sign = ts_node_type(node);
		return;
	}
	Term *term = builder->unused++;
	uint32_t start = ts_node_start_byte(node);

	*term = (Term){ .script = builder->script,
			.node = node,
			.type = ts_node_type(node),
			.field = field,
			.parent = builder->parent };
	if (ts_node_child_count(node) == 0)
		term->word =
			g_string_chunk_insert_len(builder->strings, builder->source->text + start,
						  ts_node_end_byte(node) - start);
	if (builder->previous)
		builder->previous->next = term;
	else if (builder->parent)
		builder->parent->first = term;
	builder->parent = term;
	builder->previous = nullptr;
}

static void leave(Builder *builder, const TSTreeCursor *cursor)
{
	if (!builder->parent || !becomes_term(ts_tree_cursor_current_node(cursor)))
		return;
	builder->parent->end = builder->unused;
	builder->previous = builder->parent;
	builder->parent = builder->parent->parent;
}

/* Leave nodes until one has a sibling to go to. False at the end of the tree. */
static bool move_on(Builder *builder, TSTreeCursor *cursor)
{
	do {
		leave(builder, cursor);
		if (ts_tree_cursor_goto_next_sibling(cursor))
			return true;
	} while (ts_tree_cursor_goto_parent(cursor));
	return false;
}

Term *terms_build(Script *script, const Source *source, GStringChunk *strings, GArray *comments)
{
	TSNode root = ts_tree_root_node(source->tree);
	Term *terms = g_new(Term, ts_node_descendant_count(root));
	Builder builder = { script, source, strings, comments, .unused = terms };
	TSTreeCursor cursor = ts_tree_cursor_new(root);

	do
		enter(&builder, &cursor);
	while (ts_tree_cursor_goto_first_child(&cursor) || move_on(&builder, &cursor));
	ts_tree_cursor_delete(&cursor);
	return terms;
}

const char *term_type(const Term *term)
{
	return term ? term->type : nullptr;
}

const char *term_word(const Term *term)
{
	return term ? term->word : nullptr;
}

bool term_is(const Term *term, const char *type)
{
	return text_is(term_type(term), type);
}

bool term_is_function(const Term *term)
{
	return term && node_is_function(term->node);
}

bool term_is_call(const Term *term)
{
	return term_in(term, "call_expression", "new_expression");
}

bool term_is_member(const Term *term)
{
	return term_in(term, "member_expression", "subscript_expression");
}

bool term_fills(const Term *term, const char *field)
{
	return term && text_is(term->field, field);
}

bool term_within(const Term *term, const Term *outer)
{
	return term && outer && term->script == outer->script && outer <= term && term < outer->end;
}

Term *term_first(const Term *term)
{
	return term ? term->first : nullptr;
}

Term *term_field(const Term *term, const char *field)
{
	term_each_child (child, term)
		if (term_fills(child, field))
			return child;
	return nullptr;
}

Term *term_callee(const Term *call)
{
	return term_is_call(call) ? term_bare(call->first) : nullptr;
}

Term *term_argument(const Term *call, int index)
{
	Term *list = term_field(call, "arguments");

	if (term_is(list, "arguments"))
		term_each_child (argument, list)
			if (index-- == 0)
				return term_bare(argument);
	return nullptr;
}

Term *term_function(const Term *term)
{
	Term *outer = term ? term->parent : nullptr;

	while (outer && !term_is_function(outer))
		outer = outer->parent;
	return outer;
}

/* The expression that a wrapping holds; nullptr if this is none. */
static Term *wrapped_by(const Term *term)
{
	if (term_in(term, "parenthesized_expression", "await_expression", "non_null_expression",
		    "as_expression", "satisfies_expression", "instantiation_expression"))
		return term_first(term);
	if (!term_in(term, "type_assertion", "sequence_expression"))
		return nullptr;
	Term *last = term_first(term);

	while (last && last->next)
		last = last->next;
	return last;
}

Term *term_bare(Term *term)
{
	for (Term *inner; (inner = wrapped_by(term));)
		term = inner;
	return term;
}

Term *term_wrapped(Term *term)
{
	while (term && wrapped_by(term->parent) == term)
		term = term->parent;
	return term;
}

Term *term_passed_to(Term *term)
{
	term = term_wrapped(term);
	return term && term_is(term->parent, "arguments") ? term->parent->parent : nullptr;
}

Term *term_returned(Term *function)
{
	Term *body = term_is_function(function) ? term_field(function, "body") : nullptr;
	Term *only = nullptr;

	if (!body || !term_is(body, "statement_block"))
		return term_bare(body);
	for (Term *part = body; part < body->end;
	     part = term_is_function(part) ? part->end : part + 1) {
		if (!term_is(part, "return_statement"))
			continue;
		if (only)
			return nullptr;
		only = part;
	}
	return term_bare(term_first(only));
}

uint32_t term_line(const Term *term)
{
	return term ? node_line(term->node) : 0;
}

uint32_t term_end_line(const Term *term)
{
	return term ? node_end_line(term->node) : 0;
}
