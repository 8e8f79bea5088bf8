#include "base/options.h"
#include "base/text.h"
#include "driver/run.h"
#include "report/report.h"

static gboolean json, skipped, writing;
static int seconds;

static const GOptionEntry entries[] = {
	{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print NDJSON and nothing else", nullptr },
	{ "skipped", 0, 0, G_OPTION_ARG_NONE, &skipped, "With tasks: only the skipped ones",
	  nullptr },
	{ "writing", 0, 0, G_OPTION_ARG_NONE, &writing, "With summary: sc-apply follows", nullptr },
	{ "seconds", 0, 0, G_OPTION_ARG_INT, &seconds, "With summary: the time taken", "N" },
	G_OPTION_ENTRY_NULL,
};

typedef int View(const Ledger *ledger, const ReportOptions *options);

static View *view_named(const char *name)
{
	if (text_is(name, "summary"))
		return report_summary;
	if (text_is(name, "tasks"))
		return report_tasks;
	if (text_is(name, "review"))
		return report_review;
	if (text_is(name, "escalated"))
		return report_escalated;
	die(EXIT_USAGE, "there is no view '%s'; see 'sc-report --help'", name);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;

	options_parse(&argc, &argv, "{summary|tasks|review|escalated|status|dry-run} [RUN]",
		      "Show a run.", entries, nullptr);
	if (argc < 2 || argc > 3)
		die(EXIT_USAGE, "expected a view and at most one run; see 'sc-report --help'");
	ReportOptions options = { json, skipped, writing, seconds };

	if (text_is(argv[1], "dry-run"))
		return report_dry_run(&options);
	View *view = text_is(argv[1], "status") ? nullptr : view_named(argv[1]);
	g_autofree char *run = run_find(argc > 2 ? argv[2] : nullptr,
					view == report_review ? "test" : nullptr, &error);

	if (run && !view)
		return report_status(run, &options);
	g_autoptr(Ledger) ledger = run ? ledger_open(run, &error) : nullptr;

	if (!ledger)
		die(error_exit_status(error), "%s", error->message);
	return view(ledger, &options);
}
