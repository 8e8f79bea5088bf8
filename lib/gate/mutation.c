#include "gate/mutation.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/existence.h"
#include "gate/report.h"
#include "gate/run.h"
#include "record/record.h"

enum {
	MAX_CONFIRMATIONS = 5,
	CONFIRM_CPU_FACTOR = 20,
	CONFIRM_CPU_ALLOWANCE_MS = 5000,
};

bool kill_counts(const Attempt *attempt)
{
	return attempt->finding.status == MUTANT_KILLED && attempt->finding.by_value &&
	       !attempt->mutant->whole_body;
}

/* An Attempt for each mutant, with the status that it has if no test ever faces it. */
static GArray *initial_results(const Candidate *candidate)
{
	GArray *results = attempts_new();

	array_each (Mutant, mutant, candidate->subject->mutants)
		g_array_append_val(
			results,
			((Attempt){ mutant, { MUTANT_NO_COVERAGE, .test = -1 }, nullptr, 0 }));
	return results;
}

/* A mutant that was run before the compiler had spoken of it is as if it never had been. */
static bool drop_invalid(const Candidate *candidate, GArray *results, bool wait)
{
	if (!candidate_may_compile(candidate, wait))
		return false;
	json_each (id, json_get(candidate->record, "compile.invalid_mutants")) {
		if (id->valueint < 1 || (guint)id->valueint > results->len)
			continue;
		Attempt *result = &g_array_index(results, Attempt, id->valueint - 1);

		result->finding = (Finding){ MUTANT_INVALID, .test = -1 };
		g_clear_pointer(&result->failed_tests, g_array_unref);
	}
	return true;
}

static bool has_kill_in(const GArray *attempts, int target)
{
	for (guint i = 0; i < attempts->len; i++) {
		const Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (attempt->mutant->target == target && kill_counts(attempt))
			return true;
	}
	return false;
}

/* Put a mutant to the tests that follow the one that hung, and take their word if it is a kill. */
static bool try_past_hang(Trial *trial, Attempt *attempt, GError **error)
{
	g_autoptr(GArray) retries = attempts_new();

	g_array_append_val(retries, ((Attempt){ .mutant = attempt->mutant }));
	Attempt *retry = (Attempt *)retries->data;

	for (const Attempt *last = attempt;
	     last->finding.status == MUTANT_TIMEOUT && last->failed_tests->len; last = retry) {
		retry->first_test =
			g_array_index(last->failed_tests, int, last->failed_tests->len - 1) + 1;
		if (!trial_run(trial, retries, error))
			return false;
	}
	if (kill_counts(retry)) {
		attempt->finding = retry->finding;
		g_array_append_vals(attempt->failed_tests, retry->failed_tests->data,
				    retry->failed_tests->len);
	}
	return true;
}

/* A hang ends a round. In a merge, one function's tests would so hide the kills of another's. */
static bool try_past_hangs(Trial *trial, GArray *attempts, GError **error)
{
	for (guint i = 0; i < attempts->len; i++) {
		Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (!has_kill_in(attempts, attempt->mutant->target) &&
		    !try_past_hang(trial, attempt, error))
			return false;
	}
	return true;
}

static bool try_covered(Trial *trial, GArray *results, bool is_merge, GError **error)
{
	g_autoptr(GArray) covered = attempts_new();

	for (guint i = 0; i < results->len; i++) {
		const Attempt *result = &g_array_index(results, Attempt, i);

		if (result->finding.status != MUTANT_INVALID &&
		    trial_covers(trial, result->mutant) &&
		    report_calls(trial->baseline, result->mutant->target) > 0)
			g_array_append_val(covered, *result);
	}
	if (!trial_run(trial, covered, error) ||
	    (is_merge && !try_past_hangs(trial, covered, error)))
		return false;
	for (guint i = 0; i < covered->len; i++) {
		Attempt *attempt = &g_array_index(covered, Attempt, i);

		g_array_index(results, Attempt, attempt->mutant->id - 1) = *attempt;
		attempt->failed_tests = nullptr;
	}
	return true;
}

