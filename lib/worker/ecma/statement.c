#include "worker/ecma/statement.h"

#include "base/text.h"

typedef struct {
	const Source *source;
	GPtrArray *found;
	const char *specifier;
} Collector;

bool node_is_name(TSNode node)
{
	return node_in(node,
		       STRINGS("identifier", "type_identifier", "shorthand_property_identifier",
			       "shorthand_property_identifier_pattern"));
}

static bool collect_name(TSNode node, void *data)
{
	Collector *collector = data;

	if (node_is_name(node))
		g_ptr_array_add(collector->found, node_text(collector->source, node));
	return true;
}

GPtrArray *statement_mentions(const Source *source, TSNode statement)
{
	Collector collector = { .source = source, .found = g_ptr_array_new_with_free_func(g_free) };

	node_walk(statement, collect_name, nullptr, &collector);
	return collector.found;
}

GPtrArray *statement_declares(const Source *source, TSNode statement)
{
	Collector collector = { .source = source, .found = g_ptr_array_new_with_free_func(g_free) };

	while (node_in(statement, STRINGS("export_statement", "ambient_declaration")))
		statement = node_exists(node_field(statement, "declaration"))
				    ? node_field(statement, "declaration")
				    : node_child(statement, 0);
	if (node_is_name(node_field(statement, "name")))
		collect_name(node_field(statement, "name"), &collector);
	if (node_in(statement, STRINGS("lexical_declaration", "variable_declaration")))
		node_each_child (declarator, statement)
			if (node_exists(node_field(declarator, "name")))
				node_walk(node_field(declarator, "name"), collect_name, nullptr,
					  &collector);
	return collector.found;
}

static void imported_name_free(void *data)
{
	ImportedName *name = data;

	g_free(name->specifier);
	g_free(name->imported);
	g_free(name->local);
	g_free(name);
}

static void add_imported(Collector *collector, const char *imported, const char *local,
			 bool is_type)
{
	ImportedName *name = g_new(ImportedName, 1);

	*name = (ImportedName){ g_strdup(collector->specifier), g_strdup(imported), g_strdup(local),
				is_type };
	g_ptr_array_add(collector->found, name);
}

/* The `type T` of `import { f, type T }`, which an Import leaves out. */
static bool collect_inline_type(TSNode node, void *data)
{
	Collector *collector = data;

	if (node_is(node, "import_specifier") && node_exists(node_token(node, "type"))) {
		g_autofree char *name = node_text(collector->source, node_field(node, "name"));
		g_autofree char *alias = node_text(collector->source, node_field(node, "alias"));

		add_imported(collector, name, alias ? alias : name, true);
	}
	return true;
}

GPtrArray *statement_imports(Source *source, TSNode statement)
{
	Collector collector = { .source = source,
				.found = g_ptr_array_new_with_free_func(imported_name_free) };
	const GPtrArray *imports = source_imports(source);

	array_each (Import, import, imports) {
		if (import->is_reexport ||
		    ts_node_start_byte(import->node) < ts_node_start_byte(statement) ||
		    ts_node_end_byte(import->node) > ts_node_end_byte(statement))
			continue;
		collector.specifier = import->specifier;
		array_each (Binding, binding, import->bindings)
			add_imported(&collector, binding->imported, binding->local,
				     import->is_type_only);
		node_walk(import->node, collect_inline_type, nullptr, &collector);
	}
	return collector.found;
}
