#include "worker/excerpt.h"

#include "base/text.h"
#include "syntax/splice.h"
#include "toolchain/modules.h"
#include "worker/ecma/statement.h"

enum {
	SHORT_OWNER_BYTES = 1200, /* a class up to this size is shown whole */
	MAX_FILES = 12,
};

/* How much is shown of the functions in a statement that the target does not name. */
typedef enum {
	DETAIL_WHOLE,
	DETAIL_SIGNATURES,
	DETAIL_NONE,
} Detail;

typedef struct {
	TSNode node;
	bool considered;
	char *shown; /* nullptr if it is left out */
} Statement;

typedef struct {
	Source *source;
	GPtrArray *statements; /* Statement */
	GHashTable *declarers; /* name -> GPtrArray of Statement; removed once it is served */
} Module;

typedef struct {
	Module *module;
	char *name;
} Need;

typedef struct {
	const Project *project;
	const Function *target;
	char *target_text;
	GPtrArray *modules; /* Module; the target's is the first */
	GQueue needs;       /* Need, nearest first */
	size_t room;
} Excerpt;

static void statement_free(void *data)
{
	g_free(((Statement *)data)->shown);
	g_free(data);
}

static void module_free(void *data)
{
	Module *module = data;

	g_hash_table_unref(module->declarers);
	g_ptr_array_unref(module->statements);
	source_free(module->source);
	g_free(module);
}

static void note_declarer(Module *module, const char *name, Statement *statement)
{
	GPtrArray *declarers = g_hash_table_lookup(module->declarers, name);

	if (!declarers)
		g_hash_table_insert(module->declarers, g_strdup(name),
				    declarers = g_ptr_array_new());
	g_ptr_array_add(declarers, statement);
}

static void index_statement(Module *module, TSNode node)
{
	Statement *statement = g_new0(Statement, 1);
	g_autoptr(GPtrArray) names = statement_declares(module->source, node);

	statement->node = node;
	g_ptr_array_add(module->statements, statement);
	array_each (char, name, names)
		note_declarer(module, name, statement);
	if (node_exists(node_token(node, "default")))
		note_declarer(module, "default", statement);
	if (!node_is(node, "import_statement"))
		return;
	g_autoptr(GPtrArray) imports = statement_imports(module->source, node);

	array_each (ImportedName, import, imports)
		note_declarer(module, import->local, statement);
}

/* Adopts source. */
static Module *add_module(Excerpt *excerpt, Source *source)
{
	Module *module = g_new(Module, 1);

	*module = (Module){ source, g_ptr_array_new_with_free_func(statement_free),
			    g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_ptr_array_unref) };
	node_each_child (node, ts_tree_root_node(source->tree))
		index_statement(module, node);
	g_ptr_array_add(excerpt->modules, module);
	return module;
}

static Module *module_at(Excerpt *excerpt, const char *path)
{
	array_each (Module, module, excerpt->modules)
		if (text_is(module->source->path, path))
			return module;
	g_autofree char *checked = project_path(excerpt->project, path, nullptr);
	Source *source = checked && excerpt->modules->len < MAX_FILES
				 ? source_read(excerpt->project->root, path, nullptr)
				 : nullptr;

	return source ? add_module(excerpt, source) : nullptr;
}

static void need(Excerpt *excerpt, Module *module, const char *name)
{
	Need *wanted = g_new(Need, 1);

	*wanted = (Need){ module, g_strdup(name) };
	g_queue_push_tail(&excerpt->needs, wanted);
}

static void need_mentioned(Excerpt *excerpt, Module *module, const Source *source, TSNode node)
{
	g_autoptr(GPtrArray) names = statement_mentions(source, node);

	array_each (char, name, names)
		need(excerpt, module, name);
}

static bool is_signature(TSNode node)
{
	return node_in(node, STRINGS("function_signature", "method_signature")) ||
	       node_is(node_field(node, "declaration"), "function_signature");
}

/* Where a declaration starts, counting the comments, decorators and overloads that adjoin it. */
static uint32_t lead_start(TSNode node)
{
	for (TSNode before = ts_node_prev_named_sibling(node);
	     is_signature(before) || (node_in(before, STRINGS("comment", "decorator")) &&
				      node_end_line(before) + 1 >= node_line(node));
	     before = ts_node_prev_named_sibling(node))
		node = before;
	return ts_node_start_byte(node);
}

char *excerpt_function(const Function *function)
{
	const char *text = function->source->text;
	uint32_t start = lead_start(function->declaration);

	while (start && strchr(" \t", text[start - 1]))
		start--;
	return g_strndup(text + start, ts_node_end_byte(function->declaration) - start);
}

static bool contains(TSNode outer, TSNode inner)
{
	return ts_node_start_byte(outer) <= ts_node_start_byte(inner) &&
	       ts_node_end_byte(inner) <= ts_node_end_byte(outer);
}

/* A test builds the owner, and has to foresee what the members that the target uses will do. */
static bool matters(const Excerpt *excerpt, const Function *function)
{
	g_autofree char *access = g_strconcat(".", function->member, nullptr);

	if (text_is(function->name, excerpt->target->name))
		return false;
	return function->kind == FUNCTION_CONSTRUCTOR ||
	       (function->owner && strstr(excerpt->target_text, access));
}