/* Does the kill happen again in a fresh worker, with the mutant written in and no switch? */
static bool confirm(const Candidate *candidate, const Trial *trial, const Mutant *mutant,
		    bool *confirmed, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(candidate->record);
	g_autofree char *text = mutant_written(mutant);
	g_autoptr(cJSON) report = nullptr;
	Round round = { .cpu_limit_ms =
				trial->fresh_ms * CONFIRM_CPU_FACTOR + CONFIRM_CPU_ALLOWANCE_MS,
			.timeout_ms = trial->patient_ms };

	text_files_put(files, mutant->function->source->path, text);
	if (!session_start_worker(trial->session, candidate->test_path, files, error))
		return false;
	SessionEnd end = session_round(trial->session, &round, &report);

	/* The same mutant did not end a worker under the switch, so the machine did. */
	if (end == SESSION_FAILED || end == SESSION_DIED) {
		session_failure(trial->session, error);
		return false;
	}
	*confirmed = kill_counts(&(Attempt){
		mutant, finding_of(report, trial->baseline, trial->assertions), nullptr, 0 });
	return true;
}

static double target_score(const cJSON *evidence, const Mutant *mutant)
{
	return json_number(cJSON_GetArrayItem(json_get(evidence, "targets"), mutant->target),
			   "score", 0);
}

static int best_target_first(const void *left, const void *right, void *evidence)
{
	double difference = target_score(evidence, *(Mutant *const *)right) -
			    target_score(evidence, *(Mutant *const *)left);

	return (difference > 0) - (difference < 0);
}

/* Survival rests on one kill. That of the best-tested target serves any --min-score that can be
 * met. */
static bool confirm_one(const Candidate *candidate, const Trial *trial, const GArray *results,
			cJSON *evidence, GError **error)
{
	g_autoptr(GPtrArray) kills = g_ptr_array_new();
	cJSON *ids = cJSON_AddArrayToObject(evidence, "confirmed");
	bool confirmed = false;

	for (guint i = 0; i < results->len; i++)
		if (kill_counts(&g_array_index(results, Attempt, i)))
			g_ptr_array_add(kills, (void *)g_array_index(results, Attempt, i).mutant);
	g_ptr_array_sort_with_data(kills, best_target_first, evidence);
	for (guint i = 0; i < MIN(kills->len, MAX_CONFIRMATIONS) && !confirmed; i++) {
		const Mutant *mutant = kills->pdata[i];

		if (!confirm(candidate, trial, mutant, &confirmed, error))
			return false;
		if (confirmed)
			cJSON_AddItemToArray(ids, cJSON_CreateNumber(mutant->id));
	}
	return true;
}

static bool check_baseline(const Trial *trial, GError **error)
{
	if (report_passed(trial->baseline))
		return true;
	g_autofree char *failures = report_failures(trial->baseline, trial->test_path);

	return report_check_load(trial->baseline, error) && blame_switch(failures, error);
}

bool mutation_measure(Candidate *candidate, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(candidate->record);
	g_autoptr(GArray) results = initial_results(candidate);
	bool is_merge = text_is(json_str(candidate->record, "kind"), "merge");
	g_auto(Trial) trial = {
		.session = candidate_session(candidate, json_true(candidate->record, "run.exact")),
		.test_path = candidate->test_path,
		.files = files,
		.earlier = candidate->switched_report,
		.assertions = json_get(candidate->record, "sandbox.assertions"),
	};

	subject_put_switched(candidate->subject, files);
	if (!trial_begin(&trial, error) || !check_baseline(&trial, error) ||
	    !drop_invalid(candidate, results, false) ||
	    !try_covered(&trial, results, is_merge, error) ||
	    !drop_invalid(candidate, results, true) || !existence_discount(&trial, results, error))
		return false;
	g_autoptr(cJSON) evidence = mutation_to_json(candidate, trial.baseline, results);

	if (!confirm_one(candidate, &trial, results, evidence, error))
		return false;
	json_set(candidate->record, "mutation", g_steal_pointer(&evidence));
	return true;
}

bool mutation_measure_after_run(Candidate *candidate, GError **error)
{
	return run_measure(candidate, error) && mutation_measure(candidate, error);
}
