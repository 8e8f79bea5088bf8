/* Mutants of values that are written out: booleans, numbers, text, patterns, arrays and objects. */
#include "mutant/ecma/finder.h"
#include "mutant/ecma/regex.h"

static bool is_key(const Finder *finder)
{
	return finder_is_field(finder, "key") || finder_is_field(finder, "name");
}

/* The call or `new` of which the current node is an argument, if it calls this name. */
static TSNode call_of(const Finder *finder, const char *name)
{
	TSNode call = finder_ancestor(finder, 2);

	return node_is(finder_ancestor(finder, 1), "arguments") &&
			       node_text_is(finder->source, node_child(call, 0), name)
		       ? call
		       : NO_NODE;
}

/* One more than a literal; 0 where one more could not be told from it. */
static char *next_number(const char *literal)
{
	g_autoptr(GString) digits = g_string_new(literal);

	g_string_replace(digits, "_", "", 0);
	bool is_bigint = g_str_has_suffix(literal, "n");
	int mark = digits->str[0] == '0' ? g_ascii_tolower(digits->str[1]) : 0;
	unsigned base = mark == 'b' ? 2 : mark == 'o' ? 8 : 0;
	double value = base ? (double)g_ascii_strtoull(digits->str + 2, nullptr, base)
			    : g_ascii_strtod(digits->str, nullptr);
	char next[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(next, sizeof next, "%.15g", value < 1e14 ? value + 1 : 0);
	return g_strconcat(next, is_bigint ? "n" : "", nullptr);
}

static void mutate_number(Finder *finder)
{
	TSNode holder = finder_holder(finder);

	if (is_key(finder) || node_is(node_field(holder, "operator"), "void"))
		return;
	g_autofree char *literal = node_text(finder->source, finder->node);
	g_autofree char *next = next_number(literal);
	g_autofree char *enclosed =
		node_is(holder, "member_expression") ? g_strdup_printf("(%s)", next) : nullptr;

	finder_offer(finder, "NumericLiteral", next, enclosed);
}

static void mutate_regex(Finder *finder)
{
	g_autofree char *pattern = node_text(finder->source, node_field(finder->node, "pattern"));
	g_autofree char *flags = node_text(finder->source, node_field(finder->node, "flags"));
	g_autoptr(GPtrArray) patterns = regex_mutants(pattern, flags);

	array_each (char, mutated, patterns) {
		g_autofree char *literal = g_strconcat("/", mutated, "/", flags, nullptr);

		finder_offer(finder, "Regex", literal, nullptr);
	}
}

/* The first argument of `new RegExp("...")`. */
static void mutate_regex_in_string(Finder *finder)
{
	TSNode arguments = finder_ancestor(finder, 1);

	if (!node_is(call_of(finder, "RegExp"), "new_expression") ||
	    !ts_node_eq(node_child(arguments, 0), finder->node))
		return;
	g_autofree char *pattern = node_string_value(finder->source, finder->node);
	g_autofree char *flags = node_string_value(finder->source, node_child(arguments, 1));

	if (!pattern ||
	    strstr(pattern, "\xef\xbf\xbd")) /* it could not be written back as it was */
		return;
	g_autoptr(GPtrArray) patterns = regex_mutants(pattern, flags);

	array_each (char, mutated, patterns) {
		g_autofree char *literal = string_literal(mutated);

		finder_offer(finder, "Regex", literal, nullptr);
	}
}

static bool is_empty_text(TSNode node)
{
	return node_end(node) - node_start(node) == 2;
}

static void mutate_string(Finder *finder)
{
	if (is_key(finder) || node_exists(call_of(finder, "Symbol")) ||
	    node_in(finder_holder(finder),
		    STRINGS("expression_statement", "jsx_attribute", "computed_property_name")))
		return;
	finder_offer(finder, "StringLiteral",
		     is_empty_text(finder->node) ? "\"Stryker was here!\"" : "\"\"", nullptr);
	mutate_regex_in_string(finder);
}

static void mutate_template(Finder *finder)
{
	TSNode node = finder->node, parent = finder_ancestor(finder, 1);
	const char *replacement = is_empty_text(node) ? "`Stryker was here!`" : "``";
	Site *site = finder_offer(finder, "StringLiteral", replacement, nullptr);

	if (site && node_is(parent, "call_expression") && finder_is_field(finder, "arguments")) {
		site->mutant.node = parent; /* a template cannot be parted from its tag */
		site->form = FORM_COPY;
		site->edit = (Edit){ node_start(node), node_end(node), replacement };
	}
}

void find_in_literals(Finder *finder)
{
	TSNode node = finder->node;

	if (node_in(node, STRINGS("true", "false")))
		finder_offer(finder, "BooleanLiteral", node_is(node, "true") ? "false" : "true",
			     nullptr);
	else if (node_is(node, "number"))
		mutate_number(finder);
	else if (node_is(node, "string"))
		mutate_string(finder);
	else if (node_is(node, "template_string"))
		mutate_template(finder);
	else if (node_is(node, "regex"))
		mutate_regex(finder);
	else if (node_is(node, "object") && node_exists(node_child(node, 0)))
		finder_offer(finder, "ObjectLiteral", "{}", nullptr);
	else if (node_is(node, "array"))
		finder_offer(finder, "ArrayDeclaration",
			     node_exists(node_child(node, 0)) || node_exists(node_token(node, ","))
				     ? "[]"
				     : "[\"Stryker was here\"]",
			     nullptr);
}
