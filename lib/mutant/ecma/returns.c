/* Mutants that return an empty value of the declared type in place of the real one. */
#include "mutant/ecma/finder.h"

static const struct {
	const char *type, *value;
} empty_values[] = {
	{ "undefined", "undefined" },
	{ "null", "null" },
	{ "any", "undefined" },
	{ "unknown", "undefined" },
	{ "boolean", "true" },
	{ "boolean", "false" },
	{ "number", "0" },
	{ "bigint", "0n" },
	{ "string", "\"\"" },
	{ "Array", "[]" },
	{ "ReadonlyArray", "[]" },
	{ "Record", "{}" },
	{ "Partial", "{}" },
	{ "object", "{}" },
	{ "Map", "new Map()" },
	{ "Set", "new Set()" },
	{ "Date", "new Date(0)" },
};

/* The name by which empty_values knows a type. The caller frees it. */
static char *name_of_type(const Source *source, TSNode type)
{
	if (node_is(type, "readonly_type"))
		type = node_child(type, 0);
	if (node_is(type, "array_type"))
		return g_strdup("Array");
	if (node_is(type, "type_predicate"))
		return g_strdup("boolean");
	return node_text(source, node_is(type, "generic_type") ? node_field(type, "name") : type);
}

/* The name of the type that a function's `return` takes; for a union, of its emptiest member. */
static char *returned_type(const Source *source, TSNode function)
{
	TSNode type = node_child(node_field(function, "return_type"), 0);

	if (node_exists(node_token(function, "async")) && node_is(type, "generic_type"))
		type = node_child(node_field(type, "type_arguments"), 0);
	for (; node_is(type, "union_type"); type = node_child(type, 0))
		if (node_text_in(source, node_child(type, 1), STRINGS("undefined", "null")))
			return node_text(source, node_child(type, 1));
	return name_of_type(source, type);
}

/* A value that other families already replace as a whole, or that is as empty as can be. */
static bool needs_no_more(const Finder *finder)
{
	for (guint i = finder->first_of_node; i < finder->mutants->len; i++)
		if (((Site *)finder->mutants->pdata[i])->form == FORM_VALUE)
			return true;
	return node_in(finder->node, STRINGS("undefined", "null", "object"));
}

void find_returned_values(Finder *finder)
{
	TSNode statement = finder_holder(finder), function = statement;

	if (!node_is(statement, "return_statement") || needs_no_more(finder))
		return;
	for (guint up = 1; node_exists(function) && !node_is_function(function); up++)
		function = finder_ancestor(finder, up);
	if (node_exists(node_token(function, "*")))
		return;
	g_autofree char *type = returned_type(finder->source, function);

	/* An inner function's type may come from where it is used, which cannot be seen from here.
	 */
	if (!type && ts_node_eq(function, finder->function->node))
		type = g_strdup("any");
	for (size_t i = 0; i < G_N_ELEMENTS(empty_values); i++) {
		Site *site = text_is(type, empty_values[i].type)
				     ? finder_offer(finder, "ReturnValue", empty_values[i].value,
						    nullptr)
				     : nullptr;

		if (site)
			site->mutant.whole_body = is_whole_body(finder, statement);
	}
}
