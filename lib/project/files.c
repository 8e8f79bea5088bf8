#include "project/files.h"

#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "project/package.h"
#include "project/tsconfig.h"

#include <sys/stat.h>

enum {
	GIT_TIMEOUT_S = 120
};

/* Names, each ended by a NUL. nullptr if git is missing, fails, or ignores the whole folder. */
static GString *ask_git(const char *folder)
{
	/* A repository's own config may name a program as its fsmonitor, which ls-files would run.
	 */
	const char *const *argv = STRINGS("git", "-c", "core.fsmonitor=false", "ls-files", "-z",
					  "--cached", "--others", "--exclude-standard");
	g_auto(GStrv) env = g_get_environ();

	/* Inside a git hook these describe the hook's repository. */
	for (const char *const *name = STRINGS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"); *name;
	     name++)
		env = g_environ_unsetenv(env, *name);
	g_autoptr(Proc) git = proc_start(
		&(ProcSpec){ .argv = argv, .dir = folder, .env = (const char *const *)env },
		nullptr);

	if (!git)
		return nullptr;
	proc_wait(git, GIT_TIMEOUT_S);
	while (g_str_has_prefix(git->output->str, "warning: ") && strchr(git->output->str, '\n'))
		g_string_erase(git->output, 0, (gssize)strcspn(git->output->str, "\n") + 1);
	if (git->end != PROC_EXITED || git->status != 0 || git->output_cut || !git->output->len)
		return nullptr;
	return g_steal_pointer(&git->output);
}

/* S_IFREG, S_IFDIR and so on, without following a link; 0 if nothing is there. */
static mode_t file_type(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

static void walk(const char *folder, GPtrArray *paths)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *path = g_build_filename(folder, name, nullptr);
		mode_t type = file_type(path);

		if (type == S_IFREG)
			g_ptr_array_add(paths, g_steal_pointer(&path));
		else if (type == S_IFDIR && *name != '.' && !text_is(name, "node_modules") &&
			 !(text_in(name, STRINGS("dist", "build", "out", "coverage")) &&
			   package_manifest(folder)))
			walk(path, paths);
	}
}

static void collect(const char *folder, GPtrArray *paths)
{
	g_autoptr(GString) names = ask_git(folder);

	if (!names) {
		walk(folder, paths);
		return;
	}
	for (const char *name = names->str; name < names->str + names->len;
	     name += strlen(name) + 1) {
		if (path_has_part(name, "node_modules"))
			continue;
		g_autofree char *path = g_canonicalize_filename(name, folder);
		mode_t type = file_type(path);

		if (type == S_IFREG)
			g_ptr_array_add(paths, g_steal_pointer(&path));
		else if (type == S_IFDIR && !text_is(path, folder) &&
			 folder_has(path, STRINGS(".git")))
			collect(path, paths);
	}
}

static int compare_paths(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

void paths_sort(GPtrArray *paths)
{
	g_ptr_array_sort(paths, compare_paths);
}

GPtrArray *files_list(const char *folder)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	const char *previous = nullptr;

	collect(folder, paths);
	paths_sort(paths);
	array_each (char, path, paths) {
		if (!text_is(path, previous)) /* git repeats a file that has a merge conflict */
			g_ptr_array_add(files, g_strdup(path + strlen(folder) + 1));
		previous = path;
	}
	return files;
}

static bool matches(GRegex **compiled, const char *pattern, const char *path)
{
	if (!*compiled)
		*compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, nullptr);
	return g_regex_match(*compiled, path, 0, nullptr);
}

bool path_is_test(const char *path)
{
	static GRegex *compiled;

	return matches(
		&compiled,
		"(^|/)__tests?__/|(^test|[._](test|spec)|[.](e2e|int|unit|integration)-(spec|test))"
		"\\.[cm]?[jt]sx?$|\\.(test|spec)\\.[^/]*$|\\.(tests|e2e)\\.[cm]?[jt]sx?$|"
		"(^|/)tests?/(.*/)?(test-[^/]*|[^/]*-(test|spec)\\.[^/]*)$",
		path);
}

bool path_is_declaration(const char *path)
{
	static GRegex *compiled;

	return matches(&compiled, "\\.d\\.([cm]?ts|[^./]+\\.ts)$", path);
}

bool path_is_typescript(const char *path)
{
	return text_in(strrchr(path, '.'), STRINGS(".ts", ".tsx", ".mts", ".cts"));
}

bool path_is_source(const char *path)
{
	return path_is_typescript(path)
		       ? !path_is_declaration(path)
		       : text_in(strrchr(path, '.'), STRINGS(".js", ".jsx", ".mjs", ".cjs"));
}

/* Build output that was committed. */
static bool is_generated(const Project *project, const char *out_dir, const char *file)
{
	static GRegex *compiled;
	g_autofree char *path = g_build_filename(project->root, file, nullptr);

	return matches(&compiled, "^(coverage|\\.yarn)/|(^|/)dist/.*js$|\\.min\\.js$", file) ||
	       (out_dir && path_within(path, out_dir) && !path_is_typescript(file));
}

typedef struct {
	GPtrArray *sources, *declarations;
} Listing;

static const Listing *listing_of(const Project *project)
{
	static GHashTable *known;

	if (!known)
		known = g_hash_table_new(nullptr, nullptr);
	Listing *listing = g_hash_table_lookup(known, project);

	if (listing)
		return listing;
	g_autoptr(GPtrArray) files = files_list(project->root);
	g_autofree char *config_path = g_build_filename(project->root, "tsconfig.json", nullptr);
	const Tsconfig *config = tsconfig_open(config_path, nullptr);
	const char *out_dir = config ? json_str(config->options, "outDir") : nullptr;

	if (out_dir && path_within(project->root, out_dir))
		out_dir = nullptr;
	listing = g_new(Listing, 1);
	*listing = (Listing){ g_ptr_array_new(), g_ptr_array_new() };
	array_each (char, file, files)
		if (path_is_declaration(file))
			g_ptr_array_add(listing->declarations, g_strdup(file));
		else if (path_is_source(file) && !is_generated(project, out_dir, file))
			g_ptr_array_add(listing->sources, g_strdup(file));
	g_hash_table_insert(known, (void *)project, listing);
	return listing;
}

const GPtrArray *project_files(const Project *project)
{
	return listing_of(project)->sources;
}

const GPtrArray *project_declarations(const Project *project)
{
	return listing_of(project)->declarations;
}
