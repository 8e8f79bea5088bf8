#include "gate/ecma/literal.h"

#include "gate/ecma/origin.h"
#include "syntax/node.h"

enum {
	MAX_TEXT_BYTES = 4096,
	MAX_OBJECT_TERMS = 2000, /* a larger object is not searched */
	MAX_STEPS = 500, /* of one question: definitions that use each other could take for ever */
};

/* Join the texts of `first` and the terms after it. */
static char *join_texts(Term *first, const char *separator)
{
	g_autoptr(GString) joined = g_string_new(nullptr);

	for (Term *part = first; part; part = part->next) {
		const char *text = text_of(part);

		if (!text || joined->len > MAX_TEXT_BYTES)
			return nullptr;
		g_string_append_printf(joined, "%s%s", part == first ? "" : separator, text);
	}
	return g_strdup(joined->str);
}

static char *own_path(const Term *term, const char *suffix)
{
	const Project *project = term->script->shelf->project;

	return project ? g_build_filename(project->root, term->script->source->path, suffix,
					  nullptr)
		       : nullptr;
}

static char *text_of_call(Term *call, const char *root)
{
	const Origin *callee = origin_called(call);
	Term *receiver = scope_resolve(term_first(term_callee(call)));
	const char *first = text_of(term_argument(call, 0));

	if (origin_in(callee, "process.cwd"))
		return g_strdup(root);
	if (origin_in(callee, "path.join", "path.resolve"))
		return join_texts(term_first(term_field(call, "arguments")), "/");
	if (!first)
		return nullptr;
	if (text_is(callee->member, "join") && term_is(receiver, "array"))
		return join_texts(receiver->first, first);
	if (origin_in(callee, "url.fileURLToPath", "url.pathToFileURL", "String", "path.normalize"))
		return g_strdup(first);
	if (origin_in(callee, "path.dirname"))
		return g_strconcat(first, "/..", nullptr);
	if (origin_in(callee, "URL", "url.URL") && text_of(term_argument(call, 1)))
		return g_strconcat(text_of(term_argument(call, 1)), "/../", first, nullptr);
	if (origin_in(callee, "require.resolve", "import.meta.resolve") &&
	    script_resolve(call->script, first))
		return g_build_filename(root, script_resolve(call->script, first), nullptr);
	return nullptr;
}

static char *find_text(Term *term)
{
	const Project *project = term->script->shelf->project;
	char *written = node_string_value(term->script->source, term->node);

	if (written)
		return written;
	if (term_is(term, "string_fragment"))
		return g_strdup(term->word);
	if (term_in(term, "template_string", "template_substitution") || text_is(term->sign, "+"))
		return term_is(term, "unary_expression") ? nullptr : join_texts(term->first, "");
	if (term_is_call(term))
		return text_of_call(term, project ? project->root : nullptr);
	if (origin_in(origin_of(term), "__filename", "import.meta.url", "import.meta.filename"))
		return own_path(term, nullptr);
	if (origin_in(origin_of(term), "__dirname", "import.meta.dirname"))
		return own_path(term, "..");
	if (text_in(member_name(term), STRINGS("pathname", "href")))
		return g_strdup(text_of(term->first));
	return term_is_member(term) ? g_strdup(text_of(property_of(scope_resolve(term->first),
								   member_name(term))))
				    : nullptr;
}

const char *text_of(Term *term)
{
	term = scope_resolve(term);
	if (!term)
		return nullptr;
	Shelf *shelf = term->script->shelf;

	if (!term->text_sought && shelf->depth < SHELF_MAX_DEPTH) {
		term->text_sought = true;
		shelf->depth++;
		term->text = shelf_keep(shelf, find_text(term));
		shelf->depth--;
	}
	return term->text;
}

const char *key_of(Term *key)
{
	if (term_is(key, "computed_property_name"))
		return text_of(key->first);
	return term_is(key, "string") ? text_of(key) : term_word(key);
}

const char *member_name(Term *member)
{
	if (term_is(member, "subscript_expression"))
		return text_of(term_field(member, "index"));
	return term_word(term_field(member, "property"));
}

Term *property_of(Term *object, const char *name)
{
	if (!term_is(object, "object") || object->end - object > MAX_OBJECT_TERMS)
		return nullptr;
	term_each_child (entry, object) {
		Term *key = term_is(entry, "shorthand_property_identifier")
				    ? entry
				    : term_field(entry, term_is(entry, "pair") ? "key" : "name");

		if (text_is(key_of(key), name))
			return term_is(entry, "pair") ? term_bare(term_field(entry, "value"))
						      : entry;
	}
	return nullptr;
}

