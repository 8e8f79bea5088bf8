#include "report/report.h"
#include "report/show.h"

#include <unistd.h>

typedef struct {
	int tasks, refused, tokens;
} Totals;

static void show_task(const cJSON *record, Totals *totals)
{
	g_autofree char *subject = shown_in(record, field(record, "id"));
	g_autofree char *test = shown_in(record, field(record, "task.test_path"));
	int tokens = json_int(record, "prompt.estimated_tokens", 0);

	if (record_is_stopped(record)) {
		totals->refused++;
		show("%s  (%s)  %s", subject, field(record, "stopped.reason"),
		     field(record, "stopped.message"));
		return;
	}
	totals->tasks++;
	totals->tokens += tokens;
	show("%s -> %s", subject, test);
	if (json_str(record, "prompt.text")) {
		show("  prompt, about %d tokens:", tokens);
		show_block("    ", json_str(record, "prompt.text"));
		show_gap();
	}
}

int report_dry_run(const ReportOptions *options)
{
	g_auto(Lines) input = lines_open(STDIN_FILENO);
	Totals totals = {};
	Line line;

	while (lines_next(&input, -1, &line)) {
		g_autoptr(GError) error = nullptr;
		g_autoptr(cJSON) record = record_parse(&input, &line, &error);

		if (error) {
			complain("%s", error->message);
			return EXIT_USAGE;
		}
		if (record && options->json)
			record_write(record);
		else if (record)
			show_task(record, &totals);
	}
	if (options->json)
		return EXIT_DONE;
	show_gap();
	show("%d task%s, %d left out. No worker was asked.", totals.tasks, plural(totals.tasks),
	     totals.refused);
	if (totals.tokens)
		show("Their prompts come to about %d tokens.", totals.tokens);
	return EXIT_DONE;
}
