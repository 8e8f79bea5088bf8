/* What a run ends with: what needs attention, then a tally, then what to do next. */
#include "base/text.h"
#include "driver/run.h"
#include "driver/tally.h"
#include "report/parts.h"
#include "report/report.h"
#include "report/show.h"

enum {
	MOST_MISSED = 5
};

/* The result that stopped the run, or nullptr. The caller owns it. */
static cJSON *find_fault(const Ledger *ledger)
{
	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (last && reason_stops_run(last->reason))
			return entry_load(last);
	}
	return nullptr;
}

/* A fault that stopped the run is the verdict of every task that it kept from running. */
static void write_final_records(const Ledger *ledger)
{
	g_autoptr(cJSON) fault = find_fault(ledger);

	array_each (Entry, task, ledger->tasks) {
		g_autoptr(cJSON) record = last_record(ledger, task);

		if (!record && fault) {
			record = entry_load(task);
			for (const char *const *key = STRINGS("stopped", "verdict", "route"); *key;
			     key++)
				if (json_get(fault, *key))
					json_set(record, *key,
						 cJSON_Duplicate(json_get(fault, *key), true));
		}
		if (record)
			record_write(record);
	}
}

/* "4.1" of "4.1.7", after its name. */
static void append_tool(GString *line, const char *name, const char *version)
{
	size_t length = strcspn(version, ".");

	if (version[length])
		length += 1 + strcspn(version + length + 1, ".");
	g_string_append_printf(line, "%s%s%s%.*s", line->len ? ", " : "", name, length ? " " : "",
			       (int)length, version);
}

static void show_tools(const Ledger *ledger)
{
	g_autoptr(cJSON) first = entry_load(ledger->tasks->pdata[0]);
	g_autoptr(GString) line = g_string_new(nullptr);

	append_tool(line, field(first, "project.runner"), field(first, "project.runner_version"));
	if (json_str(first, "project.compiler_version"))
		append_tool(line, "TypeScript", field(first, "project.compiler_version"));
	array_each (Entry, task, ledger->tasks) {
		g_autoptr(cJSON) record = last_record(ledger, task);

		if (json_str(record, "candidate.worker.name")) {
			g_string_append_printf(line, ", worker %s",
					       field(record, "candidate.worker.name"));
			break;
		}
	}
	show("%s", line->str);
	show_gap();
}

static void show_files(const Ledger *ledger)
{
	g_autoptr(GPtrArray) files = next_deliverables(ledger);
	int width = 0;

	array_each (Deliverable, file, files) {
		g_autofree char *path = shown_path(file->proof->root, file->path);

		width = MAX(width, (int)g_utf8_strlen(path, -1));
	}
	array_each (Deliverable, file, files)
		show_file_line(file, width);
	show_gap();
}

static void summarise_test(const Ledger *ledger, const cJSON *tally, const ReportOptions *options)
{
	int tasks = json_int(tally, "tasks", 0), weak = json_int(tally, "review", 0);

	if (tasks == 0) {
		show("Nothing to do: found no function to test.");
		return;
	}
	show_tools(ledger);
	show_changes(ledger->run);
	show_possible_bugs(ledger);
	show_files(ledger);
	show("%d function%s in %d s", tasks, plural(tasks), options->seconds);
	show_function_tally(tally, ledger);
	show_gap();
	if (weak)
		show("The tests of %d function%s miss many mutants: sidecrew report", weak,
		     plural(weak));
	if (json_int(tally, "files", 0) == 0) {
		show("No new tests.");
		return;
	}
	show("These tests record today's behaviour.%s",
	     options->writing ? "" : " Nothing was written.");
	if (!options->writing)
		show("Read them: sidecrew review    Write them: sidecrew apply");
}

static void summarise_verify(const Ledger *ledger, const cJSON *tally)
{
	show_changes(ledger->run);
	array_each (Entry, task, ledger->tasks) {
		g_autoptr(cJSON) record = last_record(ledger, task);

		show_gap();
		show_verdict(record, MOST_MISSED);
	}
	if (ledger->tasks->len == 0) {
		show("Nothing to do: no test was added or changed.");
	} else if (ledger->tasks->len > 1) {
		show_gap();
		show_test_tally(tally);
	}
}

int report_summary(const Ledger *ledger, const ReportOptions *options)
{
	g_autoptr(cJSON) tally = tally_take(ledger);
	g_autoptr(cJSON) changes = run_read(ledger->run, "changes.json");
	bool is_verify = run_is_verify(ledger->run);

	if (options->json && changes)
		complain("the project changed during the run; 'sidecrew report' lists the files");
	if (options->json)
		write_final_records(ledger);
	else if (is_verify && json_true(tally, "done"))
		summarise_verify(ledger, tally);
	else if (json_true(tally, "done"))
		summarise_test(ledger, tally, options);
	return tally_exit_status(tally, is_verify);
}
