#include "report/parts.h"

#include "base/text.h"
#include "driver/run.h"
#include "report/show.h"
#include "verdict/score.h"

enum {
	CODE_CHARS = 60,
	MESSAGE_CHARS = 300,
	MOST_CHANGES = 5,
	MOST_CAUSES = 3,
};

static bool is_missed(const cJSON *mutant)
{
	return text_in(json_str(mutant, "status"), STRINGS("missed", "no_coverage"));
}

static Catch catch_of_record(const cJSON *record)
{
	const cJSON *mutation = json_get(record, "mutation");
	int caught = json_int(mutation, "killed", 0) + json_int(mutation, "crashed", 0) +
		     json_int(mutation, "timeout", 0);
	int missed = json_int(mutation, "missed", 0) + json_int(mutation, "no_coverage", 0);

	return (Catch){ .caught = caught, .valid = caught + missed };
}

Catch catch_of_file(const Deliverable *file)
{
	g_autoptr(cJSON) proof = entry_load(file->proof);
	Catch sum = catch_of_record(proof);
	/* A function may have had a task for each of several shapes. */
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	array_each (Entry, part, file->parts) {
		g_autoptr(cJSON) record = entry_load(part);
		g_autoptr(cJSON) fresh = score_new_catches(record);

		json_each (id, fresh)
			sum.fresh += g_hash_table_add(
				seen, g_strdup_printf("%d %s", id->valueint,
						      json_str(record, "task.function")));
		sum.compared |= json_get(record, "existing.caught") != nullptr;
	}
	return sum;
}

cJSON *last_record(const Ledger *ledger, const Entry *task)
{
	const Entry *last = ledger_last(ledger, task);

	return last ? entry_load(last) : nullptr;
}

static void show_missed(const cJSON *record, int most)
{
	int count = 0;

	json_each (mutant, json_get(record, "mutation.mutants")) {
		if (!is_missed(mutant) || count++ >= most)
			continue;
		g_autofree char *path = shown_in(record, field(mutant, "file"));
		g_autofree char *original = text_one_line(field(mutant, "original"), CODE_CHARS);
		g_autofree char *replacement =
			text_one_line(field(mutant, "replacement"), CODE_CHARS);

		if (count == 1)
			show("Not noticed:");
		show("  %s:%d  %s  ->  %s", path, json_int(mutant, "line", 0), original,
		     *replacement ? replacement : "(nothing)");
	}
	if (count > most)
		show("  %d more: sidecrew report", count - most);
}

static void show_idle_tests(const cJSON *record, int most)
{
	int count = 0;

	json_each (name, json_get(record, "mutation.idle_tests")) {
		if (count++ == 0)
			show("Cases that killed no mutant:");
		if (count <= most && cJSON_IsString(name))
			show("  %s", name->valuestring);
	}
	if (count > most)
		show("  %d more: sidecrew report", count - most);
}

/* " -> a, b" for a given test: the targets that it was seen to call, or else the one planned. */
static char *given_targets(const cJSON *record)
{
	GString *names = g_string_new(nullptr);

	if (!json_true(record, "task.given"))
		return g_string_free(names, FALSE);
	json_each (target, json_get(record, "mutation.targets"))
		if (json_int(target, "calls", 0) > 0)
			g_string_append_printf(names, "%s%s", names->len ? ", " : " -> ",
					       field(target, "function"));
	if (!names->len && json_str(record, "task.function") && !json_get(record, "task.targets"))
		g_string_append_printf(names, " -> %s", field(record, "task.function"));
	return g_string_free(names, FALSE);
}

void show_verdict(const cJSON *record, int most)
{
	g_autofree char *outcome = g_ascii_strup(field(record, "verdict.outcome"), -1);
	g_autofree char *subject = shown_in(record, field(record, "id"));
	g_autofree char *targets = given_targets(record);
	const char *reason = json_str(record, "verdict.reason");
	Catch sum = catch_of_record(record);

	if (reason) {
		show("%s  %s%s  (%s)", outcome, subject, targets, reason);
		show_block("", json_str(record, "verdict.message"));
	} else {
		show("%s  %s%s  (catches %d of %d mutant%s%s)", outcome, subject, targets,
		     sum.caught, sum.valid, plural(sum.valid),
		     text_is(json_str(record, "route.to"), "review") ? ": weak, read it closely"
								     : "");
	}
	/* A rejection's message has a few of the missed mutants already. */
	if (!reason || most == G_MAXINT) {
		show_missed(record, most);
		show_idle_tests(record, most);
	}
}

