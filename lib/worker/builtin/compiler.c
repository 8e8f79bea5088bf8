#include "worker/builtin/compiler.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"
#include "project/tsconfig.h"
#include "toolchain/ecma/program.h"
#include "toolchain/launch.h"

enum {
	POLL_MS = 500,
	CPU_LIMIT_MS = 120 * 1000, /* for one answer */
};

/* Its start and its libraries cost more than most modules do, so it serves one after another. */
static struct {
	const Project *project;
	Jail *jail;
	Lines answers;
} kept;

void compiler_close(void)
{
	if (kept.jail)
		lines_clear(&kept.answers);
	g_clear_pointer(&kept.jail, jail_free);
}

static void start(const Project *project)
{
	g_autofree char *shim = path_shipped("lib/shim/types.cjs");
	g_autoptr(GError) error = nullptr;

	compiler_close();
	kept.project = project;
	kept.jail = launch_node(
		project,
		(JailSpec){ .argv = STRINGS(shim, project->compiler_dir), .channel = true },
		&error);
	if (kept.jail)
		kept.answers = lines_open(jail_proc(kept.jail)->channel_fd);
}

static cJSON *receive(void)
{
	long deadline = -1;
	Line line;

	while (!lines_next(&kept.answers, POLL_MS, &line)) {
		long used = jail_cpu_ms(kept.jail);

		proc_drain(jail_proc(kept.jail));
		deadline = deadline < 0 ? used + CPU_LIMIT_MS : deadline;
		if (kept.answers.ended || used > deadline) {
			compiler_close();
			return nullptr;
		}
	}
	return line.text ? json_parse(line.text, line.length, nullptr) : nullptr;
}

cJSON *compiler_ask(cJSON *question)
{
	g_autofree char *text = json_print(question);
	g_autofree char *line = g_strconcat(text, "\n", nullptr);

	cJSON_Delete(question);
	if (!kept.jail || !fd_write(jail_proc(kept.jail)->channel_fd, line, strlen(line)))
		return nullptr;
	g_autoptr(cJSON) answer = receive();

	if (json_str(answer, "failed")) {
		g_debug("the compiler could not answer %s: %s", text, json_str(answer, "failed"));
		return nullptr;
	}
	return g_steal_pointer(&answer);
}

cJSON *compiler_open(const Project *project, const char *file, const char *test_path)
{
	if (!project->compiler_dir)
		return nullptr;
	g_autoptr(GError) error = nullptr;
	const Tsconfig *config = tsconfig_governing(project, test_path, file, &error);
	g_autofree char *config_path =
		config ? path_relative(config->path, project->root) : nullptr;
	g_autoptr(GPtrArray) ambient = program_ambient_files(project, config);
	cJSON *question = cJSON_CreateObject();
	cJSON *list = cJSON_AddArrayToObject(question, "ambient");

	array_each (char, path, ambient)
		json_append_str(list, path);
	if (!kept.jail || kept.project != project)
		start(project);
	json_set_str(question, "open", file);
	json_set_str(question, "test", test_path);
	json_set_str(question, "config", config_path);
	return compiler_ask(question);
}
