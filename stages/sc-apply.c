#include "base/options.h"
#include "base/text.h"
#include "driver/apply.h"
#include "driver/run.h"
#include "report/show.h"

static gboolean json;

static const GOptionEntry entries[] = {
	{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object per file", nullptr },
	G_OPTION_ENTRY_NULL,
};

static void tell(const Deliverable *file, Applied applied, const GError *error)
{
	static const char *const words[] = { "written", "present", "refused" };
	g_autofree char *path = shown_path(file->proof->root, file->path);
	g_autoptr(cJSON) line = cJSON_CreateObject();

	json_set_str(line, "root", file->proof->root);
	json_set_str(line, "path", file->path);
	json_set_str(line, "result", words[applied]);
	json_set_str(line, "message", error ? error->message : nullptr);
	if (json)
		record_write(line);
	else if (error)
		complain("did not write %s: %s", path, error->message);
	else
		show("%s %s", applied == APPLY_WRITTEN ? "Wrote" : "Already there:", path);
}

static int apply_run(const Ledger *ledger)
{
	g_autoptr(GPtrArray) files = next_deliverables(ledger);
	g_autoptr(cJSON) sources = run_read(ledger->run, "sources.json");
	int status = EXIT_DONE;

	array_each (Deliverable, file, files) {
		g_autoptr(GError) error = nullptr;
		Applied applied = apply_file(file, sources, &error);

		tell(file, applied, error);
		if (error && status != EXIT_UNMEASURED)
			status = error_exit_status(error) == EXIT_USAGE ? EXIT_REJECTED
									: EXIT_UNMEASURED;
	}
	if (files->len == 0 && !json)
		show("Nothing to write.");
	if (!next_is_done(ledger))
		complain("the run is unfinished, so there may be more; 'sidecrew resume' goes on");
	return status;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;

	options_parse(&argc, &argv, "[RUN]", "Write the tests of a run into the project.", entries,
		      nullptr);
	if (argc > 2)
		die(EXIT_USAGE, "unexpected argument '%s'; name at most one run", argv[2]);
	g_autofree char *run = run_find(argc > 1 ? argv[1] : nullptr, "test", &error);
	g_autoptr(Ledger) ledger = run ? ledger_open(run, &error) : nullptr;

	if (!ledger)
		die(error_exit_status(error), "%s", error->message);
	if (run_is_verify(run))
		die(EXIT_USAGE, "that run only gated tests; name a run of 'sidecrew test'");
	return apply_run(ledger);
}
