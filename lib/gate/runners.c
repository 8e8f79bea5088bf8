#include "gate/runners.h"

#include "record/stage.h"

struct Runners {
	bool (*measure)(const Candidate *, GError **);
	const char *field;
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

static void keep_output(Runners *runners, cJSON *record)
{
	g_autoptr(GString) output = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(runners->sessions); i++) {
		g_autofree char *text =
			runners->sessions[i] ? session_take_output(runners->sessions[i]) : NULL;

		g_string_append(output, text ? text : "");
	}
	cJSON *evidence = json_get(record, runners->field);

	record_keep_log(record, evidence ? evidence : json_get(record, "stopped"), output->str);
}

static bool measure_record(Runners *runners, cJSON *record, GError **error)
{
	g_autoptr(Subject) subject = subject_of_record(record, error);
	Candidate candidate = { record, subject, record_test_path(record), runners };

	if (!subject)
		return false;
	if (!candidate.test_path || !record_test_text(record))
		return fail(error, REASON_BAD_TASK,
			    "the record has no candidate; run sc-gen first");
	return runners->measure(&candidate, error);
}

static void serve_record(cJSON *record, void *data)
{
	Runners *runners = data;
	g_autoptr(GError) error = NULL;
	bool plain = json_true(record, "sandbox.plain");

	if (!plain && runners->used)
		free_sessions(runners);
	if (!measure_record(runners, record, &error))
		record_stop_error(record, error);
	keep_output(runners, record);
	if (!plain)
		free_sessions(runners);
}

/* The driver names the project ahead of the records, so that the runner loads beside the compiler.
 */
static void warm_up(Runners *runners)
{
	const char *root = g_getenv("SIDECREW_WARM");
	const Project *project = root && *root ? project_open(root, NULL) : NULL;

	if (project)
		session_warm(session_for(runners, project, false));
}

int runners_serve(bool (*measure)(const Candidate *, GError **), const char *field)
{
	Runners runners = { .measure = measure, .field = field };

	warm_up(&runners);
	int status = stage_run(&(Stage){ .each = serve_record, .data = &runners });

	free_sessions(&runners);
	return status;
}
