#include "toolchain/modules.h"

#include "base/file.h"
#include "base/text.h"
#include "toolchain/ecma/links.h"

/* What is remembered of a file. Each list is filled when it is first asked for. */
typedef struct {
	char *path;
	GPtrArray *imports;   /* Module: all that it names */
	GPtrArray *loads;     /* Module: those that it names for more than their types */
	GPtrArray *importers; /* Module: those that load it; see link_importers() */
	GPtrArray *exports;   /* Export */
	bool linked;          /* it is among the importers of all that it loads */
} Module;

typedef struct {
	const Project *project;
	GHashTable *modules; /* by path */
	bool importers_linked;
} Graph;

/* Like its project, a graph lives as long as the process. */
static Graph *graph_of(const Project *project)
{
	static GHashTable *graphs;

	if (!graphs)
		graphs = g_hash_table_new(nullptr, nullptr);
	Graph *graph = g_hash_table_lookup(graphs, project);

	if (!graph) {
		graph = g_new(Graph, 1);
		*graph = (Graph){ project, g_hash_table_new(g_str_hash, g_str_equal), false };
		g_hash_table_insert(graphs, (void *)project, graph);
	}
	return graph;
}

static Module *module_at(Graph *graph, const char *path)
{
	Module *module = g_hash_table_lookup(graph->modules, path);

	if (!module) {
		module = g_new(Module, 1);
		*module = (Module){ .path = g_strdup(path), .importers = g_ptr_array_new() };
		g_hash_table_insert(graph->modules, module->path, module);
	}
	return module;
}

static void read_imports(Graph *graph, Module *module)
{
	if (module->imports)
		return;
	module->imports = g_ptr_array_new();
	module->loads = g_ptr_array_new();
	g_autofree char *absolute = g_build_filename(graph->project->root, module->path, nullptr);
	g_autofree char *text = file_read(absolute, nullptr);
	g_autoptr(Source) source = text ? links_parse_imports(module->path, text) : nullptr;

	if (!source)
		return;
	array_each (Import, import, source_imports(source)) {
		g_autofree char *path =
			project_resolve(graph->project, module->path, import->specifier);

		if (path)
			g_ptr_array_add(module->imports, module_at(graph, path));
		if (path && !import->is_type_only)
			g_ptr_array_add(module->loads, module_at(graph, path));
	}
}

static void link_importers(Graph *graph)
{
	if (graph->importers_linked)
		return;
	graph->importers_linked = true;
	array_each (char, path, project_files(graph->project)) {
		g_autoptr(GPtrArray) queue = g_ptr_array_new();

		/* The queue takes in files of sibling packages, which are not on the list. */
		g_ptr_array_add(queue, module_at(graph, path));
		for (guint i = 0; i < queue->len; i++) {
			Module *module = queue->pdata[i];

			if (module->linked)
				continue;
			module->linked = true;
			read_imports(graph, module);
			array_each (Module, loaded, module->loads) {
				g_ptr_array_add(loaded->importers, module);
				g_ptr_array_add(queue, loaded);
			}
		}
	}
}

static const GPtrArray *imports_of(Graph *graph, Module *module)
{
	read_imports(graph, module);
	return module->imports;
}

static const GPtrArray *importers_of(Graph *graph, Module *module)
{
	link_importers(graph);
	return module->importers;
}

/* The modules that edges lead to from path, nearest first, itself included. */
static GPtrArray *walk(Graph *graph, const char *path, const GPtrArray *edges(Graph *, Module *))
{
	GPtrArray *found = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);

	g_ptr_array_add(found, module_at(graph, path));
	g_hash_table_add(seen, found->pdata[0]);
	for (guint i = 0; i < found->len; i++) {
		const GPtrArray *next = edges(graph, found->pdata[i]);

		array_each (Module, module, next)
			if (g_hash_table_add(seen, module))
				g_ptr_array_add(found, module);
	}
	return found;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *modules_reached(const Project *project, const char *path)
{
	g_autoptr(GPtrArray) modules = walk(graph_of(project), path, imports_of);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	array_each (Module, module, modules)
		g_ptr_array_add(paths, g_strdup(module->path));
	g_ptr_array_sort(paths, compare_paths);
	return paths;
}

