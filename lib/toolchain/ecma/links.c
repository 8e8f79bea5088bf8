#include "toolchain/ecma/links.h"

#include "base/text.h"
#include "syntax/ecma/names.h"

typedef struct {
	Source *source;
	GPtrArray *exports;
	GHashTable *imported; /* a local name -> an Export that says where it comes from */
} Lister;

static bool follows_import_word(const char *text, const char *quote)
{
	static const char *const words[] = { "from", "import", "require" };
	const char *end = quote;

	while (end > text && (g_ascii_isspace(end[-1]) || end[-1] == '('))
		end--;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		size_t length = strlen(words[i]);

		if ((size_t)(end - text) >= length && memcmp(end - length, words[i], length) == 0)
			return true;
	}
	return end > text + 1 && end[-1] == '/' && end[-2] == '*'; /* a bundler's hint */
}

Source *links_parse_imports(const char *path, const char *text)
{
	const char *last = nullptr;

	for (const char *at = text; (at = strpbrk(at, "'\"`")); at++)
		if (follows_import_word(text, at))
			last = at;
	if (!last)
		return nullptr;
	g_autofree char *head = g_strndup(text, last + strcspn(last, "\n") - text);
	g_autoptr(Source) source = source_parse(path, head);

	/* An error means that the cut fell inside a statement or a comment. */
	return source_first_error(source) ? source_parse(path, text) : g_steal_pointer(&source);
}

static Export *export_new(const char *name, const char *local, const char *specifier)
{
	Export *export = g_new(Export, 1);

	*export = (Export){ g_strdup(name), g_strdup(local), g_strdup(specifier) };
	return export;
}

static void export_free(void *data)
{
	Export *export = data;

	g_free(export->name);
	g_free(export->local);
	g_free(export->specifier);
	g_free(export);
}

static void add_local(Lister *lister, const char *name, const char *local)
{
	const Export *import = local ? g_hash_table_lookup(lister->imported, local) : nullptr;

	if (name && local)
		g_ptr_array_add(lister->exports,
				import ? export_new(name, import->local, import->specifier)
				       : export_new(name, local, nullptr));
}

static char *required_module(const Source *source, TSNode call)
{
	return node_text_is(source, node_field(call, "function"), "require")
		       ? node_string_value(source, node_child(node_field(call, "arguments"), 0))
		       : nullptr;
}

/* Export an expression. One that is not a name or a module goes by `local`. */
static void add_value(Lister *lister, const char *name, TSNode value, const char *local)
{
	const Source *source = lister->source;

	value = node_unwrap(value);
	bool is_member = node_is(value, "member_expression");
	g_autofree char *specifier =
		required_module(source, is_member ? node_field(value, "object") : value);
	g_autofree char *member = node_text(source, node_field(value, "property"));
	g_autofree char *alias = node_is(value, "identifier") ? node_text(source, value) : nullptr;

	if (name && specifier)
		g_ptr_array_add(lister->exports,
				export_new(name, member ? member : "*", specifier));
	else if (!text_is(name, "*"))
		add_local(lister, name, alias ? alias : local);
}

static void add_default(Lister *lister, TSNode value)
{
	g_autofree char *own_name =
		node_text(lister->source, node_field(node_unwrap(value), "name"));

	add_value(lister, "default", value, own_name ? own_name : "default");
}

static void add_module_exports(Lister *lister, TSNode value)
{
	if (!node_is(value, "object")) {
		add_default(lister, value);
		add_value(lister, "*", value, nullptr);
		return;
	}
	node_each_child (member, value) {
		TSNode key = node_is(member, "shorthand_property_identifier")
				     ? member
				     : node_field(member, node_is(member, "pair") ? "key" : "name");
		g_autofree char *name = name_of(lister->source, key);

		if (node_is(member, "spread_element"))
			add_value(lister, "*", node_child(member, 0), nullptr);
		else
			add_value(lister, name, node_field(member, "value"), name);
	}
}

static void read_assignments(Lister *lister, TSNode assignment)
{
	const Source *source = lister->source;
	TSNode value = assignment;

	while (node_is(value, "assignment_expression"))
		value = node_unwrap(node_field(value, "right"));
	for (; node_is(assignment, "assignment_expression");
	     assignment = node_field(assignment, "right")) {
		TSNode target = node_field(assignment, "left");
		g_autofree char *name = node_text(source, node_field(target, "property"));

		if (node_text_is(source, target, "module.exports"))
			add_module_exports(lister, value);
		else if (node_text_in(source, node_field(target, "object"),
				      STRINGS("exports", "module.exports")))
			add_value(lister, name, value, name);
	}
}

static void read_declaration(Lister *lister, TSNode declaration)
{
	g_autofree char *name = node_text(lister->source, node_field(declaration, "name"));

	if (node_in(declaration, STRINGS("lexical_declaration", "variable_declaration")))
		node_each_child (declarator, declaration)
			read_declaration(lister, declarator);
	else if (!node_in(declaration, STRINGS("type_alias_declaration", "interface_declaration")))
		add_value(lister, name, node_field(declaration, "value"), name);
}

static void read_export(Lister *lister, TSNode statement)
{
	TSNode declaration = node_field(statement, "declaration"), first = node_child(statement, 0);

	if (node_exists(node_token(statement, "="))) {
		add_module_exports(lister, first);
	} else if (node_exists(node_token(statement, "default"))) {
		add_default(lister, node_exists(declaration) ? declaration
							     : node_field(statement, "value"));
	} else if (node_exists(declaration)) {
		read_declaration(lister, declaration);
	} else if (node_is(first, "export_clause") && !node_exists(node_token(statement, "type"))) {
		node_each_child (specifier, first) {
			g_autofree char *local = name_of(lister->source, node_child(specifier, 0));
			g_autofree char *alias = name_of(lister->source, node_child(specifier, 1));

			add_local(lister, alias ? alias : local, local);
		}
	}
}

static void read_import(Lister *lister, const Import *import)
{
	array_each (Binding, binding, import->bindings) {
		Export *export = export_new(binding->local, binding->imported, import->specifier);

		if (import->is_reexport)
			g_ptr_array_add(lister->exports, export);
		else
			g_hash_table_replace(lister->imported, export->name, export);
	}
}

GPtrArray *links_exports(Source *source)
{
	g_autoptr(GHashTable) imported =
		g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, export_free);
	Lister lister = { source, g_ptr_array_new_with_free_func(export_free), imported };

	array_each (Import, import, source_imports(source))
		if (!import->is_type_only)
			read_import(&lister, import);
	node_each_child (statement, ts_tree_root_node(source->tree)) {
		if (node_is(statement, "expression_statement"))
			read_assignments(&lister, node_child(statement, 0));
		else if (node_is(statement, "export_statement") &&
			 !node_exists(node_field(statement, "source")))
			read_export(&lister, statement);
	}
	return lister.exports;
}
