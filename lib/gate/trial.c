#include "gate/trial.h"

#include "base/error.h"
#include "base/text.h"
#include "gate/report.h"

enum {
	/* A mutant has run away when it does this much more than the original. */
	TICK_FACTOR = 100,
	TICK_ALLOWANCE = 300000,

	/* It has hung after this much processor time; a fresh worker must also compile. */
	CPU_FACTOR = 20,
	CPU_ALLOWANCE_MS = 2000,

	/* A test gets this long at first. Only a wait that nothing can end is believed at that. */
	TIMEOUT_FACTOR = 5,
	TIMEOUT_ALLOWANCE_MS = 400,

	/* In a longer file, a mutant faces only the tests that call its function. */
	SHORT_FILE_TESTS = 16,
};

bool trial_covers(const Trial *trial, const Mutant *mutant)
{
	return json_has_number(json_get(trial->baseline, "covered"), mutant->id);
}

static bool start_worker(Trial *trial, GError **error)
{
	trial->has_worker =
		session_start_worker(trial->session, trial->test_path, trial->files, error);
	trial->worker_is_fresh = true;
	return trial->has_worker;
}

static SessionEnd play(Trial *trial, const Round *round, cJSON **report)
{
	SessionEnd end = session_round(trial->session, round, report);

	trial->has_worker = end == SESSION_OK;
	trial->worker_is_fresh = false;
	return end;
}

static bool covers_the_same(const cJSON *one, const cJSON *other)
{
	json_each (id, json_get(one, "covered"))
		if (!json_has_number(json_get(other, "covered"), id->valueint))
			return false;
	return json_count(one, "covered") == json_count(other, "covered");
}

/* A used worker gives the baseline only if nothing that it kept hides any code. */
static bool begin_in_used_worker(Trial *trial)
{
	trial->fresh_ms = json_int(trial->earlier, "ms", 0);
	play(trial, &(Round){}, &trial->baseline);
	if (report_passed(trial->baseline) && covers_the_same(trial->baseline, trial->earlier))
		return true;
	trial_clear(trial);
	return false;
}

/* True, once in a trial, if the report calls for more time on account of a busy machine. */
static bool grows_patient(Trial *trial, const cJSON *report)
{
	if (trial->patient_ms)
		return false;
	trial->patient_ms = report_limit_under_load(report);
	return trial->patient_ms > 0;
}

bool trial_begin(Trial *trial, GError **error)
{
	trial->passes_again = trial->earlier && begin_in_used_worker(trial);
	if (trial->passes_again)
		return true;
	do {
		Round round = { .timeout_ms = trial->patient_ms };

		trial_clear(trial);
		if (!start_worker(trial, error))
			return false;
		if (play(trial, &round, &trial->baseline) != SESSION_OK) {
			session_failure(trial->session, error);
			return false;
		}
	} while (grows_patient(trial, trial->baseline));
	trial->fresh_ms = json_int(trial->baseline, "ms", 0);
	return true;
}

void trial_clear(Trial *trial)
{
	g_clear_pointer(&trial->baseline, cJSON_Delete);
}

static void attempt_clear(void *data)
{
	Attempt *attempt = data;

	g_clear_pointer(&attempt->failed_tests, g_array_unref);
}

GArray *attempts_new(void)
{
	GArray *attempts = g_array_new(FALSE, TRUE, sizeof(Attempt));

	g_array_set_clear_func(attempts, attempt_clear);
	return attempts;
}

static bool test_reaches(const Trial *trial, const cJSON *test, const Mutant *mutant)
{
	return json_has_number(json_get(test, "trace.entered"), mutant->target) ||
	       json_has_number(json_get(trial->baseline, "trace.entered"), mutant->target) ||
	       mutant->function->kind == FUNCTION_FACTORY_MADE;
}

/* The indexes of the passing tests that face any of these mutants. */
static cJSON *tests_facing(const Trial *trial, const Attempt *attempts, guint count)
{
	bool all = json_count(trial->baseline, "tests") <= SHORT_FILE_TESTS;
	cJSON *indexes = cJSON_CreateArray();
	int index = 0;

	json_each (test, json_get(trial->baseline, "tests")) {
		bool faces = all;

		for (guint i = 0; i < count && !faces; i++)
			faces = test_reaches(trial, test, attempts[i].mutant);
		if (faces && (count > 1 || index >= attempts->first_test) &&
		    text_is(json_str(test, "state"), "passed"))
			cJSON_AddItemToArray(indexes, cJSON_CreateNumber(index));
		index++;
	}
	return indexes;
}

static int slowest_test_ms(const cJSON *report)
{
	int slowest_ms = 0;

	json_each (test, json_get(report, "tests"))
		slowest_ms = MAX(slowest_ms, json_int(test, "ms", 0));
	return slowest_ms;
}

