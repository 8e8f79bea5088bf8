#include "worker/builtin.h"

#include "base/text.h"
#include "record/record.h"
#include "worker/builtin/bugs.h"
#include "worker/builtin/compiler.h"
#include "worker/builtin/recorded.h"
#include "worker/builtin/vet.h"

enum {
	MAX_PASSES = 2, /* a function that loses a case in vetting is searched once more */
	MAX_CAUSE_CHARS = 200,
};

/* The work on one function. */
typedef struct {
	Target *target;
	Search search;
	GPtrArray *accepted; /* Draft */
	GPtrArray *seeds;    /* Script: other forms of the cases that were lost */
	char *fault;         /* why the last of those was */
	bool is_open;        /* another pass may add to it */
} Job;

static void job_free(Job *job)
{
	g_ptr_array_unref(job->accepted);
	g_ptr_array_unref(job->seeds);
	g_free(job->search.settled);
	g_free(job->fault);
	target_free(job->target);
	g_free(job);
}

static Job *job_new(Module *module, guint index)
{
	Target *target = target_new(module, index);
	Job *job = g_new(Job, 1);

	*job = (Job){
		.target = target,
		.search = { target, .settled = g_new0(Effect, target->mutants->len + 1) },
		.accepted = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free),
		.seeds = g_ptr_array_new(),
	};
	if (!json_true(target->record, "task.ignore_existing") && target_is_recorded(target))
		record_stop(target->record, REASON_ALREADY_TESTED,
			    "sidecrew has already recorded cases for it; delete them to record it "
			    "again");
	job->is_open = !record_is_stopped(target->record);
	return job;
}

static void propose(Job *job, Explorer *explorer, GPtrArray *drafts)
{
	Target *target = job->target;

	job->search.explorer = explorer;
	search_run(&job->search, job->seeds);
	g_ptr_array_set_size(job->seeds, 0);
	g_autoptr(GPtrArray) cases = cases_choose(&job->search, MAX_CASES - job->accepted->len);

	while (cases->len)
		g_ptr_array_add(drafts, draft_new(target, g_ptr_array_steal_index(cases, 0)));
	if (!json_get(target->record, "possible_bugs"))
		bug_report(explorer, target, job->search.suspect);
	job->is_open = false;
}

static void accept_draft(Job *job, Draft *draft)
{
	for (guint i = 0; i < job->target->mutants->len; i++)
		if (draft->chosen->duty[i])
			job->search.settled[i] =
				MAX(job->search.settled[i], draft->chosen->tryout->effects[i]);
	g_ptr_array_add(job->accepted, draft);
}

/* What holds in one zone only may hold everywhere with its dates written the other way. */
static void lose_draft(Job *job, Draft *draft, const char *fault)
{
	Script *other = script_copy(job->target, draft->chosen->tryout->script);

	g_debug("%s: a case %s", job->target->function->name, fault);
	job->target->prefers_utc = other->utc = !other->utc;
	g_ptr_array_add(job->seeds, other);
	g_free(job->fault);
	job->fault = g_strdup(fault);
	job->is_open = true;
	draft_free(draft);
}

static void run_pass(GPtrArray *jobs, Explorer *explorer)
{
	g_autoptr(GPtrArray) drafts = g_ptr_array_new();
	guint next = 0;

	array_each (Job, job, jobs)
		if (job->is_open)
			propose(job, explorer, drafts);
	g_autoptr(GPtrArray) faults = drafts_vet(explorer, drafts);

	array_each (Job, job, jobs)
		for (; next < drafts->len && ((Draft *)drafts->pdata[next])->target == job->target;
		     next++)
			if (faults->pdata[next])
				lose_draft(job, drafts->pdata[next], faults->pdata[next]);
			else
				accept_draft(job, drafts->pdata[next]);
}

static void decline(const Job *job)
{
	const Target *target = job->target;
	const char *lacked = target->generator.lacked, *obstacle = job->search.obstacle;
	g_autoptr(GString) why = g_string_new(nullptr);

	if (job->fault)
		g_string_printf(why, "its cases %s", job->fault);
	else if (job->search.ran)
		g_string_assign(why, "no input told it from its mutants by a value");
	else if (!target->entries->len)
		g_string_assign(
			why, "it found no export that reaches it, or no way to make its instance");
	else
		g_string_assign(why, "no input reached its code");
	if (!job->fault && lacked)
		g_string_append_printf(why, "; it lacked a real %s", lacked);
	if (!job->fault && obstacle)
		g_string_append_printf(why, "; a call %s", obstacle);
	g_autofree char *line = text_one_line(why->str, MAX_CAUSE_CHARS);

	record_stop(target->record, REASON_WORKER_DECLINED,
		    "builtin has no test for %s: %s; try a model worker", target->function->name,
		    line);
}

static void log_misses(const Job *job)
{
	const Target *target = job->target;
	guint caught = 0;

	for (guint i = 0; i < target->mutants->len; i++) {
		const Mutant *mutant = target->mutants->pdata[i];

		caught += job->search.settled[i] != EFFECT_NONE;
		if (!job->search.settled[i])
			g_debug("%s: missed at line %u: %.50s -> %.50s", target->function->name,
				mutant->line, mutant->original, mutant->replacement);
	}
	g_debug("%s: caught %u of %u after %d scripts", target->function->name, caught,
		target->mutants->len, job->search.spent);
}

static void deliver(const Job *job)
{
	Target *target = job->target;

	log_misses(job);
	if (!effects_hold_kill(target, job->search.settled)) {
		decline(job);
		return;
	}
	g_autofree char *text = drafts_print(job->accepted);
	cJSON *candidate = record_set_test(target->record, text, "builtin");

	json_set_number(candidate, "cases", job->accepted->len);
}

void builtin_write_tests(const Assignment *assignment)
{
	g_autoptr(Module) module = module_open(assignment);
	g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
	g_autoptr(GError) error = nullptr;
	bool has_work = false;

	for (guint i = 0; i < assignment->records->len; i++)
		if (!record_is_stopped(assignment->records->pdata[i]))
			g_ptr_array_add(jobs, job_new(module, i));
	array_each (Job, job, jobs)
		has_work |= job->is_open;
	g_autoptr(Explorer) explorer = has_work ? explorer_new(module, &error) : nullptr;

	for (int pass = 0; explorer && pass < MAX_PASSES; pass++)
		run_pass(jobs, explorer);
	array_each (Job, job, jobs) {
		if (record_is_stopped(job->target->record))
			continue;
		if (error)
			record_stop_error(job->target->record, error);
		else
			deliver(job);
	}
}

char *builtin_write_one(Assignment assignment, cJSON *record)
{
	g_autoptr(cJSON) copy = record_for_same_task(record);
	g_autoptr(GPtrArray) records = assignment.records = g_ptr_array_new();

	g_ptr_array_add(records, copy);
	record_copy_possible_bugs(copy, record);
	builtin_write_tests(&assignment);
	record_copy_possible_bugs(record, copy);
	return g_strdup(record_test_text(copy));
}

void builtin_close(void)
{
	compiler_close();
}
