/* Records for tests that someone else wrote. */
#include "base/file.h"
#include "base/text.h"
#include "gate/called.h"
#include "gate/subject.h"
#include "plan/conventions.h"
#include "plan/tasks.h"
#include "record/record.h"
#include "toolchain/modules.h"

static bool add_named_target(Subject *subject, const char *operand, GError **error)
{
	const char *root = subject->project->root;
	g_autofree char *path = nullptr;
	g_autofree char *name = nullptr;

	if (!scope_split(operand, &path, &name, error))
		return false;
	if (!name || !source_is_supported(path))
		return fail(error, REASON_BAD_TASK,
			    "--target '%s' names no function; write it as FILE#FUNCTION", operand);
	g_autofree char *file = path_relative(path, root);
	g_autoptr(Source) source = source_read(root, file, error);
	const Function *function = source ? scope_function(source, name, error) : nullptr;

	return function && subject_add(subject, file, function->name, nullptr, error);
}

/* A file that cannot be read shows no functions, which is no fault of the test's. */
static void check_imports_readable(const Project *project, const Source *test, GError **error)
{
	g_autoptr(GPtrArray) reached = modules_reached(project, test->path);

	array_each (char, file, reached) {
		g_autoptr(Source) source = source_read(project->root, file, error);

		if (!source)
			return;
	}
}

/* One function that cannot be read must not keep the test from being measured against the rest. */
static void add_called_targets(Subject *subject, Source *test, cJSON *record)
{
	g_autoptr(GPtrArray) called = called_functions(subject->project, test);
	g_autoptr(GError) first_error = nullptr;

	array_each (CalledFunction, each, called)
		subject_add(subject, each->file, each->function, nullptr,
			    first_error ? nullptr : &first_error);
	if (subject->targets->len)
		return;
	if (!first_error)
		check_imports_readable(subject->project, test, &first_error);
	if (source_first_error(test))
		record_stop(record, REASON_SYNTAX_ERROR,
			    "%s:%u: cannot parse this line; mend its syntax", test->path,
			    source_first_error(test));
	else if (first_error)
		record_stop_error(record, first_error);
	else
		record_stop(record, REASON_TARGET_NOT_CALLED,
			    "%s calls no function of the project; call one, or name it with "
			    "--target FILE#FUNCTION",
			    test->path);
}

static void set_targets(cJSON *task, const GPtrArray *targets)
{
	if (targets->len == 0)
		return;
	const Function *first = targets->pdata[0];

	task_set_target(task, first);
	json_set_number(task, "line", first->line);
	if (targets->len == 1)
		return;
	cJSON *list = json_set(task, "targets", cJSON_CreateArray());

	array_each (Function, target, targets)
		task_set_target(json_append_object(list), target);
}

static cJSON *given_record(const Selection *selection, char **targets, const PlanOptions *options,
			   GError **error)
{
	g_autoptr(Source) test = source_read(selection->project->root, selection->file, error);
	g_autoptr(Subject) subject = subject_new(selection->project);
	g_autoptr(cJSON) record = task_record_new(selection->project, selection->file, options);
	cJSON *task = json_get(record, "task");

	if (!test)
		return nullptr;
	if (!path_is_test(test->path) && !convention_declares_cases(test->text)) {
		fail(error, REASON_BAD_TASK,
		     "'%s' is not a test; name one, or write some with 'sidecrew test'",
		     test->path);
		return nullptr;
	}
	for (char **target = targets; target && *target; target++)
		if (!add_named_target(subject, *target, error))
			return nullptr;
	if (!targets)
		add_called_targets(subject, test, record);
	set_targets(task, subject->targets);
	json_set_bool(task, "given", true);
	json_set_str(task, "test_path", test->path);
	record_set_test(record, test->text, "given");
	return g_steal_pointer(&record);
}

bool plan_given(const GPtrArray *scope, char **targets, const PlanOptions *options, GError **error)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	array_each (Selection, selection, scope) {
		g_autofree char *path = selection_path(selection);

		if (selection->function)
			return fail(error, REASON_BAD_TASK,
				    "a test file takes no '#%s'; use --target FILE#FUNCTION",
				    selection->function);
		if ((options->since && !since_touched(options->since, path)) ||
		    (!selection->named &&
		     !convention_is_test(selection->project, selection->file)) ||
		    !g_hash_table_add(seen, g_strdup(path)))
			continue;
		cJSON *record = given_record(selection, targets, options, error);

		if (!record)
			return false;
		g_ptr_array_add(records, record);
	}
	if (records->len == 0 && !options->since)
		return fail(error, REASON_BAD_TASK, "found no test file there; name one");
	array_each (cJSON, record, records)
		record_write(record);
	return true;
}