bool modules_is_in_cycle(const Project *project, const char *path)
{
	g_autoptr(GPtrArray) modules = walk(graph_of(project), path, imports_of);

	array_each (Module, module, modules)
		if (g_ptr_array_find(module->imports, modules->pdata[0], nullptr))
			return true;
	return false;
}

GPtrArray *modules_tests_reaching(const Project *project, const char *path)
{
	g_autoptr(GPtrArray) modules = walk(graph_of(project), path, importers_of);
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	array_each (Module, module, modules)
		if (!g_str_has_prefix(module->path, "../") &&
		    modules_is_test(project, module->path))
			g_ptr_array_add(paths, g_strdup(module->path));
	return paths;
}

bool modules_serves_tests(const char *path)
{
	static GRegex *marks;

	if (!marks)
		marks = g_regex_new(
			"(^|/)(tests?|specs?|e2e|__\\w*(mock|fixture|helper|test)\\w*__)/|"
			"(^|[/.])(test|spec)[-_.]?(util|helper|support|setup)s?[/.]|"
			"(^|/)((jest|vitest)[.-]setup|setup-?tests?)\\.",
			G_REGEX_CASELESS | G_REGEX_RAW, 0, nullptr);
	return path_is_test(path) || g_regex_match(marks, path, 0, nullptr);
}

static bool is_imported_by_source(const Project *project, const char *path)
{
	Graph *graph = graph_of(project);
	const GPtrArray *importers = importers_of(graph, module_at(graph, path));

	array_each (Module, importer, importers)
		if (!modules_serves_tests(importer->path))
			return true;
	return false;
}

bool modules_is_test(const Project *project, const char *path)
{
	return path_is_test(path) && !is_imported_by_source(project, path);
}

bool modules_only_serves_tests(const Project *project, const char *path)
{
	return modules_serves_tests(path) &&
	       (g_regex_match_simple("^tests?/|(^|/)__\\w+__/", path, G_REGEX_RAW, 0) ||
		!is_imported_by_source(project, path));
}

static const GPtrArray *exports_of(Graph *graph, Module *module)
{
	if (!module->exports) {
		g_autoptr(Source) source = source_read(graph->project->root, module->path, nullptr);

		module->exports = source ? links_exports(source) : g_ptr_array_new();
	}
	return module->exports;
}

typedef struct {
	Graph *graph;
	GHashTable *asked; /* "path#name", since re-exports may form a ring */
	const char *file, *local;
} ExportSearch;

static bool find_export(ExportSearch *search, Module *module, const char *name);

static bool follow_export(ExportSearch *search, Module *module, const char *specifier,
			  const char *name)
{
	g_autofree char *path =
		specifier ? project_resolve(search->graph->project, module->path, specifier)
			  : nullptr;

	if (specifier && !path)
		return false;
	if (path)
		module = module_at(search->graph, path);
	if (path && !text_is(name, "*"))
		return find_export(search, module, name);
	search->file = module->path;
	search->local = name;
	return true;
}

static bool find_export(ExportSearch *search, Module *module, const char *name)
{
	if (!g_hash_table_add(search->asked, g_strconcat(module->path, "#", name, nullptr)))
		return false;
	const GPtrArray *exports = exports_of(search->graph, module);

	array_each (Export, export, exports)
		if (text_is(export->name, name))
			return follow_export(search, module, export->specifier, export->local);
	array_each (Export, export, exports)
		if (text_is(export->name, "*") && !text_is(name, "default") &&
		    follow_export(search, module, export->specifier, name))
			return true;
	return false;
}

bool modules_find_export(const Project *project, const char *path, const char *name, char **file,
			 char **local)
{
	g_autoptr(GHashTable) asked =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	ExportSearch search = { .graph = graph_of(project), .asked = asked };

	if (!find_export(&search, module_at(search.graph, path), name))
		return false;
	*file = g_strdup(search.file);
	*local = g_strdup(search.local);
	return true;
}
