#include "toolchain/ecma/needs.h"

#include "base/file.h"
#include "base/text.h"
#include "project/files.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

bool text_may_declare_globals(const char *text)
{
	static GRegex *form;

	if (!form)
		form = g_regex_new("declare\\s+(global|module)\\b|///\\s*<reference", G_REGEX_RAW,
				   0, nullptr);
	return g_regex_match(form, text, 0, nullptr);
}

bool file_may_declare_globals(const Project *project, const char *path)
{
	g_autofree char *absolute = g_build_filename(project->root, path, nullptr);
	g_autofree char *text = file_read(absolute, nullptr);

	return text && text_may_declare_globals(text);
}

static bool is_module(const Source *source)
{
	node_each_child (statement, ts_tree_root_node(source->tree))
		if (node_in(statement, STRINGS("import_statement", "export_statement")))
			return true;
	return false;
}

static bool is_included(const Project *project, const Tsconfig *base, const char *file)
{
	g_autofree char *path = g_canonicalize_filename(file, project->root);

	return base && tsconfig_includes(base, path);
}

static void reach(const Project *project, Needs *needs, const char *path)
{
	if (g_hash_table_contains(needs->reached, path))
		return;
	g_autoptr(GPtrArray) reached = modules_reached(project, path);

	array_each (char, file, reached)
		g_hash_table_add(needs->reached, g_strdup(file));
}

static void add_once(GPtrArray *names, const char *name)
{
	if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, nullptr))
		g_ptr_array_add(names, g_strdup(name));
}

/* Follow the imports that stay in the project, and add the others to `foreign`. */
static void read_imports(const Project *project, Needs *needs, Source *source, GPtrArray *foreign)
{
	array_each (Import, import, source_imports(source)) {
		g_autofree char *path = project_resolve(project, source->path, import->specifier);

		if (path) {
			reach(project, needs, path);
		} else if (!g_str_has_prefix(import->specifier, "node:")) {
			add_once(foreign, import->specifier);
			needs->alone |= node_is(import->node, "import_statement") &&
					!import->bindings->len && !import->is_type_only;
		}
	}
}

/*
 * A test sees the globals of all that its neighbours import. That is harmless for files which the
 * project's own check reads too; the key names every other.
 */
static char *make_sharing_key(const Project *project, const Needs *needs, GPtrArray *foreign)
{
	GString *key = g_string_new(nullptr);
	GHashTableIter reached;
	void *file = nullptr;

	g_hash_table_iter_init(&reached, needs->reached);
	while (g_hash_table_iter_next(&reached, &file, nullptr))
		if (!is_included(project, needs->setting.base, file) &&
		    file_may_declare_globals(project, file))
			add_once(foreign, file);
	paths_sort(foreign);
	g_string_printf(key, "%d %d", needs->setting.left_out, needs->setting.runner_globals);
	array_each (char, name, foreign)
		g_string_append_printf(key, "\n%s", name);
	return g_string_free(key, FALSE);
}

static void find_for_test(const Project *project, Needs *needs)
{
	const GPtrArray *files = needs->check->files;
	const TextFile *test = files->pdata[0];
	g_autoptr(GPtrArray) foreign = g_ptr_array_new_with_free_func(g_free);
	const char *runner = project->runner == RUNNER_JEST ? "@jest/globals" : "vitest";

	array_each (TextFile, file, files) {
		g_autoptr(Source) source =
			path_is_source(file->path) ? source_parse(file->path, file->text) : nullptr;

		if (source)
			read_imports(project, needs, source, foreign);
		if (source && file == test)
			needs->is_module = is_module(source);
	}
	needs->alone |= needs->check->alone || files->len > 1 || !needs->is_module ||
			text_may_declare_globals(test->text);
	needs->setting.left_out = !is_included(project, needs->setting.base, test->path);
	needs->setting.runner_globals =
		needs->setting.left_out ||
		!g_ptr_array_find_with_equal_func(foreign, runner, g_str_equal, nullptr);
	needs->sharing_key = make_sharing_key(project, needs, foreign);
}

/*
 * Beside a file that its own imports lead back to, a copy would declare each type a second time.
 * The compiler then finds errors between the twins, or spends minutes on comparing them.
 */
static void find_for_copy(const Project *project, Needs *needs, const TextFile *copy)
{
	reach(project, needs, copy->path);
	needs->alone = modules_is_in_cycle(project, copy->path) &&
		       g_regex_match_simple("\\b(class|enum|interface)\\b|\\btype\\s+\\S+\\s*[=<]",
					    copy->text, G_REGEX_RAW, 0);
}

Needs *needs_find(const Project *project, Check *check, GError **error)
{
	const TextFile *first = check->files->pdata[0];
	g_autoptr(GError) unreadable = nullptr;
	const Tsconfig *base = tsconfig_governing(project, first->path, check->target, &unreadable);

	if (unreadable) {
		g_propagate_error(error, g_steal_pointer(&unreadable));
		return nullptr;
	}
	Needs *needs = g_new(Needs, 1);

	*needs = (Needs){ .check = check,
			  .setting = { .base = base },
			  .reached =
				  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr) };
	if (check->changed)
		find_for_copy(project, needs, first);
	else
		find_for_test(project, needs);
	return needs;
}

void needs_free(Needs *needs)
{
	g_free(needs->sharing_key);
	g_hash_table_unref(needs->reached);
	g_free(needs);
}
