/* The commands that look at a run afterwards. */
#include "base/text.h"
#include "driver/run.h"
#include "driver/tally.h"
#include "report/parts.h"
#include "report/report.h"
#include "report/show.h"

enum {
	MESSAGE_CHARS = 200
};

int report_tasks(const Ledger *ledger, const ReportOptions *options)
{
	int shown = 0;

	if (!options->json)
		show_changes(ledger->run);
	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (options->skipped && !(last && last->outcome == OUTCOME_SKIPPED))
			continue;
		g_autoptr(cJSON) record = entry_load(last ? last : task);
		g_autofree char *subject = shown_path(task->root, task->id);

		shown++;
		show_gap();
		if (options->json)
			record_write(record);
		else if (last)
			show_verdict(record, G_MAXINT);
		else
			show("PENDING  %s", subject);
	}
	if (!shown && !options->json)
		show(options->skipped ? "Nothing was skipped." : "The run has no tasks.");
	return EXIT_DONE;
}

static void write_file_record(const Deliverable *file, const char *text)
{
	g_autoptr(cJSON) line = cJSON_CreateObject();
	Catch sum = catch_of_file(file);

	json_set_str(line, "root", file->proof->root);
	json_set_str(line, "path", file->path);
	cJSON *ids = json_set(line, "ids", cJSON_CreateArray());

	array_each (Entry, part, file->parts)
		json_append_str(ids, part->id);
	json_set_number(line, "caught", sum.caught);
	json_set_number(line, "mutants", sum.valid);
	if (sum.compared)
		json_set_number(line, "new", sum.fresh);
	json_set_str(line, "text", text);
	record_write(line);
}

int report_review(const Ledger *ledger, const ReportOptions *options)
{
	g_autoptr(GPtrArray) files = next_deliverables(ledger);

	array_each (Deliverable, file, files) {
		g_autoptr(cJSON) proof = entry_load(file->proof);

		if (options->json) {
			write_file_record(file, record_test_text(proof));
			continue;
		}
		show_file_line(file, 0);
		array_each (Entry, part, file->parts)
			if (text_is(part->route, "review"))
				show("Read closely: the tests of %s miss many mutants", part->id);
		show_gap();
		show_block("    ", record_test_text(proof));
		show_gap();
	}
	if (options->json)
		return EXIT_DONE;
	show_possible_bugs(ledger);
	if (!next_is_done(ledger))
		show("The run is unfinished: sidecrew resume");
	if (files->len == 0)
		show("The run has no tests to deliver. Why: sidecrew report");
	else if (!run_is_verify(ledger->run))
		show("Write them: sidecrew apply");
	return EXIT_DONE;
}

int report_escalated(const Ledger *ledger, const ReportOptions *options)
{
	int shown = 0;

	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (!last || !text_is(last->route, "escalate"))
			continue;
		g_autoptr(cJSON) record = entry_load(last);
		g_autofree char *subject = shown_path(task->root, task->id);
		g_autofree char *message =
			text_one_line(field(record, "verdict.message"), MESSAGE_CHARS);

		shown++;
		if (options->json)
			record_write(record);
		else
			show("%s  %s (%s)  %s", subject, outcome_word(last->outcome),
			     field(record, "verdict.reason"), message);
	}
	if (!shown && !options->json)
		show("Nothing was escalated.");
	return EXIT_DONE;
}

static cJSON *tally_of(const char *run)
{
	g_autoptr(GError) error = nullptr;
	cJSON *kept = run_read(run, "tally.json");

	if (kept)
		return kept;
	g_autoptr(Ledger) ledger = ledger_open(run, &error);

	if (!ledger)
		die(error_exit_status(error), "%s", error->message);
	return tally_take(ledger);
}

static void show_status(const cJSON *status)
{
	const char *state = field(status, "state");
	int tasks = json_int(status, "tasks", 0);

	show("Run %s (%s): %s", field(status, "run"), field(status, "command"), state);
	if (text_is(json_str(status, "command"), "verify")) {
		show_test_tally(status);
	} else {
		show("%d function%s", tasks, plural(tasks));
		show_function_tally(status, nullptr);
	}
	if (text_is(state, "running"))
		show("Stop it: sidecrew cancel");
	else if (text_is(state, "stopped"))
		show("Go on: sidecrew resume");
	else if (json_int(status, "files", 0))
		show("Read the tests: sidecrew review    Write them: sidecrew apply");
}

int report_status(const char *run, const ReportOptions *options)
{
	bool running = run_is_driven(run);
	g_autoptr(cJSON) about = run_read(run, "run.json");
	g_autoptr(cJSON) status = tally_of(run);
	g_autofree char *name = g_path_get_basename(run);
	const char *at_rest = json_true(status, "done") ? "finished" : "stopped";

	json_set_str(status, "run", name);
	json_set_str(status, "path", run);
	json_set_str(status, "command", json_str(about, "command"));
	json_set_str(status, "started", json_str(about, "started"));
	json_set_str(status, "state", running ? "running" : at_rest);
	if (options->json)
		record_write(status);
	else
		show_status(status);
	return EXIT_DONE;
}