bool is_primitive(Term *term)
{
	if (term_is(term, "unary_expression") && text_is(term->sign, "-"))
		return term_is(term->first, "number");
	if (term_is(term, "template_string"))
		return !term->first || (!term->first->next && term->first->word);
	return term_in(term, "string", "number", "true", "false", "null", "undefined");
}

static bool constant(Term *term, int *steps);

static bool all_constant(Term *first, int *steps)
{
	for (Term *part = first; part; part = part->next)
		if (!constant(part, steps))
			return false;
	return true;
}

/* An object that is only ever shown to assertions is still as it was written. */
static bool is_only_asserted(const Variable *variable, int *steps)
{
	array_each (Term, read, variable->reads) {
		Term *use = term_wrapped(read);

		while (term_fills(use, "object"))
			use = term_wrapped(use->parent);
		if (--*steps < 0 ||
		    !origin_under(origin_called(term_passed_to(use)), "expect", "assert"))
			return false;
	}
	return true;
}

static bool constant_parameter(Term *parameter, int *steps)
{
	g_autoptr(GPtrArray) arguments = scope_arguments(parameter);

	if (!arguments)
		return false;
	array_each (Term, argument, arguments)
		if (!is_primitive(scope_resolve(argument)) || --*steps < 0)
			return false;
	return true;
}

static bool constant_name(Term *name, int *steps)
{
	Term *value = scope_only_value(name);

	if (!name->variable)
		return text_in(name->word, STRINGS("NaN", "Infinity"));
	if (!value)
		return name->variable->writes->len == 1 &&
		       constant_parameter(name->variable->name, steps);
	return constant(value, steps) &&
	       (is_primitive(value) || term_in(value, "unary_expression", "template_string") ||
		is_only_asserted(name->variable, steps));
}

static bool is_pure_built_in(const Origin *origin)
{
	return origin_under(origin, "Math", "Number", "String", "Boolean", "JSON") &&
	       !strchr(origin->path, '(') && !origin_in(origin, "Math.random");
}

static bool constant(Term *term, int *steps)
{
	term = term_bare(term);
	if (!term || --*steps < 0)
		return false;
	if (is_primitive(term) || term_in(term, "regex", "property_identifier", "string_fragment",
					  "escape_sequence", "optional_chain"))
		return true;
	if (!term->variable && is_pure_built_in(origin_of(term)))
		return true;
	/* What `{}.admin` gives is inherited, and the code under test may have put it there. */
	if (term_is_member(term) && term_is(scope_resolve(term->first), "object") &&
	    !property_of(scope_resolve(term->first), member_name(term)))
		return false;
	if (term_in(term, "identifier", "shorthand_property_identifier"))
		return constant_name(term, steps);
	return term_in(term, "array", "object", "pair", "spread_element", "template_string",
		       "template_substitution", "unary_expression", "binary_expression",
		       "ternary_expression", "member_expression", "subscript_expression",
		       "call_expression", "arguments") &&
	       all_constant(term->first, steps);
}

bool is_constant(Term *term)
{
	int steps = MAX_STEPS;

	return constant(term, &steps);
}

/* A name for a primitive or for another name adds nothing, unless that one can change. */
static Term *without_alias(Term *term, int *steps)
{
	for (term = term_bare(term); --*steps > 0;) {
		Term *value = scope_only_value(term);

		if (!is_primitive(value) &&
		    !(value && value->variable && value->variable->writes->len == 1))
			break;
		term = value;
	}
	return term;
}

static bool same(Term *a, Term *b, int *steps)
{
	a = without_alias(a, steps);
	b = without_alias(b, steps);
	if (!a || !b || *steps < 0)
		return false;
	if (a->variable || b->variable)
		return a->variable == b->variable;
	if (is_primitive(a) && is_primitive(b) && text_of(a))
		return text_is(text_of(a), text_of(b));
	if (!term_is(a, b->type) || g_strcmp0(a->sign, b->sign) != 0 ||
	    g_strcmp0(a->word, b->word) != 0)
		return false;
	for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
		if (!same(a, b, steps))
			return false;
	return !a && !b;
}

bool is_same_expression(Term *a, Term *b)
{
	int steps = MAX_STEPS;

	return same(a, b, &steps);
}
