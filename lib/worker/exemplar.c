#include "worker/exemplar.h"

#include "base/text.h"
#include "gate/rehearsal.h"
#include "gate/validity.h"
#include "record/record.h"
#include "syntax/shape.h"
#include "worker/cases.h"

enum {
	MAX_TRIED = 2,
	MAX_EXEMPLAR_BYTES = 1200, /* a small model's context is short */
};

/* Rehearsals, or an empty object where builtin had no test; by project and what was tried. */
static GHashTable *tried;

void exemplar_close(void)
{
	g_clear_pointer(&tried, g_hash_table_unref);
}

/* In the same project, with an empty task. */
static cJSON *record_for_another_task(const cJSON *record)
{
	cJSON *other = record_for_same_task(record);

	json_set(other, "task", cJSON_CreateObject());
	cJSON_DeleteItemFromObjectCaseSensitive(other, "existing");
	return other;
}

typedef cJSON *Try(const Assignment *assignment, cJSON *task_record);

/* `record` holds the exemplar's own task. */
static const cJSON *try_once(const Assignment *assignment, cJSON *record, Try *try)
{
	g_autofree char *task = json_print(json_get(record, "task"));
	g_autofree char *key = g_strconcat(assignment->subject->project->root, task, nullptr);

	if (!tried)
		tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)cJSON_Delete);
	if (!g_hash_table_contains(tried, key))
		g_hash_table_insert(tried, g_strdup(key), try(assignment, record));
	return g_hash_table_lookup(tried, key);
}

static cJSON *try_given(const Assignment *assignment, cJSON *record)
{
	return rehearse(record, json_str(assignment->records->pdata[0], "task.exemplar.text"));
}

static bool check_given(const Assignment *assignment, const cJSON *exemplar, GError **error)
{
	g_autoptr(cJSON) record = record_for_another_task(assignment->records->pdata[0]);
	cJSON *task = json_get(record, "task");

	if (!json_str(exemplar, "path") || !json_str(exemplar, "text"))
		return fail(error, REASON_BAD_TASK,
			    "the task's exemplar lacks a path or a text; give it in a plan file");
	json_set_str(task, "file", json_str(exemplar, "file"));
	json_set_str(task, "function", json_str(exemplar, "function"));
	json_set_str(task, "test_path", json_str(exemplar, "path"));
	json_set_bool(task, "given", true);
	const cJSON *rehearsal = try_once(assignment, record, try_given);

	return rehearsal_survived(rehearsal) ||
	       fail(error, REASON_BAD_TASK,
		    "the exemplar %s does not survive (%s); mend it until 'sidecrew verify' passes "
		    "it",
		    json_str(exemplar, "path"), json_str(rehearsal, "verdict.reason"));
}

static cJSON *try_builtin(const Assignment *assignment, cJSON *record)
{
	g_autoptr(Subject) subject = subject_of_record(record, nullptr);
	g_autofree bool *wanted = subject ? g_new0(bool, subject->mutants->len + 1) : nullptr;

	if (!subject || !mutants_find_invalid(subject, wanted, nullptr))
		return cJSON_CreateObject();
	array_each (Mutant, mutant, subject->mutants)
		wanted[mutant->id] = !wanted[mutant->id];
	g_autofree char *text =
		builtin_write_one((Assignment){ assignment->session, subject, nullptr, wanted,
						assignment->seed, nullptr, false },
				  record);

	return text && strlen(text) <= MAX_EXEMPLAR_BYTES ? rehearse(record, text)
							  : cJSON_CreateObject();
}

/* The same shape first, and then the shortest. */
static int better_first(const void *left, const void *right, void *shape)
{
	const Function *a = *(Function *const *)left, *b = *(Function *const *)right;
	int by_shape = text_is(function_shape(b), shape) - text_is(function_shape(a), shape);

	return by_shape ? by_shape : (int)(a->end - a->start) - (int)(b->end - b->start);
}

static GPtrArray *neighbours_of(const Function *target, const char *shape)
{
	GPtrArray *neighbours = g_ptr_array_new();

	array_each (Function, function, source_functions((Source *)target->source))
		if (function->export_name && !function->is_private && !function->unreadable &&
		    function->kind != FUNCTION_FACTORY_MADE && mutants_any_counts(function) &&
		    !functions_are_alike(function, target))
			g_ptr_array_add(neighbours, function);
	g_ptr_array_sort_with_data(neighbours, better_first, (void *)shape);
	return neighbours;
}

static cJSON *task_for_neighbour(const cJSON *record, const Function *neighbour)
{
	cJSON *other = record_for_another_task(record);
	cJSON *task = json_get(other, "task");

	json_set_str(task, "file", neighbour->source->path);
	json_set_str(task, "function", neighbour->name);
	json_set_str(task, "test_path", json_str(record, "task.test_path"));
	json_set(task, "style", cJSON_Duplicate(json_get(record, "task.style"), true));
	json_set_bool(task, "ignore_existing", true);
	return other;
}

static void find_builtin(const Assignment *assignment, cJSON *record)
{
	g_autoptr(GPtrArray) neighbours = neighbours_of(assignment->subject->targets->pdata[0],
							json_str(record, "task.shape"));

	for (guint i = 0; i < MIN(neighbours->len, MAX_TRIED); i++) {
		const Function *neighbour = neighbours->pdata[i];
		g_autoptr(cJSON) other = task_for_neighbour(record, neighbour);
		const cJSON *rehearsal = try_once(assignment, other, try_builtin);

		if (!rehearsal_survived(rehearsal))
			continue;
		const char *text = record_test_text(rehearsal);
		cJSON *exemplar =
			json_set(json_get(record, "task"), "exemplar", cJSON_CreateObject());

		json_set_str(exemplar, "file", neighbour->source->path);
		json_set_str(exemplar, "function", neighbour->name);
		json_set_str(
			exemplar, "text",
			text + (g_str_has_prefix(text, RECORDED_MARK) ? sizeof RECORDED_MARK : 0));
		return;
	}
}

bool exemplar_provide(const Assignment *assignment, GError **error)
{
	cJSON *record = assignment->records->pdata[0];

	if (json_get(record, "task.exemplar"))
		return check_given(assignment, json_get(record, "task.exemplar"), error);
	find_builtin(assignment, record);
	return true;
}
