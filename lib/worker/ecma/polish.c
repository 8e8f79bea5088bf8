#include "worker/polish.h"

#include "base/file.h"
#include "base/text.h"
#include "project/package.h"
#include "record/record.h"
#include "syntax/source.h"
#include "toolchain/launch.h"
#include "worker/dialogue.h"

enum {
	POLISH_TIMEOUT_S = 120,
	MAX_FAILURE_CHARS = 300,
};

/* The tools of the latest project. */
static struct {
	const Project *project;
	char *prettier_dir, *eslint_dir; /* nullptr for one that is not in use */
	bool flat_config;
	Jail *jail;
	Lines replies;
	GError *failure; /* once the process has failed, it is not started again */
} tools;

static bool has_file_named(const char *folder, const char *const *prefixes)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);

	for (const char *name; entries && (name = g_dir_read_name(entries));)
		for (const char *const *prefix = prefixes; *prefix; prefix++)
			if (g_str_has_prefix(name, *prefix))
				return true;
	return false;
}

/* By a file, or by a key of package.json, anywhere from the root up to the workspace. */
static bool is_configured(const Project *project, const char *const *prefixes, const char *key)
{
	g_auto(GStrv) folders = folder_and_above(project->root);

	for (char **folder = folders; *folder && path_within(*folder, project->workspace); folder++)
		if (has_file_named(*folder, prefixes) ||
		    (key && json_get(package_manifest(*folder), key)))
			return true;
	return false;
}

/* A package inside the workspace is named from the root: a jail may show both at another path. */
static char *find_installed(const Project *project, const char *package)
{
	g_autofree char *folder = package_find(project->root, package);

	if (folder && path_within(folder, project->workspace))
		return path_relative(folder, project->root);
	return g_steal_pointer(&folder);
}

static void stop_process(void)
{
	g_clear_pointer(&tools.jail, jail_free);
	lines_clear(&tools.replies);
}

void polish_close(void)
{
	stop_process();
	g_free(tools.prettier_dir);
	g_free(tools.eslint_dir);
	g_clear_error(&tools.failure);
	memset(&tools, 0, sizeof tools);
}

static void start_process(const Project *project)
{
	g_autofree char *shim = path_shipped("lib/shim/polish.cjs");
	const char *const *argv = STRINGS(shim, tools.prettier_dir ? tools.prettier_dir : "",
					  tools.eslint_dir ? tools.eslint_dir : "",
					  tools.flat_config ? "flat" : "eslintrc");

	tools.jail =
		launch_node(project, (JailSpec){ .argv = argv, .channel = true }, &tools.failure);
	if (tools.jail)
		tools.replies = lines_open(jail_proc(tools.jail)->channel_fd);
}

void polish_warm(const Project *project)
{
	if (tools.project == project)
		return;
	polish_close();
	tools.project = project;
	tools.flat_config = is_configured(project, STRINGS("eslint.config."), nullptr);
	if (tools.flat_config || is_configured(project, STRINGS(".eslintrc"), "eslintConfig"))
		tools.eslint_dir = find_installed(project, "eslint");
	if (is_configured(project, STRINGS(".prettierrc", "prettier.config."), "prettier"))
		tools.prettier_dir = find_installed(project, "prettier");
	if (tools.eslint_dir || tools.prettier_dir)
		start_process(project);
}

static cJSON *ask_tools(const cJSON *file)
{
	if (!tools.jail)
		return nullptr;
	cJSON *reply = dialogue_ask(jail_proc(tools.jail), &tools.replies, file, POLISH_TIMEOUT_S,
				    &tools.failure);

	if (!reply)
		stop_process();
	return reply;
}

static bool is_ruined(const char *path, const char *before, const char *after)
{
	if (!after || !after[strspn(after, " \t\r\n")])
		return true;
	g_autoptr(Source) original = source_parse(path, before);
	g_autoptr(Source) polished = source_parse(path, after);

	return source_first_error(polished) && !source_first_error(original);
}

/* Returns what went wrong, or nullptr. */
static const char *take_reply(cJSON *candidate, cJSON *file, cJSON *reply)
{
	if (!reply)
		return tools.failure->message;
	if (is_ruined(json_str(file, "path"), json_str(file, "text"), json_str(reply, "text")))
		return "the tools gave back a file that is empty or does not parse";
	json_set_str(file, "text", json_str(reply, "text"));
	if (cJSON_IsArray(json_get(reply, "lint")))
		json_set(candidate, "lint", cJSON_DetachItemFromObjectCaseSensitive(reply, "lint"));
	return json_str(reply, "failure");
}

void polish_candidate(const Project *project, cJSON *record)
{
	const char *path = record_test_path(record);

	if (record_is_stopped(record) || !path)
		return;
	polish_warm(project);
	if (!tools.prettier_dir && !tools.eslint_dir)
		return;
	/* The shim writes the file. A path that leaves the project is for sc-sandbox to reject. */
	g_autofree char *checked = project_path(project, path, nullptr);

	if (!checked)
		return;
	cJSON *candidate = json_get(record, "candidate");
	cJSON *file = json_first(json_get(candidate, "files"));
	cJSON *polish = json_set(candidate, "polish", cJSON_CreateObject());
	cJSON *names = json_set(polish, "tools", cJSON_CreateArray());
	g_autoptr(cJSON) reply = ask_tools(file);
	const char *failure = take_reply(candidate, file, reply);
	g_autofree char *line = failure ? text_one_line(failure, MAX_FAILURE_CHARS) : nullptr;

	if (tools.eslint_dir)
		json_append_str(names, "eslint");
	if (tools.prettier_dir)
		json_append_str(names, "prettier");
	if (line)
		json_set_str(polish, "failure", line);
}
