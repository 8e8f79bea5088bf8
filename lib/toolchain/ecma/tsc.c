#include "toolchain/ecma/tsc.h"

#include "base/error.h"
#include "base/text.h"
#include "project/package.h"
#include "toolchain/ecma/program.h"
#include "toolchain/launch.h"

#include <signal.h>
#include <sys/utsname.h>

enum {
	TIMEOUT_S = 900,
	FIRST_NATIVE_MAJOR = 7,
	SHOWN_CHARS = 400,
	NODE_FLAGS = 4, /* how many lead the arguments in start() */
};

static void diagnostic_free(void *data)
{
	Diagnostic *diagnostic = data;

	g_free(diagnostic->file);
	g_free(diagnostic->code);
	g_free(diagnostic->message);
	g_free(diagnostic);
}

GPtrArray *diagnostics_new(void)
{
	return g_ptr_array_new_with_free_func(diagnostic_free);
}

Diagnostic *diagnostic_copy(const Diagnostic *diagnostic)
{
	Diagnostic *copy = g_memdup2(diagnostic, sizeof *diagnostic);

	copy->file = g_strdup(diagnostic->file);
	copy->code = g_strdup(diagnostic->code);
	copy->message = g_strdup(diagnostic->message);
	return copy;
}

char *diagnostic_show(const Diagnostic *diagnostic)
{
	g_autofree char *text =
		diagnostic->file
			? g_strdup_printf("%s:%d: %s %s", diagnostic->file, diagnostic->line,
					  diagnostic->code, diagnostic->message)
			: g_strdup_printf("%s %s", diagnostic->code, diagnostic->message);

	return text_one_line(text, SHOWN_CHARS);
}

void tsc_output_free(TscOutput *output)
{
	if (!output)
		return;
	g_ptr_array_unref(output->errors);
	g_ptr_array_unref(output->listed);
	g_string_free(output->other, TRUE);
	g_free(output);
}

static int fetch_number(const GMatchInfo *match, int group)
{
	g_autofree char *digits = g_match_info_fetch(match, group);

	return (int)g_ascii_strtoll(digits, nullptr, 10);
}

static Diagnostic *parse_diagnostic(const char *line)
{
	static GRegex *form;
	g_autoptr(GMatchInfo) match = nullptr;

	if (!form)
		form = g_regex_new("^(?:(.*?)\\((\\d+),(\\d+)\\): )??error (TS\\d+): (.*)",
				   G_REGEX_RAW | G_REGEX_DOTALL, 0, nullptr);
	if (!g_regex_match(form, line, 0, &match))
		return nullptr;
	Diagnostic *diagnostic = g_new(Diagnostic, 1);

	*diagnostic = (Diagnostic){ .line = fetch_number(match, 2),
				    .column = fetch_number(match, 3),
				    .code = g_match_info_fetch(match, 4),
				    .message = g_match_info_fetch(match, 5) };
	if (diagnostic->line)
		diagnostic->file = g_match_info_fetch(match, 1);
	diagnostic->unused_name =
		text_in(diagnostic->code, STRINGS("TS6133", "TS6138", "TS6192", "TS6196", "TS6198",
						  "TS6199", "TS6205", "TS7028"));
	return diagnostic;
}

/* An indented line goes on with the error above it. */
static TscOutput *parse_output(char *text)
{
	TscOutput *output = g_new(TscOutput, 1);
	Diagnostic *last = nullptr;
	char *rest = nullptr;

	*output = (TscOutput){ .errors = diagnostics_new(),
			       .listed = g_ptr_array_new_with_free_func(g_free),
			       .other = g_string_new(nullptr) };
	for (char *line = strtok_r(text, "\r\n", &rest); line;
	     line = strtok_r(nullptr, "\r\n", &rest))
		if (last && *line == ' ') {
			g_autofree char *start = last->message;

			last->message = g_strconcat(start, " ", g_strchug(line), nullptr);
		} else if ((last = parse_diagnostic(line))) {
			g_ptr_array_add(output->errors, last);
		} else if (*line == '/') {
			g_ptr_array_add(output->listed, g_strdup(line));
		} else {
			g_string_append_printf(output->other, "%s\n", line);
		}
	return output;
}

/* From version 7, bin/tsc only starts this program, and a start of Node costs more than its work.
 */
static char *find_native(const Project *project)
{
	struct utsname machine;

	if (program_compiler_major(project) < FIRST_NATIVE_MAJOR || uname(&machine) < 0)
		return nullptr;
	g_autofree char *system = g_ascii_strdown(machine.sysname, -1);
	g_autofree char *name =
		g_strdup_printf("@typescript/typescript-%s-%s", system,
				text_is(machine.machine, "x86_64")    ? "x64"
				: text_is(machine.machine, "aarch64") ? "arm64"
								      : machine.machine);
	g_autofree char *package = package_find(project->compiler_dir, name);

	return package && folder_has(package, STRINGS("lib/tsc"))
		       ? g_build_filename(package, "lib", "tsc", nullptr)
		       : nullptr;
}

static Jail *start(const Project *project, const char *config, const GPtrArray *files,
		   GError **error)
{
	g_autofree char *native = find_native(project);
	g_autofree char *script = g_build_filename(project->compiler_dir, "bin", "tsc", nullptr);
	g_autofree char *no_option = g_strconcat("./", config, nullptr);
	/*
	 * tsc keeps nearly all that it allocates, so early collections are wasted. And it ends
	 * before the optimiser's inlining has paid for itself.
	 */
	const char *const *argv = STRINGS("--min-semi-space-size=64", "--max-semi-space-size=64",
					  "--initial-old-space-size=512", "--no-turbo-inlining",
					  native ? native : script, "--project", no_option,
					  "--pretty", "false", "--listFiles");
	JailSpec spec = {
		.argv = native ? argv + NODE_FLAGS : argv,
		.env = STRINGS("NODE_OPTIONS="), /* the test script's loaders are not for tsc */
		.files = files,
	};

	return native ? launch_program(project, spec, error) : launch_node(project, spec, error);
}

static bool check_ending(const Proc *tsc, GError **error)
{
	bool killed = tsc->status == (tsc->end == PROC_SIGNALLED ? 0 : 128) + SIGKILL;
	bool crashed = tsc->end == PROC_SIGNALLED || !strstr(tsc->output->str, "error TS");

	if (tsc->end == PROC_TIMED_OUT)
		return fail(error, REASON_COMPILER_FAILED,
			    "tsc did not finish in %d s; check that it ends when run by hand",
			    TIMEOUT_S);
	if (killed || (crashed && strstr(tsc->output->str, "out of memory")))
		return fail(error, REASON_OUT_OF_MEMORY,
			    "tsc ran out of memory; give it more with "
			    "NODE_OPTIONS=--max-old-space-size=8192");
	if (tsc->output_cut)
		return fail(
			error, REASON_COMPILER_FAILED,
			"tsc printed more than %d MiB of errors; run it by hand and mend the first",
			PROC_MAX_OUTPUT >> 20);
	return true;
}

TscOutput *tsc_run(const Project *project, const char *config, const GPtrArray *files,
		   GError **error)
{
	g_autoptr(Jail) jail = start(project, config, files, error);

	if (!jail)
		return nullptr;
	Proc *tsc = jail_proc(jail);

	proc_wait(tsc, TIMEOUT_S);
	if (!jail_check_bounds(jail, error) || !check_ending(tsc, error))
		return nullptr;
	TscOutput *output = parse_output(tsc->output->str);

	output->status = tsc->status;
	return output;
}
