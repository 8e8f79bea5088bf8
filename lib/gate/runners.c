#include "gate/runners.h"

#include "base/text.h"
#include "record/stage.h"

struct Runners {
	Measure *measure;
	Session *sessions[2]; /* by exactness */
	bool used;
};

static void free_sessions(Runners *runners)
{
	for (size_t i = 0; i < G_N_ELEMENTS(runners->sessions); i++)
		g_clear_pointer(&runners->sessions[i], session_free);
	runners->used = false;
}

static Session *session_for(Runners *runners, const Project *project, bool exact)
{
	Session **session = &runners->sessions[exact];

	if (*session && session_project(*session) != project)
		g_clear_pointer(session, session_free);
	if (!*session)
		*session = exact ? session_new_exact(project) : session_new(project);
	return *session;
}

Session *candidate_session(const Candidate *candidate, bool exact)
{
	candidate->runners->used = true;
	return session_for(candidate->runners, candidate->subject->project, exact);
}

static bool catch_up(cJSON *record, bool wait)
{
	g_autoptr(cJSON) finished =
		json_true(record, "preview") ? stage_take_finished(wait) : nullptr;

	if (finished) {
		cJSON_DeleteItemFromObjectCaseSensitive(record, "preview");
		for (const char *const *field = STRINGS("compile", "stopped"); *field; field++)
			if (json_get(finished, *field))
				json_set(record, *field,
					 cJSON_DetachItemFromObjectCaseSensitive(finished, *field));
	}
	/* The record must not show which of the two stages was quicker. */
	if (finished && record_is_stopped(record))
		cJSON_DeleteItemFromObjectCaseSensitive(record, "run");
	return !record_is_stopped(record);
}

bool candidate_may_compile(const Candidate *candidate, bool wait)
{
	return catch_up(candidate->record, wait);
}

static cJSON *last_evidence(const cJSON *record)
{
	for (const char *const *field = STRINGS("mutation", "run", "stopped"); *field; field++)
		if (json_get(record, *field))
			return json_get(record, *field);
	return nullptr;
}

static void keep_output(Runners *runners, cJSON *record)
{
	g_autoptr(GString) output = g_string_new(nullptr);

	for (size_t i = 0; i < G_N_ELEMENTS(runners->sessions); i++) {
		g_autofree char *text =
			runners->sessions[i] ? session_take_output(runners->sessions[i]) : nullptr;

		g_string_append(output, text ? text : "");
	}
	record_keep_log(record, last_evidence(record), output->str);
}

static bool measure_record(Runners *runners, cJSON *record, GError **error)
{
	g_autoptr(Subject) subject = subject_of_record(record, error);
	Candidate candidate = { record, subject, record_test_path(record), runners, nullptr };

	if (!subject)
		return false;
	if (!candidate.test_path || !record_test_text(record))
		return fail(error, REASON_BAD_TASK,
			    "the record has no candidate; run sc-gen first");
	bool measured = runners->measure(&candidate, error);

	cJSON_Delete(candidate.switched_report);
	return measured;
}

void runners_measure(Runners *runners, cJSON *record)
{
	g_autoptr(GError) error = nullptr;
	bool plain = json_true(record, "sandbox.plain");

	if (!plain && runners->used)
		free_sessions(runners);
	if (catch_up(record, false))
		measure_record(runners, record, &error);
	if (catch_up(record, true) && error)
		record_stop_error(record, error);
	keep_output(runners, record);
	if (!plain)
		free_sessions(runners);
}

Runners *runners_new(Measure *measure)
{
	Runners *runners = g_new0(Runners, 1);

	runners->measure = measure;
	return runners;
}

void runners_free(Runners *runners)
{
	free_sessions(runners);
	g_free(runners);
}

static void serve_record(cJSON *record, void *runners)
{
	runners_measure(runners, record);
}

int runners_serve(Measure *measure)
{
	Runners *runners = runners_new(measure);
	const Project *expected = subject_expected_project();

	if (expected)
		session_warm(session_for(runners, expected, false));
	int status = stage_run(&(Stage){ .each = serve_record, .data = runners });

	runners_free(runners);
	return status;
}
