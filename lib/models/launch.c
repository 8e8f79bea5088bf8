#include "models/launch.h"

#include "base/error.h"
#include "base/proc.h"
#include "base/text.h"
#include "models/catalog.h"

#include <stdio.h>
#include <unistd.h>

#define LLAMA_SERVER "llama-server"
#define MLX_SERVER "mlx_lm.server"
#define CONVERTER "convert_hf_to_gguf.py"

enum {
	CONVERT_TIMEOUT_S = 3600,
	MAX_QUOTED_CHARS = 300,
};

static bool is_installed(const char *program)
{
	g_autofree char *path = g_find_program_in_path(program);

	return path != nullptr;
}

/* Of several shards, llama-server is given the first. */
static char *first_gguf(const cJSON *entry)
{
	const cJSON *first = nullptr;

	json_each (file, json_get(entry, "files"))
		if (g_str_has_suffix(json_str(file, "path"), ".gguf") &&
		    (!first || strcmp(json_str(file, "path"), json_str(first, "path")) < 0))
			first = file;
	return first ? catalog_path(entry, first) : nullptr;
}

static bool convert(const cJSON *entry, const char *gguf, GError **error)
{
	g_autofree char *source = catalog_path(entry, nullptr), *folder = g_path_get_dirname(gguf);
	g_autofree char *partial = g_strdup_printf("%s.%ld", gguf, (long)getpid());

	if (!is_installed(CONVERTER))
		return fail(error, REASON_NO_TOOLCHAIN,
			    "%s is not in GGUF; put llama.cpp's " CONVERTER
			    " on PATH or, on a Mac, "
			    "install mlx-lm",
			    json_str(entry, "name"));
	fputs("Converting it to GGUF\n", stderr);
	g_mkdir_with_parents(folder, 0777);
	g_autoptr(Proc) converter =
		proc_start(&(ProcSpec){ .argv = STRINGS(CONVERTER, source, "--outtype", "q8_0",
							"--outfile", partial) },
			   error);

	if (!converter)
		return false;
	proc_wait(converter, CONVERT_TIMEOUT_S);
	if (converter->end == PROC_EXITED && converter->status == 0 && rename(partial, gguf) == 0)
		return true;
	g_autofree char *complaint = text_last_line(converter->output->str, MAX_QUOTED_CHARS);

	unlink(partial);
	return fail(error, REASON_NO_TOOLCHAIN,
		    CONVERTER " failed (%s); install what it needs, or serve a GGUF model",
		    complaint);
}

static char *converted_gguf(const cJSON *entry, GError **error)
{
	g_autofree char *path =
		g_strdup_printf("%s/sidecrew/converted/%s.gguf", g_get_user_cache_dir(),
				json_str(entry, "revision"));

	return g_file_test(path, G_FILE_TEST_EXISTS) || convert(entry, path, error)
		       ? g_steal_pointer(&path)
		       : nullptr;
}

static void add_number(GStrvBuilder *command, const char *flag, int number)
{
	g_autofree char *text = g_strdup_printf("%d", number);

	g_strv_builder_add_many(command, flag, text, nullptr);
}

static bool add_llama_server(GStrvBuilder *command, const cJSON *entry,
			     const LaunchOptions *options, GError **error)
{
	if (!is_installed(LLAMA_SERVER))
		return fail(error, REASON_NO_TOOLCHAIN,
			    LLAMA_SERVER " is not on PATH; install the package 'llama.cpp' from "
					 "Homebrew or conda-forge");
	g_autofree char *gguf = first_gguf(entry);

	if (!gguf && !(gguf = converted_gguf(entry, error)))
		return false;
	g_strv_builder_add_many(command, LLAMA_SERVER, "--model", gguf, "--alias",
				json_str(entry, "name"), "--parallel", "1", nullptr);
	add_number(command, "--ctx-size", options->context);
	if (options->threads > 0)
		add_number(command, "--threads", options->threads);
	return true;
}

GStrv launch_command(const cJSON *entry, const LaunchOptions *options, GError **error)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	g_autofree char *gguf = first_gguf(entry), *folder = catalog_path(entry, nullptr);

	if (!gguf && is_installed(MLX_SERVER))
		g_strv_builder_add_many(command, MLX_SERVER, "--model", folder, nullptr);
	else if (!add_llama_server(command, entry, options, error))
		return nullptr;
	g_strv_builder_add_many(command, "--host", "127.0.0.1", nullptr);
	add_number(command, "--port", options->port);
	return g_strv_builder_end(command);
}

/* These are variables, not flags, since a release that does not know a flag refuses to start. */
GStrv launch_environment(void)
{
	GStrv env = g_environ_unsetenv(g_get_environ(), "LLAMA_API_KEY");

	/* Mapped weights would count as free memory, and be evicted when lanes take it. */
	env = g_environ_setenv(env, "LLAMA_ARG_MMAP", "0", FALSE);
	/* It would keep up to 8 GB of old prompts, which we never reuse. */
	return g_environ_setenv(env, "LLAMA_ARG_CACHE_RAM", "0", FALSE);
}
