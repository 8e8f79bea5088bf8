#include "worker/assign.h"

#include "base/text.h"
#include "gate/suite.h"
#include "gate/validity.h"
#include "record/stage.h"

static Session *kept_session;

void assign_close(void)
{
	g_clear_pointer(&kept_session, session_free);
}

/* Only the latest project's runner is kept, so that memory stays flat over a monorepo. */
Session *assign_session(const Project *project)
{
	if (kept_session && session_project(kept_session) != project)
		assign_close();
	if (!kept_session)
		kept_session = session_new(project);
	return kept_session;
}

static void stop_all(GPtrArray *records, const GError *error)
{
	array_each (cJSON, record, records)
		if (!record_is_stopped(record))
			record_stop_error(record, error);
}

static bool any_live(const GPtrArray *records)
{
	array_each (cJSON, record, records)
		if (!record_is_stopped(record))
			return true;
	return false;
}

static bool add_target(Subject *subject, const cJSON *record, GError **error)
{
	const char *file = json_str(record, "task.file");
	const char *function = json_str(record, "task.function");

	if (!file || !function || !json_str(record, "task.test_path"))
		return fail(error, REASON_BAD_TASK,
			    "the task lacks a file, function or test_path; make it with sc-plan");
	return subject_add(subject, file, function, json_str(record, "task.hash"), error);
}

/* The records whose targets could be added, in the order of the subject's targets. */
static GPtrArray *add_targets(Subject *subject, const GPtrArray *records)
{
	GPtrArray *added = g_ptr_array_new();

	array_each (cJSON, record, records) {
		g_autoptr(GError) error = nullptr;

		if (add_target(subject, record, &error))
			g_ptr_array_add(added, record);
		else
			record_stop_error(record, error);
	}
	return added;
}

/* Stop each record that has no countable mutant outside `ruled_out`. */
static void skip_spent(const Assignment *assignment, const bool *ruled_out, Reason reason,
		       const char *message)
{
	g_autofree bool *has_work = g_new0(bool, assignment->records->len);

	array_each (Mutant, mutant, assignment->subject->mutants)
		has_work[mutant->target] |= !mutant->whole_body && !ruled_out[mutant->id];
	for (guint i = 0; i < assignment->records->len; i++)
		if (!has_work[i] && !record_is_stopped(assignment->records->pdata[i]))
			record_stop(assignment->records->pdata[i], reason, "%s", message);
}

/* A record's ids are those of a subject that holds its function alone: they start again at 1. */
static void note_existing(cJSON *record, const Subject *subject, int target, const bool *invalid,
			  const bool *caught)
{
	cJSON *existing = json_set(record, "existing", cJSON_CreateObject());
	cJSON *ids = json_set(existing, "caught", cJSON_CreateArray());
	int own_id = 0, valid = 0;

	array_each (Mutant, mutant, subject->mutants) {
		if (mutant->target != target)
			continue;
		own_id++;
		valid += !invalid[mutant->id];
		if (caught[mutant->id])
			cJSON_AddItemToArray(ids, cJSON_CreateNumber(own_id));
	}
	json_set_number(existing, "valid", valid);
	json_set_number(existing, "missed", valid - cJSON_GetArraySize(ids));
}

/* Add to `ruled_out`, which holds the invalid mutants, those that the project's tests catch. */
static bool rule_out_caught(const Assignment *assignment, bool *ruled_out, GError **error)
{
	const Subject *subject = assignment->subject;
	g_autofree bool *caught = g_new0(bool, subject->mutants->len + 1);

	if (!suite_find_caught(assignment->session, subject, ruled_out, caught,
			       assignment->has_sequel, error))
		return false;
	for (guint i = 0; i < assignment->records->len; i++)
		if (!record_is_stopped(assignment->records->pdata[i]))
			note_existing(assignment->records->pdata[i], subject, (int)i, ruled_out,
				      caught);
	array_each (Mutant, mutant, subject->mutants)
		ruled_out[mutant->id] |= caught[mutant->id];
	skip_spent(assignment, ruled_out, REASON_ALREADY_TESTED,
		   "the project's tests already catch every mutant that could count");
	return true;
}

static bool uses_suite(const Assignment *assignment)
{
	return !json_true(assignment->records->pdata[0], "task.ignore_existing");
}

static void skip_unmutable(const Assignment *assignment, const bool *invalid)
{
	skip_spent(assignment, invalid, REASON_NO_MUTANTS,
		   "it has no valid mutant that a test could be credited for");
}

static bool find_wanted(const Assignment *assignment, const Validity *validity, bool *wanted,
			GError **error)
{
	const Subject *subject = assignment->subject;
	g_autofree bool *ruled_out = g_new0(bool, subject->mutants->len + 1);

	if (!validity_answer(validity, subject, ruled_out, error))
		return false;
	skip_unmutable(assignment, ruled_out);
	if (uses_suite(assignment) && any_live(assignment->records) &&
	    !rule_out_caught(assignment, ruled_out, error))
		return false;
	array_each (Mutant, mutant, subject->mutants)
		wanted[mutant->id] = !ruled_out[mutant->id] &&
				     !record_is_stopped(assignment->records->pdata[mutant->target]);
	return true;
}

