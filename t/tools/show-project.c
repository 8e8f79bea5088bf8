/* Prints what lib/project finds, as JSON, for the tests. */
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "project/fingerprint.h"
#include "project/tsconfig.h"

#include <stdio.h>

static cJSON *strings(char *const *list, guint count)
{
	cJSON *array = cJSON_CreateArray();

	for (guint i = 0; i < count; i++)
		json_append_str(array, list[i]);
	return array;
}

static void set_list(cJSON *json, const char *key, char **list)
{
	json_set(json, key, strings(list, g_strv_length(list)));
}

static cJSON *describe(const Project *project)
{
	cJSON *json = project_to_json(project);

	json_set_str(json, "node", project->node);
	json_set_str(json, "unreproduced", project->unreproduced);
	json_set_number(json, "heap_mb", project->heap_mb);
	set_list(json, "runner_args", project->runner_args);
	set_list(json, "node_args", project->node_args);
	set_list(json, "env", project->env);
	set_list(json, "read_only", project->read_only);
	return json;
}

static cJSON *changes_since(const Project *project, const char *path)
{
	g_autofree char *text = file_read(path, nullptr);
	g_autoptr(cJSON) before = text ? json_parse(text, strlen(text), nullptr) : nullptr;
	g_autoptr(cJSON) after = fingerprint_take(project);
	g_autoptr(GPtrArray) changes = fingerprint_changes(before, after);

	return strings((char **)changes->pdata, changes->len);
}

static char *answer_for(const Project *project, char **question, const char *operand)
{
	if (text_is(*question, "resolve"))
		return project_resolve(project, question[1], operand);
	if (text_is(*question, "path"))
		return project_path(project, operand, nullptr);
	if (text_is(*question, "is-test"))
		return path_is_test(operand) ? g_strdup(operand) : nullptr;
	const Tsconfig *config = tsconfig_governing(project, operand, question[1], nullptr);

	return config ? path_relative(config->path, project->root) : nullptr;
}

static cJSON *answer(const Project *project, char **question)
{
	if (!*question)
		return describe(project);
	if (text_is(*question, "files"))
		return strings((char **)project_files(project)->pdata, project_files(project)->len);
	if (text_is(*question, "fingerprint"))
		return question[1] ? changes_since(project, question[1])
				   : fingerprint_take(project);
	cJSON *answers = cJSON_CreateArray();
	bool has_context = question[1] && text_in(*question, STRINGS("resolve", "tsconfig"));

	for (char **operand = question + 1 + has_context; *operand; operand++) {
		g_autofree char *text = answer_for(project, question, *operand);

		json_append_str(answers, text);
	}
	return answers;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;

	if (argc < 2)
		die(EXIT_USAGE,
		    "usage: show-project PATH [files | fingerprint [FILE] | path PATH... | "
		    "is-test PATH... | resolve FROM SPECIFIER... | tsconfig TARGET FILE...]");
	g_autofree char *root = project_find_root(argv[1], &error);
	const Project *project = root ? project_open(root, &error) : nullptr;

	if (!project)
		die(EXIT_UNMEASURED, "%s", error->message);
	g_autoptr(cJSON) json = answer(project, argv + 2);
	g_autofree char *text = json_print(json);

	puts(text);
	return EXIT_DONE;
}
