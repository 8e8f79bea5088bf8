#include "worker/prune.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/mutation.h"
#include "gate/report.h"
#include "record/record.h"
#include "worker/cases.h"
#include "worker/merge.h"

typedef struct {
	const cJSON *record;
	const Subject *subject;
	const cJSON *tests; /* from the report of a plain run */
	bool *is_shared;    /* by target: some case runs both it and another */
	bool *is_kept;      /* by case */
} Pruning;

/* Every case depends on what ran while the module loaded. */
static bool runs(const Trial *trial, const cJSON *test, int target)
{
	return json_has_number(json_get(test, "trace.entered"), target) ||
	       json_has_number(json_get(trial->baseline, "trace.entered"), target);
}

static void find_shared(Pruning *pruning, const Trial *trial)
{
	int targets = (int)pruning->subject->targets->len;

	json_each (test, pruning->tests) {
		int count = 0;

		for (int target = 0; target < targets; target++)
			count += runs(trial, test, target);
		for (int target = 0; target < targets && count > 1; target++)
			pruning->is_shared[target] |= runs(trial, test, target);
	}
}

/* A part numbers the mutants of its own function from 1. */
static GArray *promised_attempts(const Pruning *pruning)
{
	const cJSON *parts = json_get(pruning->record, "task.parts");
	g_autofree int *seen = g_new0(int, pruning->subject->targets->len);
	GArray *attempts = attempts_new();

	array_each (Mutant, mutant, pruning->subject->mutants) {
		const cJSON *catches =
			json_get(cJSON_GetArrayItem(parts, mutant->target), "catches");

		if (json_has_number(catches, ++seen[mutant->target]) &&
		    pruning->is_shared[mutant->target])
			g_array_append_val(attempts, ((Attempt){ .mutant = mutant }));
	}
	return attempts;
}

/*
 * Keep the first case to fail under each mutant. False if those may not be enough for the target:
 * the gate wants a kill that counts, and a worker that hung does not say in which case.
 */
static bool keep_first_to_fail(Pruning *pruning, const GArray *attempts, int target)
{
	bool has_kill = false, is_clear = true;

	for (guint i = 0; i < attempts->len; i++) {
		const Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (attempt->mutant->target != target)
			continue;
		has_kill |= kill_counts(attempt);
		if (attempt->failed_tests && attempt->failed_tests->len)
			pruning->is_kept[g_array_index(attempt->failed_tests, int, 0)] = true;
		else
			is_clear = false;
	}
	return has_kill && is_clear;
}

static void keep_all_that_run(Pruning *pruning, const Trial *trial, int target)
{
	int index = 0;

	json_each (test, pruning->tests)
		pruning->is_kept[index++] |= runs(trial, test, target);
}

/* By case, for the caller to free; nullptr if the runner failed. */
static bool *find_needed(const cJSON *record, const Subject *subject, Trial *trial)
{
	const cJSON *tests = json_get(trial->baseline, "tests");
	g_autofree bool *is_shared = g_new0(bool, subject->targets->len);
	g_autofree bool *is_kept = g_new0(bool, cJSON_GetArraySize(tests));
	Pruning pruning = { record, subject, tests, is_shared, is_kept };

	find_shared(&pruning, trial);
	g_autoptr(GArray) attempts = promised_attempts(&pruning);

	if (!trial_run(trial, attempts, nullptr))
		return nullptr;
	for (int target = 0; target < (int)subject->targets->len; target++)
		if (!keep_first_to_fail(&pruning, attempts, target))
			keep_all_that_run(&pruning, trial, target);
	return g_steal_pointer(&is_kept);
}

static bool may_prune(const cJSON *record)
{
	json_each (part, json_get(record, "task.parts"))
		if (!json_get(part, "catches") || !cases_are_recorded(json_str(part, "text")))
			return false;
	return !record_is_stopped(record) &&
	       json_count(record, "task.parts") == json_count(record, "task.targets");
}

void prune_merge(cJSON *record, Session *session)
{
	g_autoptr(Subject) subject =
		may_prune(record) ? subject_of_record(record, nullptr) : nullptr;

	if (!subject)
		return;
	g_autoptr(GPtrArray) files = record_files(record);
	g_auto(Trial) trial = { .session = session,
				.test_path = record_test_path(record),
				.files = files,
				.bail = true };

	subject_put_switched(subject, files);
	if (!trial_begin(&trial, nullptr) || !report_passed(trial.baseline))
		return;
	g_autofree bool *is_kept = find_needed(record, subject, &trial);
	g_autofree char *fewer =
		is_kept ? cases_keep(trial.test_path, record_test_text(record), is_kept,
				     (guint)json_count(trial.baseline, "tests"))
			: nullptr;

	if (fewer)
		merge_revise(record, fewer);
}
