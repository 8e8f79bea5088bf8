#include "project/project.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "project/package.h"
#include "project/script.h"
#include "project/workspace.h"

#include <errno.h>

const char *runner_name(Runner runner)
{
	static const char *const names[] = { [RUNNER_VITEST] = "vitest",
					     [RUNNER_JEST] = "jest",
					     [RUNNER_NODE] = "node" };

	return names[runner];
}

static bool has_config(const char *folder, const char *stem)
{
	for (const char *const *ending = STRINGS("ts", "js", "mts", "mjs", "cts", "cjs", "json");
	     *ending; ending++) {
		g_autofree char *name = g_strconcat(stem, ".", *ending, nullptr);

		if (folder_has(folder, STRINGS(name)))
			return true;
	}
	return false;
}

static bool runner_by_config(const char *folder, Runner *runner)
{
	if (has_config(folder, "vitest.config") || has_config(folder, "vitest.workspace"))
		*runner = RUNNER_VITEST;
	else if (has_config(folder, "jest.config") || json_get(package_manifest(folder), "jest"))
		*runner = RUNNER_JEST;
	else
		return false;
	return true;
}

static bool runner_by_dependency(const char *root, const char *workspace, Runner *runner)
{
	for (const char *const *folder = STRINGS(root, workspace); *folder; folder++)
		for (*runner = RUNNER_VITEST; *runner != RUNNER_NODE; ++*runner)
			if (package_depends_on(*folder, runner_name(*runner)))
				return true;
	return false;
}

static bool runs_own_tests(const char *folder)
{
	g_autoptr(TestScript) script = test_script_read(folder, folder);
	Runner runner = RUNNER_NODE;

	return script->found || runner_by_config(folder, &runner);
}

/* Nothing above a repository, or a package that is installed by itself, runs its tests. */
static bool stands_alone(const char *folder)
{
	return folder_has(folder, STRINGS(".git", "package-lock.json", "pnpm-lock.yaml",
					  "yarn.lock", "bun.lock", "bun.lockb"));
}

char *project_find_root(const char *path, GError **error)
{
	g_autofree char *real = path_real(path);

	if (!real) {
		fail(error, REASON_BAD_TASK, "cannot open '%s': %s; check the path", path,
		     g_strerror(errno));
		return nullptr;
	}
	g_auto(GStrv) above = folder_and_above(real);
	const char *nearest = nullptr;

	for (char **at = above; *at && !(nearest && folder_is_too_wide(*at)); at++) {
		if (!folder_has(*at, STRINGS("package.json")))
			continue;
		if (!package_manifest(*at) || runs_own_tests(*at))
			return g_strdup(*at);
		/* One with no name may only say whether its folder holds ES modules. */
		if (!nearest || !json_get(package_manifest(nearest), "name"))
			nearest = *at;
		if (stands_alone(*at))
			break;
	}
	if (!nearest)
		fail(error, REASON_NO_TOOLCHAIN,
		     "no package.json in or above '%s'; run sidecrew in a TypeScript or JavaScript "
		     "project",
		     path);
	return g_strdup(nearest);
}

static const char *package_manager(const Project *project)
{
	if (folder_has(project->workspace, STRINGS("pnpm-lock.yaml", "pnpm-workspace.yaml")))
		return "pnpm";
	return folder_has(project->workspace, STRINGS("yarn.lock")) ? "yarn" : "npm";
}

static bool fail_not_installed(const Project *project, GError **error)
{
	const char *runner = runner_name(project->runner), *manager = package_manager(project);

	if (folder_has(project->workspace, STRINGS(".pnp.cjs", ".pnp.js")))
		return fail(error, REASON_NO_TOOLCHAIN,
			    "'%s' uses Yarn Plug'n'Play, which has no node_modules; run `yarn "
			    "config set nodeLinker node-modules && yarn install`",
			    project->workspace);
	if (!folder_has(project->root, STRINGS("node_modules")) &&
	    !folder_has(project->workspace, STRINGS("node_modules")))
		return fail(error, REASON_NO_TOOLCHAIN,
			    "'%s' has no node_modules; run `%s install` there", project->workspace,
			    manager);
	return fail(error, REASON_NO_TOOLCHAIN,
		    "%s is not installed in '%s'; run `%s install` there, or `%s add -D %s`",
		    runner, project->root, manager, manager, runner);
}

static char *installed_version(const char *folder)
{
	return folder ? g_strdup(json_str(package_manifest(folder), "version")) : nullptr;
}

static char **take_strings(GPtrArray *strings)
{
	g_ptr_array_add(strings, nullptr);
	return (char **)g_ptr_array_steal(strings, nullptr);
}

static bool find_runner(Project *project, GError **error)
{
	g_autoptr(TestScript) script = test_script_read(project->root, project->workspace);

	project->runner = script->runner;
	project->runner_args = take_strings(script->runner_args);
	project->node_args = take_strings(script->node_args);
	project->env = g_steal_pointer(&script->env);
	project->unreproduced = g_steal_pointer(&script->unreproduced);
	if (!script->found && !runner_by_config(project->root, &project->runner) &&
	    !runner_by_dependency(project->root, project->workspace, &project->runner))
		return fail(error, REASON_NO_TOOLCHAIN,
			    "no test runner in '%s': sidecrew needs Vitest, Jest or a test script "
			    "with `node --test`; run `%s add -D vitest`",
			    project->root, package_manager(project));
	if (project->runner == RUNNER_NODE)
		return true;
	project->runner_dir = package_find(project->root, runner_name(project->runner));
	project->runner_version = installed_version(project->runner_dir);
	return project->runner_dir || fail_not_installed(project, error);
}

