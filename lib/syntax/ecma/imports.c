/* Finds imports, re-exports, and calls of require() and import(). */
#include "base/text.h"
#include "syntax/ecma/names.h"
#include "syntax/language.h"

typedef struct {
	const Source *source;
	GPtrArray *imports;
	/* The latest declarator: the names that a require() or import() in its value is bound to.
	 */
	TSNode pattern, value;
} Finder;

static void binding_free(void *data)
{
	Binding *binding = data;

	g_free(binding->imported);
	g_free(binding->local);
	g_free(binding);
}

/* Adopts both names. */
static void bind(Import *import, char *imported, char *local)
{
	Binding *binding = g_new(Binding, 1);

	*binding = (Binding){ imported, local };
	if (imported && local)
		g_ptr_array_add(import->bindings, binding);
	else
		binding_free(binding);
}

/* nullptr unless specifier is a literal. */
static Import *add_import(Finder *finder, TSNode node, TSNode specifier)
{
	char *value = node_string_value(finder->source, specifier);

	if (!value)
		return nullptr;
	Import *import = g_new(Import, 1);

	*import = (Import){ .specifier = value,
			    .bindings = g_ptr_array_new_with_free_func(binding_free),
			    .is_type_only = node_exists(node_token(node, "type")),
			    .node = node,
			    .line = node_line(node) };
	g_ptr_array_add(finder->imports, import);
	return import;
}

/* `{ a, b as c, type D }`. Names of types are left out, unless the statement says `type`. */
static void bind_specifiers(const Source *source, Import *import, TSNode list)
{
	bool has_types = false;

	node_each_child (specifier, list) {
		TSNode name = node_field(specifier, "name"), alias = node_field(specifier, "alias");

		if (node_exists(node_token(specifier, "type")))
			has_types = true;
		else
			bind(import, name_of(source, name),
			     name_of(source, node_exists(alias) ? alias : name));
	}
	import->is_type_only |= has_types && import->bindings->len == 0;
}

static void read_import(Finder *finder, TSNode statement)
{
	const Source *source = finder->source;
	TSNode clause = node_child(statement, 0);
	bool is_require = node_is(clause, "import_require_clause");
	Import *import = add_import(finder, statement,
				    node_field(is_require ? clause : statement, "source"));

	if (!import)
		return;
	node_each_child (part, clause) {
		if (node_is(part, "identifier"))
			bind(import, g_strdup(is_require ? "*" : "default"),
			     node_text(source, part));
		else if (node_is(part, "namespace_import"))
			bind(import, g_strdup("*"), node_text(source, node_child(part, 0)));
		else if (node_is(part, "named_imports"))
			bind_specifiers(source, import, part);
	}
}

static void read_reexport(Finder *finder, TSNode statement)
{
	Import *import = add_import(finder, statement, node_field(statement, "source"));

	if (!import)
		return;
	TSNode clause = node_child(statement, 0);

	import->is_reexport = true;
	if (node_is(clause, "export_clause")) {
		bind_specifiers(finder->source, import, clause);
	} else if (node_is(clause, "namespace_export")) {
		char *name = name_of(finder->source, node_child(clause, 0));

		bind(import, g_strdup("*"), name ? name : g_strdup("default"));
	} else {
		bind(import, g_strdup("*"), g_strdup("*"));
	}
}

static TSNode without_default(TSNode pattern)
{
	return node_in(pattern, STRINGS("assignment_pattern", "object_assignment_pattern"))
		       ? node_field(pattern, "left")
		       : pattern;
}

static void bind_pattern(const Source *source, Import *import, TSNode pattern)
{
	if (node_is(pattern, "identifier"))
		bind(import, g_strdup("*"), node_text(source, pattern));
	if (!node_is(pattern, "object_pattern"))
		return;
	node_each_child (part, pattern) {
		TSNode name = without_default(part),
		       local = without_default(node_field(part, "value"));

		if (node_is(name, "shorthand_property_identifier_pattern"))
			bind(import, node_text(source, name), node_text(source, name));
		else if (node_is(local, "identifier"))
			bind(import, name_of(source, node_field(part, "key")),
			     node_text(source, local));
	}
}

static TSNode without_await(TSNode node)
{
	node = node_unwrap(node);
	return node_is(node, "await_expression") ? node_unwrap(node_child(node, 0)) : node;
}

static void read_call(Finder *finder, TSNode call)
{
	const Source *source = finder->source;

	if (!node_text_in(source, node_field(call, "function"), STRINGS("require", "import")))
		return;
	Import *import = add_import(finder, call, node_child(node_field(call, "arguments"), 0));
	TSNode value = without_await(finder->value);

	if (!import)
		return;
	if (ts_node_eq(value, call))
		bind_pattern(source, import, finder->pattern);
	else if (node_is(finder->pattern, "identifier") &&
		 ts_node_eq(without_await(node_field(value, "object")), call))
		bind(import, node_text(source, node_field(value, "property")),
		     node_text(source, finder->pattern));
}

static bool visit(TSNode node, void *data)
{
	Finder *finder = data;

	if (node_is(node, "import_statement")) {
		read_import(finder, node);
	} else if (node_is(node, "export_statement")) {
		read_reexport(finder, node);
	} else if (node_is(node, "call_expression")) {
		read_call(finder, node);
	} else if (node_is(node, "variable_declarator")) {
		finder->pattern = node_field(node, "name");
		finder->value = node_field(node, "value");
	}
	/* An import() in these names a type, and loads nothing. */
	return !node_in(node, STRINGS("type_annotation", "type_arguments", "type_query",
				      "type_alias_declaration", "interface_declaration"));
}

void language_find_imports(const Source *source, GPtrArray *imports)
{
	Finder finder = { .source = source, .imports = imports };

	node_walk(ts_tree_root_node(source->tree), visit, nullptr, &finder);
}
