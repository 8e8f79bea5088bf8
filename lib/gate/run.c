#include "gate/run.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "gate/withheld.h"
#include "record/record.h"

enum {
	MAX_MESSAGE_CHARS = 400
};

/* A plain run of one file: the worker's report, and its parent's word. */
typedef struct {
	SessionEnd end;
	cJSON *report, *summary;
} Reading;

static void reading_clear(Reading *reading)
{
	g_clear_pointer(&reading->report, cJSON_Delete);
	g_clear_pointer(&reading->summary, cJSON_Delete);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* It allows for the load that `reading`, if it was taken before, showed. */
static bool take_reading(Session *session, const char *path, const GPtrArray *files,
			 Reading *reading, GError **error)
{
	Round round = { .timeout_ms = report_limit_under_load(reading->report) };

	reading_clear(reading);
	if (!session_start_worker(session, path, files, error))
		return false;
	reading->end = session_round(session, &round, &reading->report);
	reading->summary = session_end_worker(session);
	if (reading->end == SESSION_HUNG || reading->summary)
		return true;
	session_failure(session, error);
	return false;
}

static bool reading_passed(const Reading *reading)
{
	return report_passed(reading->report) && json_true(reading->summary, "ok");
}

/* The outermost line of the test file on the stack is in the case itself, and not in a helper. */
static void set_failure(cJSON *entry, const cJSON *error)
{
	if (!error)
		return;
	cJSON *failure = json_set(entry, "failure", cJSON_CreateObject());
	g_autofree char *message = text_one_line(json_str(error, "message"), MAX_MESSAGE_CHARS);

	json_set_bool(failure, "assertion", text_is(json_str(error, "kind"), "assertion"));
	json_set_str(failure, "message", message);
	json_each (place, json_get(error, "places"))
		json_set_number(failure, "line", json_int(place, "line", 0));
}

static cJSON *evidence_of(const Reading *reading, bool exact)
{
	cJSON *evidence = cJSON_CreateObject();
	int failed = report_count(reading->report, "failed");

	json_set_bool(evidence, "ok", reading_passed(reading));
	if (!reading->report)
		return evidence;
	json_set_number(evidence, "ran", report_count(reading->report, "passed") + failed);
	json_set_number(evidence, "failed", failed);
	json_set_number(evidence, "skipped", report_count(reading->report, "skipped"));
	json_set_bool(evidence, "drew_random", json_true(reading->report, "drew_random"));
	if (exact)
		json_set_bool(evidence, "exact", true);
	cJSON *tests = cJSON_AddArrayToObject(evidence, "tests");

	json_each (test, json_get(reading->report, "tests")) {
		cJSON *entry = json_append_object(tests);

		json_set_str(entry, "name", json_str(test, "name"));
		json_set_str(entry, "state", json_str(test, "state"));
		set_failure(entry, json_first(json_get(test, "errors")));
	}
	return evidence;
}

static const char *load_error(const Reading *reading)
{
	if (json_count(reading->report, "tests") > 0)
		return nullptr;
	return json_str(json_first(json_get(reading->report, "errors")), "message");
}

/* Fails if the target's module, loaded with no test at all, gives the error that the test did. */
static bool check_target_loads(const Candidate *candidate, Session *session, const char *message,
			       GError **error)
{
	const Source *source = candidate->subject->sources->pdata[0];
	g_autoptr(GPtrArray) none = text_files_new();
	g_auto(Reading) alone = {};
	g_autofree char *cause = text_one_line(message, 300);

	if (!take_reading(session, source->path, none, &alone, error))
		return false;
	const char *again = load_error(&alone);

	/* Later lines may name the file that was being run. */
	if (!again || strncmp(again, message, strcspn(message, "\n") + 1) != 0)
		return true;
	return fail(
		error, REASON_RUNNER_FAILED,
		"%s does not load in the jail, even with no test (%s); if it needs a variable or "
		"a file, pass --env NAME or --expose PATH",
		source->path, cause);
}

static bool reject(const Candidate *candidate, const Reading *reading, GError **error)
{
	const char *contradiction = json_str(candidate->record, "sandbox.contradiction");
	const char *late = cJSON_GetStringValue(json_first(json_get(reading->summary, "errors")));
	g_autofree char *failures =
		report_is_clean(reading->report)
			? text_one_line(late ? late : "the runner marked the file as failed",
					MAX_MESSAGE_CHARS)
			: report_failures(reading->report, candidate->test_path);

	return fail(
		error, REASON_TEST_FAILED,
		"It fails on the code as it stands. Make it expect what that code does, and await "
		"every promise:\n%s%s%s",
		failures, contradiction ? "\n" : "", contradiction ? contradiction : "");
}

static bool explain_failure(const Candidate *candidate, Session *session, const Reading *reading,
			    GError **error)
{
	const char *wrapper = candidate->subject->project->unreproduced;

	if (reading->end == SESSION_HUNG)
		return fail(error, REASON_TEST_FAILED,
			    "It never finishes on the code as it stands. Remove the endless loop "
			    "or wait.");
	if (report_is_clean(reading->report) && report_count(reading->report, "passed") == 0)
		return fail(error, REASON_NO_TESTS_RAN,
			    "No test in %s ran. Write one, or remove .skip and .todo.",
			    candidate->test_path);
	if (!report_check_load(reading->report, error))
		return false;
	if (wrapper)
		return fail(
			error, REASON_RUNNER_FAILED,
			"the test fails here, but the project's test script does something that "
			"was "
			"not reproduced (%s); export what it sets, and pass each with --env NAME",
			wrapper);
	if (!withheld_check(candidate->subject->project, candidate->test_path,
			    record_test_text(candidate->record),
			    ((Source *)candidate->subject->sources->pdata[0])->path, error))
		return false;
	if (load_error(reading) &&
	    !check_target_loads(candidate, session, load_error(reading), error))
		return false;
	return reject(candidate, reading, error);
}

bool run_measure(Candidate *candidate, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(candidate->record);
	g_auto(Reading) reading = {};
	Session *session = candidate_session(candidate, false);

	if (!take_reading(session, candidate->test_path, files, &reading, error))
		return false;
	if (report_limit_under_load(reading.report) &&
	    !take_reading(session, candidate->test_path, files, &reading, error))
		return false;
	bool exact = reading.report && !report_is_clean(reading.report) &&
		     session_takes_shortcuts(session);

	if (exact) {
		session = candidate_session(candidate, true);
		if (!take_reading(session, candidate->test_path, files, &reading, error))
			return false;
	}
	cJSON *evidence = json_set(candidate->record, "run", evidence_of(&reading, exact));

	if (!reading_passed(&reading))
		return explain_failure(candidate, session, &reading, error);
	return repeat_measure(candidate, session, evidence, error);
}