static int largest_heap(const char *text, int heap_mb)
{
	enum {
		MAX_HEAP_MB = 1 << 20
	};
	g_autofree char *dashed = g_strdelimit(g_strdup(text ? text : ""), "_", '-');
	const char *const option = "--max-old-space-size=";

	for (const char *at = dashed; (at = strstr(at, option)); at++) {
		gint64 asked = g_ascii_strtoll(at + strlen(option), nullptr, 10);

		if (asked > heap_mb && asked <= MAX_HEAP_MB)
			heap_mb = (int)asked;
	}
	return heap_mb;
}

static int find_heap(const Project *project)
{
	int heap_mb = largest_heap(g_getenv("NODE_OPTIONS"), 0);

	heap_mb = largest_heap(g_environ_getenv(project->env, "NODE_OPTIONS"), heap_mb);
	for (const char *const *at = STRINGS(project->root, project->workspace); *at; at++)
		json_each (script, json_get(package_manifest(*at), "scripts"))
			heap_mb = largest_heap(cJSON_GetStringValue(script), heap_mb);
	return heap_mb;
}

static bool is_typescript(const Project *project)
{
	for (const char *const *at = STRINGS(project->root, project->workspace); *at; at++)
		if (folder_has(*at, STRINGS("tsconfig.json", "tsconfig.base.json")))
			return true;
	return package_depends_on(project->root, "typescript");
}

static bool discover(Project *project, GError **error)
{
	g_autofree char *manifest = g_build_filename(project->root, "package.json", nullptr);

	if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
		return fail(error, REASON_NO_TOOLCHAIN,
			    "no package.json in '%s'; name the folder of a package", project->root);
	if (!config_read(manifest, error))
		return false;
	project->workspace = workspace_find(project->root);
	if (!find_runner(project, error) || !(project->node = workspace_node(project->root, error)))
		return false;
	project->language = is_typescript(project) ? "typescript" : "javascript";
	project->compiler_dir = package_find(project->root, "typescript");
	project->compiler_version = installed_version(project->compiler_dir);
	project->heap_mb = find_heap(project);
	project->read_only = workspace_read_only(project);
	return true;
}

/* What became of each root that was asked for, so that a failure is found only once too. */
typedef struct {
	Project project;
	GError *error;
} Opened;

const Project *project_open(const char *root, GError **error)
{
	static GHashTable *known;
	g_autofree char *real = path_real(root);

	if (!real) {
		fail(error, REASON_NO_TOOLCHAIN, "cannot open the project '%s': %s; check the path",
		     root, g_strerror(errno));
		return nullptr;
	}
	if (!known)
		known = g_hash_table_new(g_str_hash, g_str_equal);
	Opened *opened = g_hash_table_lookup(known, real);

	if (!opened) {
		opened = g_new0(Opened, 1);
		opened->project.root = g_steal_pointer(&real);
		g_hash_table_insert(known, opened->project.root, opened);
		discover(&opened->project, &opened->error);
	}
	if (!opened->error)
		return &opened->project;
	g_propagate_error(error, g_error_copy(opened->error));
	return nullptr;
}

const Project *project_of_record(const cJSON *record, GError **error)
{
	const char *root = json_str(record, "project.root");

	if (root)
		return project_open(root, error);
	fail(error, REASON_BAD_TASK, "the record has no project.root; make it with sc-plan");
	return nullptr;
}

cJSON *project_to_json(const Project *project)
{
	cJSON *json = cJSON_CreateObject();

	json_set_str(json, "root", project->root);
	json_set_str(json, "workspace", project->workspace);
	json_set_str(json, "language", project->language);
	json_set_str(json, "runner", runner_name(project->runner));
	json_set_str(json, "runner_version", project->runner_version);
	json_set_str(json, "compiler_version", project->compiler_version);
	return json;
}

static bool is_own(const Project *project, const char *path)
{
	if (!path_within(path, project->workspace))
		return false;
	const char *inside = path + strlen(project->workspace);

	return !path_has_part(inside, ".git") && !path_has_part(inside, "node_modules");
}

/* Where the part of path that exists really is; nullptr at a link that leads nowhere. */
static char *real_part(const char *path)
{
	g_auto(GStrv) above = folder_and_above(path);

	for (char **at = above; *at; at++) {
		char *real = path_real(*at);

		if (real || g_file_test(*at, G_FILE_TEST_IS_SYMLINK))
			return real;
	}
	return nullptr;
}

/* After a link, ".." means one thing to the kernel and another to us. */
static bool climbs_midway(const char *relative)
{
	while (g_str_has_prefix(relative, "../") || g_str_has_prefix(relative, "./"))
		relative = strchr(relative, '/') + 1;
	return !text_is(relative, "..") && path_has_part(relative, "..");
}

char *project_path(const Project *project, const char *relative, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(relative, project->root);
	g_autofree char *real = real_part(path);

	if (*relative && !g_path_is_absolute(relative) && !climbs_midway(relative) && real &&
	    is_own(project, path) && is_own(project, real))
		return g_steal_pointer(&path);
	fail(error, REASON_PATH_OUTSIDE_TASK,
	     "'%s' is not among the project's own files; give a path relative to '%s', outside "
	     ".git and node_modules",
	     relative, project->root);
	return nullptr;
}