static void serve_module(Assignment assignment, const Validity *validity, const Worker *worker)
{
	g_autofree bool *wanted = g_new0(bool, assignment.subject->mutants->len + 1);
	g_autoptr(GError) error = nullptr;

	assignment.wanted = wanted;
	if (!find_wanted(&assignment, validity, wanted, &error))
		stop_all(assignment.records, error);
	if (any_live(assignment.records))
		worker->write_tests(&assignment, worker->data);
	array_each (cJSON, record, assignment.records)
		stage_release(record);
}

static bool same_field(const cJSON *a, const cJSON *b, const char *path)
{
	return text_is(json_str(a, path), json_str(b, path));
}

static bool in_same_project(const cJSON *a, const cJSON *b)
{
	return same_field(a, b, "project.root");
}

/* A function can be a target only once in a subject, so a repeated task starts a new group. */
static bool can_share_subject(const cJSON *a, const cJSON *b)
{
	return same_field(a, b, "task.file") && !same_field(a, b, "task.function") &&
	       json_true(a, "task.ignore_existing") == json_true(b, "task.ignore_existing");
}

typedef bool Match(const cJSON *a, const cJSON *b);

static bool matches_all(const GPtrArray *group, const cJSON *record, Match *match)
{
	array_each (cJSON, other, group)
		if (!match(other, record))
			return false;
	return true;
}

/* The longest run of records from *next that all match each other. Moves *next past it. */
static GPtrArray *take_group(const GPtrArray *records, guint *next, Match *match, guint most)
{
	GPtrArray *group = g_ptr_array_new();

	while (*next < records->len && group->len < most &&
	       matches_all(group, records->pdata[*next], match))
		g_ptr_array_add(group, records->pdata[(*next)++]);
	return group;
}

guint assign_last_group(const GPtrArray *records)
{
	g_autoptr(GPtrArray) live = g_ptr_array_new();
	guint start = 0;

	array_each (cJSON, record, records)
		if (!record_is_stopped(record))
			g_ptr_array_add(live, record);
	for (guint next = 0; next < live->len;) {
		g_ptr_array_find((GPtrArray *)records, live->pdata[next], &start);
		g_ptr_array_unref(take_group(live, &next, can_share_subject, STAGE_GROUP_TASKS));
	}
	return start;
}

static void assignment_clear(void *data)
{
	Assignment *assignment = data;

	subject_free((Subject *)assignment->subject);
	g_ptr_array_unref(assignment->records);
}

/* An Assignment, as yet without `wanted`, for each module that has a mutant. */
static GArray *draft_assignments(const Project *project, const GPtrArray *records, unsigned seed)
{
	GArray *drafts = g_array_new(false, false, sizeof(Assignment));

	g_array_set_clear_func(drafts, assignment_clear);
	for (guint next = 0; next < records->len;) {
		g_autoptr(GPtrArray) group =
			take_group(records, &next, can_share_subject, STAGE_GROUP_TASKS);
		Subject *subject = subject_new(project);
		Assignment draft = { assign_session(project),
				     subject,
				     add_targets(subject, group),
				     nullptr,
				     seed,
				     nullptr,
				     false };
		g_autofree bool *none = g_new0(bool, subject->mutants->len + 1);

		skip_unmutable(&draft, none);
		if (any_live(draft.records))
			g_array_append_val(drafts, draft);
		else
			assignment_clear(&draft);
	}
	array_each (cJSON, record, records)
		if (record_is_stopped(record))
			stage_release(record);
	return drafts;
}

/* The runner loads while the compiler checks the mutants of every module in one call. */
static void serve_project(const Project *project, const GPtrArray *records, const Worker *worker)
{
	g_autoptr(GArray) drafts = draft_assignments(project, records, worker->seed);
	g_autoptr(Validity) validity = validity_new(project);

	for (guint i = 0; i < drafts->len; i++) {
		const Assignment *draft = &g_array_index(drafts, Assignment, i);

		if (worker->runs_code || uses_suite(draft))
			session_warm(draft->session);
		validity_ask(validity, draft->subject);
	}
	validity_check(validity, nullptr);
	for (guint i = 0; i < drafts->len; i++) {
		Assignment assignment = g_array_index(drafts, Assignment, i);

		assignment.has_sequel = i + 1 < drafts->len;
		serve_module(assignment, validity, worker);
	}
}

void assign_tasks(GPtrArray *records, const Worker *worker)
{
	for (guint next = 0; next < records->len;) {
		g_autoptr(GPtrArray) group = take_group(records, &next, in_same_project, G_MAXUINT);
		g_autoptr(GError) error = nullptr;
		const Project *project = project_of_record(group->pdata[0], &error);

		if (project)
			serve_project(project, group, worker);
		else
			stop_all(group, error);
	}
}
