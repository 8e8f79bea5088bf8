#include "plan/scope.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "plan/conventions.h"
#include "plan/suggest.h"

#include <errno.h>
#include <stdlib.h>

static void selection_free(void *data)
{
	Selection *selection = data;

	g_free(selection->file);
	g_free(selection->function);
	g_free(selection);
}

GPtrArray *scope_new(void)
{
	return g_ptr_array_new_with_free_func(selection_free);
}

static void select_file(GPtrArray *scope, const Project *project, const char *file,
			const char *function, bool named)
{
	Selection *selection = g_new(Selection, 1);

	*selection = (Selection){ project, g_strdup(file), g_strdup(function), named };
	g_ptr_array_add(scope, selection);
}

char *selection_path(const Selection *selection)
{
	return g_canonicalize_filename(selection->file, selection->project->root);
}

static bool fail_missing(const char *path, int cause, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);
	g_autoptr(GPtrArray) names = folder_names(folder);
	g_autofree char *near = suggest_names(name, names);

	if (cause != ENOENT)
		return fail(error, REASON_BAD_TASK, "cannot read '%s': %s; check the path", path,
			    g_strerror(cause));
	if (near)
		return fail(error, REASON_BAD_TASK, "'%s' does not exist; did you mean %s?", path,
			    near);
	return fail(error, REASON_BAD_TASK,
		    "'%s' does not exist; give a path from the current folder", path);
}

/* Paths and private names may both hold a '#', so the file system says where the path ends. */
static const char *end_of_path(const char *operand)
{
	const char *end = operand + strlen(operand);

	if (g_file_test(operand, G_FILE_TEST_EXISTS))
		return end;
	for (const char *mark = operand; (mark = strchr(mark, '#')); mark++) {
		g_autofree char *path = g_strndup(operand, (gsize)(mark - operand));

		if (source_is_supported(path) || g_file_test(path, G_FILE_TEST_EXISTS))
			end = mark;
		if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
			break;
	}
	return end;
}

bool scope_split(const char *operand, char **path, char **function, GError **error)
{
	const char *end = end_of_path(operand);
	g_autofree char *given = g_strndup(operand, (gsize)(end - operand));

	*function = *end ? g_strdup(end + 1) : nullptr;
	*path = realpath(given, nullptr);
	return *path || fail_missing(given, errno, error);
}

const Function *scope_function(Source *source, const char *name, GError **error)
{
	const Function *found = source_function(source, name);
	uint32_t bad_line = source_first_error(source);
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	if (found && !found->unreadable)
		return found;
	array_each (Function, function, source_functions(source))
		g_ptr_array_add(names, function->name);
	g_autofree char *near = suggest_names(name, names);

	if (found || (bad_line && !near))
		fail(error, REASON_BAD_TASK, "cannot parse '%s' at line %u; mend its syntax",
		     source->path, found ? MAX(bad_line, found->line) : bad_line);
	else if (near)
		fail(error, REASON_BAD_TASK, "'%s' has no function '%s'; did you mean %s?",
		     source->path, name, near);
	else
		fail(error, REASON_BAD_TASK,
		     "'%s' has no function '%s'; 'sidecrew test --dry-run FILE' lists those it has",
		     source->path, name);
	return nullptr;
}

static bool add_file(GPtrArray *scope, const char *path, const char *function, GError **error)
{
	if (!source_is_supported(path))
		return fail(error, REASON_BAD_TASK,
			    "'%s' is not a source file; name one that holds functions or tests",
			    path);
	g_autofree char *root = project_find_root(path, error);
	const Project *project = root ? project_open(root, error) : nullptr;

	if (!project)
		return false;
	g_autofree char *file = path_relative(path, root);

	select_file(scope, project, file, function, true);
	return true;
}

static void add_root(GPtrArray *roots, const char *folder)
{
	char *root = project_find_root(folder, nullptr);

	if (root && !g_ptr_array_find_with_equal_func(roots, root, g_str_equal, nullptr))
		g_ptr_array_add(roots, root);
	else
		g_free(root);
}

static void add_roots_below(GPtrArray *roots, const char *folder)
{
	g_autoptr(GPtrArray) names = folder_names(folder);

	array_each (char, name, names) {
		if (convention_marks_package(name))
			add_root(roots, folder);
		if (source_is_supported(name) || convention_skips_folder(name))
			continue;
		g_autofree char *path = g_build_filename(folder, name, nullptr);

		if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
		    !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
			add_roots_below(roots, path);
	}
}

static bool in_inner_project(const char *path, const char *own_root, const GPtrArray *roots)
{
	array_each (char, root, roots)
		if (strlen(root) > strlen(own_root) && path_within(path, root))
			return true;
	return false;
}

static void add_project(GPtrArray *scope, const Project *project, const char *folder,
			const GPtrArray *roots)
{
	array_each (char, file, project_files(project)) {
		g_autofree char *path = g_build_filename(project->root, file, nullptr);

		if (path_within(path, folder) && !in_inner_project(path, project->root, roots))
			select_file(scope, project, file, nullptr, false);
	}
}

/* A package that cannot be tested is an error only if there is no other; the top one often is. */
static bool add_folder(GPtrArray *scope, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) failures =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);

	add_root(roots, folder);
	add_roots_below(roots, folder);
	if (roots->len == 0) {
		g_autofree char *none = project_find_root(folder, error);

		return none != nullptr;
	}
	array_each (char, root, roots) {
		GError *failure = nullptr;
		const Project *project = project_open(root, &failure);

		if (project)
			add_project(scope, project, folder, roots);
		else
			g_ptr_array_add(failures, failure);
	}
	if (failures->len == roots->len) {
		g_propagate_error(error, g_ptr_array_steal_index(failures, 0));
		return false;
	}
	array_each (GError, failure, failures)
		complain("left out: %s", failure->message);
	return true;
}

bool scope_add(GPtrArray *scope, const char *operand, GError **error)
{
	g_autofree char *path = nullptr;
	g_autofree char *function = nullptr;

	if (!scope_split(operand, &path, &function, error))
		return false;
	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return add_file(scope, path, function, error);
	if (function)
		return fail(error, REASON_BAD_TASK,
			    "'%s' names a function in a folder; write FILE#FUNCTION", operand);
	return add_folder(scope, path, error);
}