static char *abridge(const Excerpt *excerpt, Source *source, TSNode statement, Detail detail)
{
	uint32_t base = ts_node_start_byte(statement);
	g_autoptr(Splice) splice =
		splice_new(source->text + base, ts_node_end_byte(statement) - base);
	const GPtrArray *functions = source_functions(source);

	array_each (Function, function, functions) {
		TSNode body = node_field(function->node, "body");

		if (detail == DETAIL_WHOLE || !node_exists(body) || !contains(statement, body) ||
		    matters(excerpt, function))
			continue;
		if (detail == DETAIL_SIGNATURES || !function->owner) {
			splice_replace(splice, ts_node_start_byte(body) - base,
				       ts_node_end_byte(body) - base, "{ /* ... */ }");
			continue;
		}
		uint32_t start = MAX(base, lead_start(function->declaration));

		while (start > base && g_ascii_isspace(source->text[start - 1]))
			start--;
		splice_replace(splice, start - base, ts_node_end_byte(function->declaration) - base,
			       "");
	}
	return splice_apply(splice);
}

/* Show a statement in the most detail that there is room for. */
static void show(Excerpt *excerpt, Module *module, Statement *statement)
{
	TSNode node = statement->node;
	bool is_long_class =
		ts_node_end_byte(node) - ts_node_start_byte(node) > SHORT_OWNER_BYTES &&
		node_is(node_field(node_is(node, "export_statement")
					   ? node_field(node, "declaration")
					   : node,
				   "body"),
			"class_body");

	statement->considered = true;
	for (Detail detail = is_long_class ? DETAIL_SIGNATURES : DETAIL_WHOLE;
	     detail <= DETAIL_NONE && !statement->shown; detail++) {
		g_autofree char *text = abridge(excerpt, module->source, node, detail);

		if (text && strlen(text) <= excerpt->room)
			statement->shown = g_steal_pointer(&text);
	}
	if (!statement->shown)
		return;
	excerpt->room -= strlen(statement->shown);
	if (node_is(node, "import_statement"))
		return;
	g_autoptr(Source) shown = source_parse(module->source->path, statement->shown);

	need_mentioned(excerpt, module, shown, ts_tree_root_node(shown->tree));
}

static void follow_import(Excerpt *excerpt, const Need *wanted, const Statement *statement)
{
	Source *source = wanted->module->source;
	g_autoptr(GPtrArray) imports = statement_imports(source, statement->node);

	array_each (ImportedName, import, imports) {
		if (!text_is(import->local, wanted->name))
			continue;
		g_autofree char *path =
			project_resolve(excerpt->project, source->path, import->specifier);
		g_autofree char *file = nullptr;
		g_autofree char *local = nullptr;

		if (!path)
			continue;
		bool traced = modules_find_export(excerpt->project, path, import->imported, &file,
						  &local);
		Module *module = module_at(excerpt, traced ? file : path);

		if (module)
			need(excerpt, module, traced ? local : import->imported);
	}
}

static void serve(Excerpt *excerpt, const Need *wanted)
{
	GPtrArray *declarers = g_hash_table_lookup(wanted->module->declarers, wanted->name);

	if (!declarers)
		return;
	array_each (Statement, statement, declarers) {
		if (!statement->considered)
			show(excerpt, wanted->module, statement);
		follow_import(excerpt, wanted, statement);
	}
	g_hash_table_remove(wanted->module->declarers, wanted->name);
}

/* Begin with the owner. A function that has none is shown elsewhere, with its overloads. */
static void start_from_target(Excerpt *excerpt, Module *module)
{
	const Function *target = excerpt->target;

	need_mentioned(excerpt, module, target->source, target->declaration);
	array_each (Statement, statement, module->statements)
		if (target->owner && contains(statement->node, target->node))
			show(excerpt, module, statement);
		else if (contains(statement->node, target->node))
			statement->considered = true;
	if (!target->owner)
		g_hash_table_remove(module->declarers, target->member);
}

static void put_shown(GPtrArray *files, const Module *module)
{
	g_autoptr(GString) text = g_string_new(nullptr);

	array_each (Statement, statement, module->statements)
		if (statement->shown)
			g_string_append_printf(text, "%s\n", statement->shown);
	if (text->len)
		text_files_put(files, module->source->path, text->str);
}

GPtrArray *excerpt_context(const Project *project, const Function *function, size_t max_bytes)
{
	g_autofree char *target_text = node_text(function->source, function->node);
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(module_free);
	Excerpt excerpt = { project, function, target_text, modules, G_QUEUE_INIT, max_bytes };
	GPtrArray *files = text_files_new();

	start_from_target(&excerpt, add_module(&excerpt, source_parse(function->source->path,
								      function->source->text)));
	for (Need *wanted; (wanted = g_queue_pop_head(&excerpt.needs));) {
		serve(&excerpt, wanted);
		g_free(wanted->name);
		g_free(wanted);
	}
	array_each (Module, module, modules)
		put_shown(files, module);
	return files;
}
