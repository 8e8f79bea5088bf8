#include "gate/withheld.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/masks.h"
#include "jail/policy.h"
#include "project/dotenv.h"
#include "project/files.h"
#include "toolchain/modules.h"

static void append_reached(GString *code, const Project *project, const char *path)
{
	g_autoptr(GPtrArray) reached = modules_reached(project, path);

	array_each (char, file, reached) {
		g_autofree char *absolute = g_build_filename(project->root, file, nullptr);
		g_autofree char *text = file_read(absolute, nullptr);

		g_string_append_printf(code, "\n%s", text ? text : "");
	}
}

/* Those that a runner or a library would load: in the project's root or above it. */
static GPtrArray *hidden_dotenv_files(const Project *project)
{
	g_autoptr(GHashTable) masked = masks_find(project->workspace, project->root);
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
	GHashTableIter each;
	void *path = nullptr;

	g_hash_table_iter_init(&each, masked);
	while (g_hash_table_iter_next(&each, &path, nullptr)) {
		g_autofree char *folder = g_path_get_dirname(path);
		g_autofree char *name = g_path_get_basename(path);

		if (path_within(project->root, folder) &&
		    text_in(name, STRINGS(".env", ".env.local", ".env.test", ".env.test.local")))
			g_ptr_array_add(files, g_strdup(path));
	}
	paths_sort(files);
	return files;
}

/* The first variable of a dotenv file that the code names and the jail lacks, or nullptr. */
static char *find_wanted(const Project *project, const char *file, const char *code)
{
	g_autofree char *text = file_read(file, nullptr);
	JailSpec spec = { .env = (const char *const *)project->env };
	g_auto(GStrv) given = policy_environment(&spec, "", "");
	g_auto(GStrv) variables = g_new0(char *, 1);

	dotenv_apply(&variables, text ? text : "", (DotenvRules){});
	for (char **variable = variables; *variable; variable++) {
		g_autofree char *name = g_strndup(*variable, env_name_length(*variable));
		g_autofree char *word = g_strdup_printf("\\b%s\\b", name);

		if (!text_is(name, "NODE_ENV") && !g_environ_getenv(given, name) &&
		    g_regex_match_simple(word, code, G_REGEX_RAW, 0))
			return g_steal_pointer(&name);
	}
	return nullptr;
}

bool withheld_check(const Project *project, const char *test_path, const char *test_text,
		    const char *source, GError **error)
{
	g_autoptr(GPtrArray) files = hidden_dotenv_files(project);
	g_autoptr(GString) code = g_string_new(test_text);

	if (!files->len)
		return true;
	append_reached(code, project, test_path);
	append_reached(code, project, source);
	array_each (char, file, files) {
		g_autofree char *name = find_wanted(project, file, code->str);

		if (name)
			return fail(
				error, REASON_RUNNER_FAILED,
				"the test fails here, and may need %s from a file that the jail "
				"hides; if tests may read that file, pass --expose %s",
				name, file);
	}
	return true;
}
