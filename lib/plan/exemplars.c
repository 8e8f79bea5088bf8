#include "plan/exemplars.h"

#include "base/text.h"
#include "gate/called.h"
#include "gate/subject.h"
#include "plan/scope.h"
#include "record/record.h"
#include "syntax/shape.h"

/* A model shown the test of a twin would only have to rename it. */
static bool check_unlike(const Function *shown, const Function *planned, const char *path,
			 GError **error)
{
	if (text_is(shown->source->path, planned->source->path) &&
	    text_is(shown->name, planned->name))
		return fail(
			error, REASON_BAD_TASK,
			"'%s' tests %s, which is in the plan; choose a test of another function",
			path, shown->name);
	return !functions_are_alike(shown, planned) ||
	       fail(error, REASON_BAD_TASK,
		    "'%s' tests %s, which is too like %s; choose a test of another function", path,
		    shown->name, planned->name);
}

static bool give(cJSON *record, const char *shape, const Source *test, const Subject *tested,
		 GError **error)
{
	const Function *shown = tested->targets->pdata[0];
	g_autoptr(Subject) subject = subject_of_record(record, error);
	const Function *planned = subject ? subject->targets->pdata[0] : nullptr;

	if (!planned)
		return false;
	array_each (Function, called, tested->targets)
		if (!check_unlike(called, planned, test->path, error))
			return false;
	const char *own_shape = json_str(record, "task.shape");

	if (!text_is(own_shape ? own_shape : function_shape(planned), shape))
		return true;
	cJSON *exemplar = json_set(json_get(record, "task"), "exemplar", cJSON_CreateObject());

	json_set_str(exemplar, "file", shown->source->path);
	json_set_str(exemplar, "function", shown->name);
	json_set_str(exemplar, "path", test->path);
	json_set_str(exemplar, "text", test->text);
	return true;
}

static Subject *subject_of_test(const Project *project, Source *test, GError **error)
{
	g_autoptr(GPtrArray) called = called_functions(project, test);
	g_autoptr(Subject) subject = subject_new(project);

	array_each (CalledFunction, each, called)
		subject_add(subject, each->file, each->function, nullptr, nullptr);
	if (subject->targets->len)
		return g_steal_pointer(&subject);
	fail(error, REASON_BAD_TASK, "'%s' calls no function of the project; choose a test",
	     test->path);
	return nullptr;
}

bool exemplars_give(const GPtrArray *records, const char *shape, const char *path, GError **error)
{
	g_autoptr(GPtrArray) scope = scope_new();

	if (!scope_add(scope, path, error))
		return false;
	if (scope->len != 1)
		return fail(error, REASON_BAD_TASK, "'%s' is not one file; name a test", path);
	const Selection *found = scope->pdata[0];
	g_autoptr(Source) test = source_read(found->project->root, found->file, error);
	g_autoptr(Subject) shown = test ? subject_of_test(found->project, test, error) : nullptr;

	if (!shown)
		return false;
	array_each (cJSON, record, records)
		if (!record_is_stopped(record) &&
		    text_is(json_str(record, "project.root"), found->project->root) &&
		    !give(record, shape, test, shown, error))
			return false;
	return true;
}
