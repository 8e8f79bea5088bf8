/* Runs a command in a jail over the current folder, for t/jail.t, and reports on it. */
#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/options.h"
#include "base/text.h"
#include "jail/jail.h"

#include <stdio.h>

enum {
	EXIT_TIMED_OUT = 124,
	CHANNEL_WAIT_MS = 20000,
};

static char *dir, *shared_dir, *message;
static GStrv read_only, laid;
static int timeout_s = 20, times = 1;
static gboolean report;

static const GOptionEntry options[] = {
	{ "dir", 0, 0, G_OPTION_ARG_FILENAME, (void *)&dir, "Start in this subfolder", "DIR" },
	{ "read-only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&read_only, "Show it", "PATH" },
	{ "lay", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&laid, "Lay a file", "PATH=TEXT" },
	{ "shared", 0, 0, G_OPTION_ARG_FILENAME, (void *)&shared_dir, "Share its FIFOs", "DIR" },
	{ "send", 0, 0, G_OPTION_ARG_FILENAME, (void *)&message,
	  "Send a line on the channel, and print the answer", "TEXT" },
	{ "timeout", 0, 0, G_OPTION_ARG_INT, &timeout_s, "Give up after this long", "SECONDS" },
	{ "times", 0, 0, G_OPTION_ARG_INT, &times, "Use this many jails in turn", "N" },
	{ "report", 0, 0, G_OPTION_ARG_NONE, &report, "Describe each jail on stderr", nullptr },
	G_OPTION_ENTRY_NULL
};

static void converse(const Proc *proc)
{
	g_autofree char *line = g_strconcat(message, "\n", nullptr);
	g_auto(Lines) answers = lines_open(proc->channel_fd);
	Line answer;

	if (fd_write(proc->channel_fd, line, strlen(line)) &&
	    lines_next(&answers, CHANNEL_WAIT_MS, &answer))
		printf("answer: %s\n", answer.text);
}

static void describe(Jail *jail, const JailKind *kind)
{
	g_autoptr(GPtrArray) written = jail_written(jail);

	fprintf(stderr, "kind: %s %s\ncpu_ms: %ld\n", kind->view, kind->confinement,
		jail_cpu_ms(jail));
	array_each (char, path, written)
		fprintf(stderr, "written: %s\n", path);
}

static int run(const JailSpec *spec)
{
	g_autoptr(GError) error = nullptr;
	JailKind kind;
	g_autoptr(Jail) jail =
		jail_choose(spec->workspace, &kind, &error) ? jail_start(spec, &error) : nullptr;

	if (!jail) {
		complain("%s: %s", reason_word(error_reason(error)), error->message);
		return EXIT_UNMEASURED;
	}
	Proc *proc = jail_proc(jail);

	if (message)
		converse(proc);
	proc_wait(proc, timeout_s);
	fwrite(proc->output->str, 1, proc->output->len, stdout);
	if (!jail_check_bounds(jail, &error))
		complain("%s: %s", reason_word(error_reason(error)), error->message);
	if (report)
		describe(jail, &kind);
	return proc->end == PROC_TIMED_OUT ? EXIT_TIMED_OUT : proc->status;
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, "SCRIPT", "Run a bash script in a jail.", options, jail_options,
		      nullptr);
	if (argc != 2)
		die(EXIT_USAGE, "give one script");
	g_autofree char *here = g_get_current_dir();
	g_autofree char *start = g_canonicalize_filename(dir ? dir : ".", here);
	g_autoptr(GPtrArray) files = text_files_new();
	int status = 0;

	for (GStrv file = laid; file && *file; file++) {
		g_auto(GStrv) parts = g_strsplit(*file, "=", 2);

		text_files_put(files, parts[0], parts[1] ? parts[1] : "");
	}
	while (times-- > 0 && status == 0)
		status = run(&(JailSpec){ .workspace = here,
					  .dir = start,
					  .argv = STRINGS("/bin/bash", "-c", argv[1]),
					  .read_only = (const char *const *)read_only,
					  .files = files,
					  .shared_dir = shared_dir,
					  .channel = message != nullptr });
	return status;
}