static void note_warm_times(Trial *trial, const cJSON *report)
{
	trial->warm_ms = json_int(report, "ms", 0);
	trial->warm_test_ms = slowest_test_ms(report);
}

static Round limits(const Trial *trial)
{
	bool fresh = trial->worker_is_fresh;
	int usual_ms = fresh ? trial->fresh_ms : trial->warm_ms;
	int slowest_ms = fresh ? slowest_test_ms(trial->baseline) : trial->warm_test_ms;

	return (Round){
		.tick_limit = (long)json_number(trial->baseline, "ticks", 0) * TICK_FACTOR +
			      TICK_ALLOWANCE,
		.cpu_limit_ms = usual_ms * CPU_FACTOR + CPU_ALLOWANCE_MS,
		.timeout_ms = slowest_ms * TIMEOUT_FACTOR + TIMEOUT_ALLOWANCE_MS,
		.bail = trial->bail,
	};
}

/* True if the tests still pass in this worker with no mutant on. */
static bool control_passes(Trial *trial, const GArray *attempts)
{
	g_autoptr(cJSON) only = tests_facing(trial, (const Attempt *)attempts->data, attempts->len);
	g_autoptr(cJSON) report = nullptr;
	Round round = limits(trial);

	round.only = only;
	round.timeout_ms = trial->patient_ms;
	play(trial, &round, &report);
	if (report)
		note_warm_times(trial, report);
	return report_is_clean(report);
}

static void note_result(const Trial *trial, Attempt *attempt, SessionEnd end, const cJSON *report)
{
	int index = 0;

	attempt_clear(attempt);
	attempt->failed_tests = g_array_new(FALSE, FALSE, sizeof(int));
	if (end == SESSION_OK)
		attempt->finding = finding_of(report, trial->baseline, trial->assertions);
	else
		attempt->finding = (Finding){ end == SESSION_HUNG ? MUTANT_TIMEOUT : MUTANT_CRASHED,
					      .test = -1 };
	json_each (test, json_get(report, "tests")) {
		if (text_is(json_str(test, "state"), "failed"))
			g_array_append_val(attempt->failed_tests, index);
		index++;
	}
}

/*
 * A used worker is not believed if it died, or if it never ran the mutant's code: something that
 * outlives a round, such as a cache, has then stood in for that code.
 */
static bool try_mutant(Trial *trial, Attempt *attempt, bool patient, GError **error)
{
	g_autoptr(cJSON) only = tests_facing(trial, attempt, 1);
	g_autoptr(cJSON) report = nullptr;

	if (!trial->has_worker && !start_worker(trial, error))
		return false;
	bool fresh = trial->worker_is_fresh;
	Round round = limits(trial);

	round.mutant = attempt->mutant->id;
	round.only = only;
	if (patient)
		round.timeout_ms = trial->patient_ms;
	SessionEnd end = play(trial, &round, &report);

	if (end == SESSION_FAILED) {
		session_failure(trial->session, error);
		return false;
	}
	bool unreached = end == SESSION_OK && !json_true(report, "reached");
	bool doubtful = patient ? grows_patient(trial, report) : timeout_is_doubtful(report);

	if (doubtful || (!fresh && (unreached || end == SESSION_DIED))) {
		trial->has_worker = false;
		return try_mutant(trial, attempt, patient || doubtful, error);
	}
	note_result(trial, attempt, end, report);
	return true;
}

static bool try_all(Trial *trial, GArray *attempts, GError **error)
{
	for (guint i = 0; i < attempts->len; i++) {
		trial->has_worker &= !trial->worker_each;
		if (!try_mutant(trial, &g_array_index(attempts, Attempt, i), false, error))
			return false;
	}
	return true;
}

bool trial_run(Trial *trial, GArray *attempts, GError **error)
{
	if (attempts->len == 0)
		return true;
	note_warm_times(trial, trial->baseline);
	if (trial->passes_again || control_passes(trial, attempts)) {
		if (!try_all(trial, attempts, error))
			return false;
		if (!trial->has_worker || control_passes(trial, attempts))
			return true;
	}
	trial->worker_each = true;
	return try_all(trial, attempts, error);
}

bool trial_replace_results(Trial *trial, int target, Results results, Finding *finding,
			   GError **error)
{
	g_autoptr(cJSON) report = nullptr;

	if ((trial->worker_each || !trial->has_worker) && !start_worker(trial, error))
		return false;
	Round round = limits(trial);

	round.timeout_ms = trial->patient_ms;
	round.results = results;
	round.results_of = target;
	SessionEnd end = play(trial, &round, &report);

	if (end == SESSION_FAILED) {
		session_failure(trial->session, error);
		return false;
	}
	*finding = end == SESSION_OK ? finding_of(report, trial->baseline, trial->assertions)
				     : (Finding){ MUTANT_CRASHED, .test = -1 };
	return true;
}
