#include "worker/generate.h"

#include "base/text.h"
#include "record/stage.h"
#include "worker/assign.h"
#include "worker/merge.h"
#include "worker/polish.h"
#include "worker/prune.h"

/* A model's records leave one by one, so that the gate works while it writes the next. */
static void write_tests(const Assignment *assignment, void *data)
{
	const Generator *generator = data;
	const Project *project = assignment->subject->project;

	polish_warm(project);
	if (!generator->model)
		builtin_write_tests(assignment);
	for (guint i = 0; i < assignment->records->len; i++) {
		cJSON *record = assignment->records->pdata[i];

		if (generator->model && !record_is_stopped(record))
			model_write_test(generator->model, assignment, i, generator->with_builtin);
		polish_candidate(project, record);
		stage_release(record);
	}
}

static void show_prompts(const Assignment *assignment, void *data)
{
	const Generator *generator = data;

	for (guint i = 0; i < assignment->records->len; i++)
		if (generator->model && !record_is_stopped(assignment->records->pdata[i]))
			model_show_prompt(assignment, i);
}

static void write_merge(cJSON *record)
{
	g_autoptr(GError) error = nullptr;
	const Project *project = project_of_record(record, &error);

	if (!project) {
		record_stop_error(record, error);
		return;
	}
	merge_parts(record);
	prune_merge(record, assign_session(project));
	polish_candidate(project, record);
}

void generate_candidates(GPtrArray *records, void *data)
{
	const Generator *generator = data;
	g_autoptr(GPtrArray) tasks = g_ptr_array_new();

	array_each (cJSON, record, records) {
		bool has_candidate = cJSON_IsObject(json_get(record, "candidate"));

		if (!has_candidate && !text_is(json_str(record, "kind"), "merge")) {
			g_ptr_array_add(tasks, record);
			continue;
		}
		if (!has_candidate && !generator->dry_run)
			write_merge(record);
		stage_release(record);
	}
	assign_tasks(tasks,
		     &(Worker){ .write_tests = generator->dry_run ? show_prompts : write_tests,
				.runs_code = !generator->model && !generator->dry_run,
				.seed = generator->seed,
				.data = data });
}

void generate_close(void)
{
	polish_close();
	model_close();
	builtin_close();
	assign_close();
}
