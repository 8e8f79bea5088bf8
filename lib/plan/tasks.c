#include "plan/tasks.h"

#include "base/text.h"
#include "plan/conventions.h"
#include "plan/reader.h"
#include "record/record.h"

cJSON *task_record_new(const Project *project, const char *id, const PlanOptions *options)
{
	cJSON *record = record_new("test", id);

	json_set(record, "project", project_to_json(project));
	cJSON *task = json_set(record, "task", cJSON_CreateObject());

	if (options->min_score >= 0)
		json_set_number(task, "min_score", options->min_score);
	if (options->ignore_existing)
		json_set_bool(task, "ignore_existing", true);
	return record;
}

void task_set_target(cJSON *task, const Function *function)
{
	g_autofree char *hash = function_hash(function);

	json_set_str(task, "file", function->source->path);
	json_set_str(task, "function", function->name);
	json_set_str(task, "hash", hash);
}

cJSON *task_for_function(const Project *project, const Function *function, bool is_barren,
			 const char *test_path, const PlanOptions *options)
{
	const Source *source = function->source;
	g_autofree char *id = g_strconcat(source->path, "#", function->name, nullptr);
	cJSON *record = task_record_new(project, id, options);
	cJSON *task = json_get(record, "task");

	task_set_target(task, function);
	json_set_number(task, "line", function->line);
	json_set_str(task, "test_path", test_path);
	json_set(task, "import", convention_import(project, function, test_path));
	json_set(task, "style", convention_style(project, source, test_path));
	if (function->unreadable)
		record_stop(record, REASON_UNREADABLE,
			    "cannot parse %s (line %u); mend or simplify its syntax", id,
			    function->line);
	else if (is_barren)
		record_stop(record, REASON_NO_MUTANTS, "%s has nothing to mutate", id);
	return record;
}

typedef struct {
	const PlanOptions *options;
	GHashTable *written; /* the hash of each root and id, since operands may overlap */
} Planner;

static void write_once(Planner *planner, const cJSON *record)
{
	g_autofree char *key =
		g_strconcat(json_str(record, "project.root"), "/", json_str(record, "id"), nullptr);

	if (g_hash_table_add(planner->written, text_hash(key, strlen(key))))
		record_write(record);
}

static void write_unreadable(Planner *planner, const Selection *selection, const char *why)
{
	g_autoptr(cJSON) record =
		task_record_new(selection->project, selection->file, planner->options);

	json_set_str(json_get(record, "task"), "file", selection->file);
	record_stop(record, REASON_UNREADABLE, "%s", why);
	write_once(planner, record);
}

static bool is_unchanged(const Function *function, Source *old)
{
	const Function *before = old ? source_function(old, function->name) : nullptr;

	if (!before)
		return false;
	g_autofree char *now = function_hash(function);
	g_autofree char *then = function_hash(before);

	return text_is(now, then);
}

/* A syntax error outside every known function may be hiding others. */
static bool may_hide_functions(Source *source)
{
	array_each (Function, function, source_functions(source))
		if (function->unreadable && function->export_name)
			return false;
	return source_first_error(source) != 0;
}

static void plan_source(Planner *planner, const Reading *reading, Source *old)
{
	const Selection *selection = reading->selection;
	Source *source = reading->source;

	array_each (Function, function, reading->functions) {
		if (is_unchanged(function, old))
			continue;
		const char *test_path = convention_test_path(selection->project, selection->file);
		g_autoptr(cJSON) record =
			task_for_function(selection->project, function,
					  g_hash_table_contains(reading->barren, function),
					  test_path, planner->options);

		write_once(planner, record);
	}
	if (!selection->function && may_hide_functions(source)) {
		g_autofree char *why =
			g_strdup_printf("cannot parse '%s' at line %u, so functions may have been "
					"missed; mend or simplify its syntax",
					source->path, source_first_error(source));

		write_unreadable(planner, selection, why);
	}
}

static void plan_file(const Reading *reading, void *data)
{
	Planner *planner = data;
	const Since *since = planner->options->since;
	g_autofree char *path = selection_path(reading->selection);
	g_autoptr(Source) old = since ? since_old_source(since, path) : nullptr;

	if (reading->source)
		plan_source(planner, reading, old);
	else
		write_unreadable(planner, reading->selection, reading->error->message);
}

static bool is_wanted(const Selection *selection, const Since *since)
{
	g_autofree char *path = selection_path(selection);

	return (!since || since_touched(since, path)) &&
	       (selection->named || convention_wants_tests(selection->project, selection->file));
}

static bool check_named(const Selection *selection, GError **error)
{
	if (convention_is_test(selection->project, selection->file))
		return fail(error, REASON_BAD_TASK,
			    "'%s' is a test; name its source, or gate it with 'sidecrew verify'",
			    selection->file);
	g_autoptr(Source) source = source_read(selection->project->root, selection->file, error);

	if (!source)
		return false;
	if (selection->function)
		return scope_function(source, selection->function, error) != nullptr;
	if (source_first_error(source))
		return fail(error, REASON_BAD_TASK,
			    "cannot parse '%s' at line %u; mend its syntax, or name one of its "
			    "functions as FILE#FUNCTION",
			    selection->file, source_first_error(source));
	return true;
}

bool plan_tests(const GPtrArray *scope, const PlanOptions *options, GError **error)
{
	g_autoptr(GHashTable) written =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	g_autoptr(GPtrArray) wanted = g_ptr_array_new();

	array_each (Selection, selection, scope)
		if (selection->named && !check_named(selection, error))
			return false;
	array_each (Selection, selection, scope)
		if (is_wanted(selection, options->since))
			g_ptr_array_add(wanted, selection);
	reader_each(wanted, plan_file, &(Planner){ options, written });
	return true;
}
