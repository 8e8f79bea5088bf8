#include "gate/subject.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

Subject *subject_new(const Project *project)
{
	Subject *subject = g_new(Subject, 1);

	*subject = (Subject){
		.project = project,
		.sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
		.targets = g_ptr_array_new(),
		.mutants = mutants_new(),
	};
	return subject;
}

void subject_free(Subject *subject)
{
	if (!subject)
		return;
	g_ptr_array_unref(subject->mutants);
	g_ptr_array_unref(subject->targets);
	g_ptr_array_unref(subject->sources);
	g_free(subject);
}

static Source *load_source(Subject *subject, const char *file, GError **error)
{
	array_each (Source, source, subject->sources)
		if (text_is(source->path, file))
			return source;
	g_autofree char *checked = project_path(subject->project, file, error);
	Source *source = checked ? source_read(subject->project->root, file, error) : nullptr;

	if (source)
		g_ptr_array_add(subject->sources, source);
	return source;
}

bool subject_add(Subject *subject, const char *file, const char *function, const char *hash,
		 GError **error)
{
	Source *source = load_source(subject, file, error);

	if (!source)
		return false;
	const Function *target = source_function(source, function);
	g_autofree char *current = target ? function_hash(target) : nullptr;

	if (hash && !text_is(hash, current))
		return fail(error, REASON_STALE_TASK,
			    "%s#%s has changed since this task was planned; plan it again", file,
			    function);
	if (!target)
		return fail(error, REASON_BAD_TASK, "'%s' has no function '%s'; check its name",
			    file, function);
	if (target->unreadable)
		return fail(
			error, REASON_TARGET_UNREADABLE,
			"cannot parse %s#%s (line %u); mend its syntax, or choose another target",
			file, function, target->line);
	mutants_add(subject->mutants, target, (int)subject->targets->len);
	g_ptr_array_add(subject->targets, (void *)target);
	return true;
}

static bool add_named(Subject *subject, const cJSON *target, GError **error)
{
	const char *file = json_str(target, "file");
	const char *function = json_str(target, "function");

	if (!file || !function)
		return fail(error, REASON_BAD_TASK,
			    "the task names no file and function; make it with sc-plan");
	return subject_add(subject, file, function, json_str(target, "hash"), error);
}

Subject *subject_of_record(const cJSON *record, GError **error)
{
	const Project *project = project_of_record(record, error);

	if (!project)
		return nullptr;
	g_autoptr(Subject) subject = subject_new(project);

	if (json_count(record, "task.targets") == 0)
		return add_named(subject, json_get(record, "task"), error)
			       ? g_steal_pointer(&subject)
			       : nullptr;
	json_each (target, json_get(record, "task.targets"))
		if (!add_named(subject, target, error))
			return nullptr;
	return g_steal_pointer(&subject);
}

void subject_put_switched(const Subject *subject, GPtrArray *files)
{
	array_each (Source, source, subject->sources) {
		g_autofree char *text = source_switched(source, subject->targets, subject->mutants);

		text_files_put(files, source->path, text);
	}
}

void subject_put_edited(const Subject *subject, GPtrArray *files)
{
	array_each (Source, source, subject->sources) {
		g_autofree char *text = source_harmlessly_edited(source, subject->targets);

		text_files_put(files, source->path, text);
	}
}

const Project *subject_expected_project(void)
{
	const char *root = g_getenv("SIDECREW_WARM");

	return root && *root ? project_open(root, nullptr) : nullptr;
}
