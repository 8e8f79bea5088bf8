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
static Session *session_for(const Project *project)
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
		g_autoptr(GError) error = NULL;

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

	if (!suite_find_caught(assignment->session, subject, ruled_out, caught, error))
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

static bool find_wanted(const Assignment *assignment, const Worker *worker, bool *wanted,
			GError **error)
{
	static const char no_mutants[] = "it has no valid mutant that a test could be credited for";
	const Subject *subject = assignment->subject;
	bool uses_suite = !json_true(assignment->records->pdata[0], "task.ignore_existing");
	g_autofree bool *ruled_out = g_new0(bool, subject->mutants->len + 1);

	skip_spent(assignment, ruled_out, REASON_NO_MUTANTS, no_mutants);
	if (!any_live(assignment->records))
		return true;
	if (uses_suite || worker->runs_code)
		session_warm(assignment->session);
	if (!mutants_find_invalid(subject, ruled_out, error))
		return false;
	skip_spent(assignment, ruled_out, REASON_NO_MUTANTS, no_mutants);
	if (uses_suite && any_live(assignment->records) &&
	    !rule_out_caught(assignment, ruled_out, error))
		return false;
	array_each (Mutant, mutant, subject->mutants)
		wanted[mutant->id] = !ruled_out[mutant->id] &&
				     !record_is_stopped(assignment->records->pdata[mutant->target]);
	return true;
}

static void serve_module(GPtrArray *group, const Worker *worker)
{
	g_autoptr(GError) error = NULL;
	const Project *project = project_of_record(group->pdata[0], &error);

	if (!project) {
		stop_all(group, error);
		return;
	}
	g_autoptr(Subject) subject = subject_new(project);
	g_autoptr(GPtrArray) records = add_targets(subject, group);
	g_autofree bool *wanted = g_new0(bool, subject->mutants->len + 1);
	Assignment assignment = { session_for(project), subject, records, wanted, worker->seed };

	if (records->len && !find_wanted(&assignment, worker, wanted, &error))
		stop_all(records, error);
	if (any_live(records))
		worker->write_tests(&assignment, worker->data);
}

static bool same_field(const cJSON *a, const cJSON *b, const char *path)
{
	return text_is(json_str(a, path), json_str(b, path));
}

/* A function can be a target only once in a subject, so a repeated task starts a new group. */
static bool fits(const GPtrArray *group, const cJSON *record)
{
	array_each (cJSON, other, group)
		if (!same_field(other, record, "project.root") ||
		    !same_field(other, record, "task.file") ||
		    same_field(other, record, "task.function") ||
		    json_true(other, "task.ignore_existing") !=
			    json_true(record, "task.ignore_existing"))
			return false;
	return true;
}

void assign_tasks(GPtrArray *records, const Worker *worker)
{
	for (guint next = 0; next < records->len;) {
		g_autoptr(GPtrArray) group = g_ptr_array_new();

		while (next < records->len && fits(group, records->pdata[next]))
			g_ptr_array_add(group, records->pdata[next++]);
		serve_module(group, worker);
		array_each (cJSON, record, group)
			stage_release(record);
	}
}