void show_file_line(const Deliverable *file, int width)
{
	g_autoptr(cJSON) proof = entry_load(file->proof);
	g_autofree char *path = shown_path(file->proof->root, file->path);
	int tests = json_int(proof, "run.ran", 0);
	Catch sum = catch_of_file(file);
	g_autofree char *fresh =
		sum.compared ? g_strdup_printf(", %d new", sum.fresh) : g_strdup("");

	show("%s%*s  %d test%s  catch%s %d of %d mutant%s%s", path,
	     MAX(0, width - (int)g_utf8_strlen(path, -1)), "", tests, plural(tests),
	     tests == 1 ? "es" : "", sum.caught, sum.valid, plural(sum.valid), fresh);
}

void show_possible_bugs(const Ledger *ledger)
{
	bool any = false;

	array_each (Entry, task, ledger->tasks) {
		g_autoptr(cJSON) record = last_record(ledger, task);

		json_each (bug, json_get(record, "possible_bugs")) {
			g_autofree char *path = shown_in(record, field(bug, "file"));
			g_autofree char *call = text_one_line(field(bug, "call"), MESSAGE_CHARS);
			g_autofree char *does = text_one_line(field(bug, "does"), MESSAGE_CHARS);

			if (!any)
				show("Possible bugs (not written as tests):");
			any = true;
			show("  %s:%d  %s %s", path, json_int(bug, "line", 0), call, does);
		}
	}
	show_gap();
}

void show_changes(const char *run)
{
	g_autoptr(cJSON) changes = run_read(run, "changes.json");
	int count = 0;

	json_each (change, changes) {
		g_autofree char *path = shown_path("/", cJSON_GetStringValue(change));

		if (count++ == 0)
			show("Changed in the project during the run:");
		if (count <= MOST_CHANGES)
			show("  %s", path);
	}
	if (count > MOST_CHANGES)
		show("  and %d more", count - MOST_CHANGES);
	show_gap();
}

static void show_count(int count, const char *one, const char *many)
{
	if (count)
		show("%4d %s", count, count == 1 || !many ? one : many);
}

/* Tasks that were not measured, by the first line of their message. Returns how many it showed. */
static int show_causes(const Ledger *ledger)
{
	g_autoptr(cJSON) causes = cJSON_CreateObject();
	int shown = 0;

	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (!entry_is_final(last) || last->outcome != OUTCOME_UNMEASURED)
			continue;
		g_autoptr(cJSON) record = entry_load(last);
		g_autofree char *cause =
			text_one_line(field(record, "verdict.message"), MESSAGE_CHARS);
		const cJSON *count = cJSON_GetObjectItemCaseSensitive(causes, cause);

		if (count || cJSON_GetArraySize(causes) < MOST_CAUSES)
			json_set_number(causes, cause, count ? count->valueint + 1 : 1);
	}
	json_each (cause, causes) {
		show("%4d not measured: %s", cause->valueint, cause->string);
		shown += cause->valueint;
	}
	return shown;
}

/* What is left in such a function is often a mutant that no test could catch. */
static int count_partly_tested(const Ledger *ledger)
{
	int count = 0;

	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);
		g_autoptr(cJSON) record =
			last && last->reason == REASON_WORKER_DECLINED ? entry_load(last) : nullptr;

		count += json_count(record, "existing.caught") > 0;
	}
	return count;
}

void show_function_tally(const cJSON *tally, const Ledger *ledger)
{
	int partly_tested = ledger ? count_partly_tested(ledger) : 0;

	show_count(json_int(tally, "survived", 0), "got tests", nullptr);
	show_count(json_int(tally, "reasons.already_tested", 0), "already tested", nullptr);
	show_count(json_int(tally, "reasons.no_mutants", 0), "has nothing to mutate",
		   "have nothing to mutate");
	show_count(partly_tested, "partly tested, and got nothing new (sidecrew report --skipped)",
		   nullptr);
	show_count(json_int(tally, "reasons.worker_declined", 0) - partly_tested,
		   "needs a model worker (sidecrew report --skipped)",
		   "need a model worker (sidecrew report --skipped)");
	show_count(json_int(tally, "reasons.unreadable", 0),
		   "could not be read (sidecrew report --skipped)", nullptr);
	show_count(json_int(tally, "rejected", 0), "got no test past the gate (sidecrew escalate)",
		   nullptr);
	show_count(json_int(tally, "unmeasured", 0) - (ledger ? show_causes(ledger) : 0),
		   ledger ? "not measured for other causes (sidecrew escalate)"
			  : "not measured (sidecrew escalate)",
		   nullptr);
	show_count(json_int(tally, "pending", 0), "still to do", nullptr);
}

void show_test_tally(const cJSON *tally)
{
	g_autoptr(GString) counts = g_string_new(nullptr);
	int tests = json_int(tally, "tasks", 0);

	for (const char *const *key =
		     STRINGS("survived", "rejected", "unmeasured", "skipped", "pending");
	     *key; key++)
		if (json_int(tally, *key, 0))
			g_string_append_printf(counts, "%s %d %s", counts->len ? "," : ":",
					       json_int(tally, *key, 0), *key);
	show("%d test file%s%s", tests, plural(tests), counts->str);
}
