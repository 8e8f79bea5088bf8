/* Mutants of calls, optional chains and arrow functions. */
#include "mutant/ecma/finder.h"

static const char *const removed_methods[] = { "charAt", "filter",    "reverse", "slice", "sort",
					       "substr", "substring", "trim",    nullptr };

/* Each is swapped for the other. */
static const char *const method_pairs[][2] = {
	{ "endsWith", "startsWith" },
	{ "every", "some" },
	{ "min", "max" },
	{ "toLocaleLowerCase", "toLocaleUpperCase" },
	{ "toLowerCase", "toUpperCase" },
	{ "trimEnd", "trimStart" },
	{ "setDate", "setTime" },
	{ "setUTCDate", "setTime" },
	{ "setFullYear", "setMonth" },
	{ "setHours", "setMinutes" },
	{ "setSeconds", "setMilliseconds" },
	{ "setUTCFullYear", "setUTCMonth" },
	{ "setUTCHours", "setUTCMinutes" },
	{ "setUTCSeconds", "setUTCMilliseconds" },
};

static bool is_link(TSNode node)
{
	return node_in(node, STRINGS("member_expression", "subscript_expression", "call_expression",
				     "non_null_expression"));
}

static TSNode optional_mark(TSNode link)
{
	return node_is(link, "call_expression") ? node_token(link, "?.")
						: node_field(link, "optional_chain");
}

static bool is_in_optional_chain(TSNode link)
{
	for (; is_link(link); link = node_child(link, 0))
		if (node_exists(optional_mark(link)))
			return true;
	return false;
}

/*
 * The smallest expression round the current link that can be put in parentheses. An optional chain
 * must stay whole, and with the `delete` or the call that needs it as a reference.
 */
static TSNode enclosable(const Finder *finder)
{
	guint top = 0;

	if (!is_in_optional_chain(finder->node))
		return finder->node;
	while (is_link(finder_ancestor(finder, top + 1)) &&
	       ts_node_eq(node_child(finder_ancestor(finder, top + 1), 0),
			  finder_ancestor(finder, top)))
		top++;
	TSNode chain = finder_ancestor(finder, top);
	guint up = top + 1;

	while (ts_node_eq(node_unwrap(finder_ancestor(finder, up)), node_unwrap(chain)))
		up++;
	TSNode user = finder_ancestor(finder, up);

	if (node_is(node_field(user, "operator"), "delete") ||
	    (ts_node_eq(node_field(user, "function"), finder_ancestor(finder, up - 1)) &&
	     !node_exists(optional_mark(user))))
		return user;
	return chain;
}

static void offer_link(Finder *finder, const char *family, Edit edit)
{
	Site *site = finder_offer_edit(finder, family, edit);

	if (site)
		site->mutant.node = enclosable(finder);
}

static void mutate_method(Finder *finder)
{
	TSNode callee = node_field(finder->node, "function");
	TSNode object = node_field(callee, "object"), name = node_field(callee, "property");

	if (!node_exists(name) || !node_is(node_field(finder->node, "arguments"), "arguments"))
		return;
	if (node_text_in(finder->source, name, removed_methods) &&
	    !node_in(object, STRINGS("super", "number")))
		offer_link(finder, "MethodExpression",
			   (Edit){ node_end(object), node_end(finder->node), "" });
	for (size_t i = 0; i < G_N_ELEMENTS(method_pairs); i++) {
		for (int side = 0; side < 2; side++) {
			if (!node_text_is(finder->source, name, method_pairs[i][side]))
				continue;
			offer_link(
				finder, "MethodExpression",
				(Edit){ node_start(name), node_end(name), method_pairs[i][!side] });
			return;
		}
	}
}

static void mutate_array_call(Finder *finder)
{
	TSNode node = finder->node;

	if (!node_text_is(finder->source, node_child(node, 0), "Array"))
		return;
	bool has_arguments = node_exists(node_child(node_field(node, "arguments"), 0));
	g_autofree char *replacement =
		g_strconcat(node_is(node, "new_expression") ? "new " : "",
			    has_arguments ? "Array()" : "Array([])", nullptr);

	finder_offer(finder, "ArrayDeclaration", replacement, nullptr);
}

/* True if nothing can be seen to happen before its body starts, and it returns the body's value. */
static bool is_simple_arrow(TSNode arrow)
{
	node_each_child (parameter, node_field(arrow, "parameters"))
		if (!node_in(node_field(parameter, "pattern"),
			     STRINGS("identifier", "rest_pattern")) ||
		    node_exists(node_field(parameter, "value")))
			return false;
	return !node_exists(node_token(arrow, "async"));
}

static void mutate_arrow(Finder *finder)
{
	TSNode arrow = finder->node, body = node_field(arrow, "body");
	bool is_target = ts_node_eq(arrow, finder->function->node);
	guint up = 1;

	while (ts_node_eq(node_unwrap(finder_ancestor(finder, up)), arrow))
		up++;
	TSNode name = name_given_by(finder_ancestor(finder, up));

	if (node_in(without_parentheses(body), STRINGS("statement_block", "undefined")) ||
	    node_is(name, "computed_property_name")) /* the switch could not keep its name */
		return;
	Site *site = finder_offer(finder, "ArrowFunction", "() => undefined", nullptr);

	if (!site)
		return;
	site->mutant.whole_body = is_target;
	site->name = name;
	/* Choosing inside the target spares loading its module again for this mutant. */
	if (is_target && is_simple_arrow(arrow))
		site->form = FORM_EMPTY_BODY;
	else if (node_exists(name))
		site->form = FORM_NAMED_VALUE;
}

void find_in_calls(Finder *finder)
{
	TSNode node = finder->node, mark = is_link(node) ? optional_mark(node) : NO_NODE;

	if (node_is(node, "arrow_function"))
		mutate_arrow(finder);
	if (node_in(node, STRINGS("call_expression", "new_expression")))
		mutate_array_call(finder);
	if (node_is(node, "call_expression"))
		mutate_method(finder);
	if (node_exists(mark))
		offer_link(finder, "OptionalChaining",
			   (Edit){ node_start(mark), node_end(mark),
				   node_is(node, "member_expression") ? "." : "" });
}
