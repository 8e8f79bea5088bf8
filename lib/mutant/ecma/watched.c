/*
 * Finds the functions whose errors reach a target's caller: the target, and those that it returns.
 * Any other inner function is left alone, since the target may well catch what it throws.
 */
#include "mutant/ecma/writer.h"

typedef struct {
	const Source *source;
	GHashTable *watched;
	GHashTable *values; /* a local name -> what it is declared as, in a TSNode */
} Search;

static void watch_value(Search *search, TSNode value, int depth);

static bool note_declaration(TSNode node, void *data)
{
	Search *search = data;
	TSNode value =
		node_is(node, "variable_declarator") ? node_field(node, "value")
		: node_in(node, STRINGS("function_declaration", "generator_function_declaration"))
			? node
			: NO_NODE;

	if (node_exists(value) && node_is(node_field(node, "name"), "identifier"))
		g_hash_table_insert(search->values,
				    node_text(search->source, node_field(node, "name")),
				    g_memdup2(&value, sizeof value));
	return true;
}

static bool collect_returns(TSNode node, void *data)
{
	if (node_is(node, "return_statement")) {
		TSNode value = node_child(node, 0);

		g_array_append_val(data, value);
	}
	return !node_is_function(node);
}

static void watch_function(Search *search, TSNode function, int depth)
{
	TSNode body = node_field(function, "body");
	g_autoptr(GArray) results = g_array_new(false, false, sizeof(TSNode));

	g_hash_table_add(search->watched, (void *)function.id);
	if (node_is(body, "statement_block"))
		node_walk(body, collect_returns, nullptr, results);
	else
		g_array_append_val(results, body);
	for (guint i = 0; i < results->len; i++)
		watch_value(search, g_array_index(results, TSNode, i), depth);
}

/* Each name is followed once, so a cycle ends. */
static void watch_name(Search *search, TSNode name, int depth)
{
	g_autofree char *text = node_text(search->source, name);
	const TSNode *found = g_hash_table_lookup(search->values, text);
	TSNode value = found ? *found : NO_NODE;

	g_hash_table_remove(search->values, text);
	watch_value(search, value, depth);
}

static void watch_value(Search *search, TSNode value, int depth)
{
	value = node_unwrap(value);
	if (depth++ > SOURCE_MAX_DEPTH)
		return;
	if (node_text_in(search->source, node_field(value, "function"),
			 STRINGS("Object.assign", "Object.freeze")))
		value = node_field(value, "arguments");
	if (node_is_function(value))
		watch_function(search, value, depth);
	else if (node_in(value, STRINGS("identifier", "shorthand_property_identifier")))
		watch_name(search, value, depth);
	else if (node_in(value,
			 STRINGS("object", "pair", "array", "arguments", "ternary_expression")))
		node_each_child (part, value)
			watch_value(search, part, depth);
}

GHashTable *watched_functions(const Function *function)
{
	g_autoptr(GHashTable) values =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	Search search = { function->source, g_hash_table_new(nullptr, nullptr), values };
	bool is_made = function->kind == FUNCTION_FACTORY_MADE;

	node_walk(function->node, note_declaration, nullptr, &search);
	watch_value(&search, is_made ? node_field(function->node, "arguments") : function->node, 0);
	return search.watched;
}

typedef struct {
	const Source *source;
	GHashTable *functions; /* the names of those that the body declares */
	bool clashes;
} Scope;

static bool find_clashing_name(TSNode node, void *data)
{
	Scope *scope = data;
	g_autofree char *name =
		ts_node_child_count(node) ? nullptr : node_text(scope->source, node);

	scope->clashes |= name && g_hash_table_contains(scope->functions, name);
	return true;
}

static bool find_clashing_var(TSNode node, void *data)
{
	if (node_is(node, "variable_declaration")) {
		node_each_child (declarator, node)
			node_walk(node_field(declarator, "name"), find_clashing_name, nullptr,
				  data);
	} else if (node_is(node, "for_in_statement") && node_is(node_field(node, "kind"), "var")) {
		node_walk(node_field(node, "left"), find_clashing_name, nullptr, data);
	}
	return !node_is_function(node);
}

/*
 * Compilers set up properties after a super() that is inside no other block. And a body may declare
 * a function twice, or also as a `var`, which an inner block may not.
 */
bool body_fits_in_try(const Source *source, TSNode function)
{
	g_autoptr(GHashTable) functions =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	TSNode body = node_field(function, "body");
	Scope scope = { source, functions, false };

	node_each_child (statement, body) {
		if (node_exists(super_call_of(statement)))
			return false;
		if (g_str_has_suffix(node_kind(statement), "function_declaration") &&
		    !g_hash_table_add(functions, node_text(source, node_field(statement, "name"))))
			return false;
	}
	if (g_hash_table_size(functions))
		node_walk(body, find_clashing_var, nullptr, &scope);
	return !scope.clashes;
}
