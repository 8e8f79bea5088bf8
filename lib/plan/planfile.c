/* Tasks that a person or another program wrote: NDJSON or a JSON list, of tasks or of records. */
#include "base/file.h"
#include "base/text.h"
#include "mutant/mutant.h"
#include "plan/conventions.h"
#include "plan/exemplars.h"
#include "plan/tasks.h"
#include "record/record.h"
#include "syntax/shape.h"

#include <stdio.h>

enum {
	MAX_PLAN_BYTES = 32 << 20
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
	const char *name;
	int types; /* cJSON's bits */
	const char *expected;
	bool kept; /* as it is written; the others are worked out again */
} Field;

static const Field task_fields[] = {
	{ "file", cJSON_String, "a string", false },
	{ "function", cJSON_String, "a string", false },
	{ "hash", cJSON_String, "a string", false },
	{ "line", cJSON_Number, "a number", false },
	{ "test_path", cJSON_String, "a string", false },
	{ "import", cJSON_Object | cJSON_NULL, "an object or null", true },
	{ "style", cJSON_Object, "an object", true },
	{ "min_score", cJSON_Number, "a number", true },
	{ "ignore_existing", cJSON_True | cJSON_False, "true or false", true },
	{ "shape", cJSON_String, "a string", true },
	{ "exemplar", cJSON_Object, "what sc-plan printed; give a path in an entry of its own",
	  true },
	{},
};

static const Field exemplar_fields[] = {
	{ "shape", cJSON_String, "a string", false },
	{ "exemplar", cJSON_String, "the path of a test", false },
	{},
};

static const Field record_fields[] = {
	{ "v", cJSON_Number, "a number", false },
	{ "kind", cJSON_String, "a string", false },
	{ "id", cJSON_String, "a string", false },
	{ "attempt", cJSON_Number, "a number", false },
	{ "project", cJSON_Object, "an object", false },
	{ "task", cJSON_Object, "an object", false },
	{ "stopped", cJSON_Object | cJSON_NULL, "an object", false },
	{},
};

static bool check_fields(const cJSON *object, const Field *fields, GError **error)
{
	if (!cJSON_IsObject(object))
		return fail(error, REASON_BAD_TASK,
			    "expected an object with \"file\" and \"function\"");
	json_each (item, object) {
		const Field *field = fields;

		while (field->name && !text_is(field->name, item->string))
			field++;
		if (!field->name)
			return fail(error, REASON_BAD_TASK,
				    "unknown field \"%s\"; sc-plan(1) lists the fields",
				    item->string);
		if (!(item->type & field->types))
			return fail(error, REASON_BAD_TASK, "\"%s\" must be %s", field->name,
				    field->expected);
	}
	return true;
}

static bool check_envelope(const cJSON *entry, GError **error)
{
	const char *kind = json_str(entry, "kind");

	if (!check_fields(entry, record_fields, error))
		return false;
	if (json_number(entry, "v", RECORD_VERSION) != RECORD_VERSION ||
	    (kind && !text_is(kind, "test")))
		return fail(error, REASON_BAD_TASK,
			    "\"v\" must be %d and \"kind\" must be \"test\"", RECORD_VERSION);
	return true;
}

static bool check_shape(const char *shape, GError **error)
{
	g_autofree char *shapes = g_strjoinv(", ", (char **)SHAPES);

	return text_in(shape, SHAPES) ||
	       fail(error, REASON_BAD_TASK, "\"shape\" must be one of %s", shapes);
}

static bool check_task(const cJSON *task, GError **error)
{
	double min_score = json_number(task, "min_score", 0);

	if (!check_fields(task, task_fields, error))
		return false;
	if (!json_get(task, "file") || !json_get(task, "function"))
		return fail(error, REASON_BAD_TASK, "a task needs \"file\" and \"function\"");
	if (min_score < 0 || min_score > 1)
		return fail(error, REASON_BAD_TASK, "\"min_score\" must be from 0 to 1");
	return !json_get(task, "shape") || check_shape(json_str(task, "shape"), error);
}

static const char *choose_test_path(const Selection *selection, const cJSON *task, GError **error)
{
	const char *chosen = json_str(task, "test_path");

	if (!chosen)
		return convention_test_path(selection->project, selection->file);
	g_autofree char *path = project_path(selection->project, chosen, error);

	if (path && g_file_test(path, G_FILE_TEST_EXISTS))
		fail(error, REASON_BAD_TASK, "'%s' exists; choose another \"test_path\"", chosen);
	else if (path && !source_is_supported(path))
		fail(error, REASON_BAD_TASK, "'%s' is no name for a test; mend \"test_path\"",
		     chosen);
	else if (path)
		return chosen;
	return nullptr;
}

static cJSON *complete(const Selection *selection, const cJSON *task, const PlanOptions *options,
		       GError **error)
{
	g_autoptr(Source) source = source_read(selection->project->root, selection->file, error);
	const Function *function =
		source ? scope_function(source, json_str(task, "function"), error) : nullptr;
	const char *test_path = function ? choose_test_path(selection, task, error) : nullptr;

	if (!test_path)
		return nullptr;
	g_autoptr(cJSON) record = task_for_function(
		selection->project, function, !mutants_any_counts(function), test_path, options);
	const char *hash = json_str(task, "hash");

	if (hash && !text_is(hash, json_str(record, "task.hash"))) {
		fail(error, REASON_STALE_TASK, "%s has changed since it was planned; plan it again",
		     json_str(record, "id"));
		return nullptr;
	}
	for (const Field *field = task_fields; field->name; field++)
		if (field->kept && json_get(task, field->name))
			json_set(json_get(record, "task"), field->name,
				 cJSON_Duplicate(json_get(task, field->name), true));
	if (json_get(task, "shape")) {
		g_autofree char *id =
			g_strjoin(":", json_str(record, "id"), json_str(task, "shape"), nullptr);

		json_set_str(record, "id", id);
	}
	return g_steal_pointer(&record);
}

static cJSON *record_of_entry(const cJSON *entry, const PlanOptions *options, GError **error)
{
	const cJSON *task = json_get(entry, "task") ? json_get(entry, "task") : entry;
	const char *root = json_str(entry, "project.root");
	g_autoptr(GPtrArray) scope = scope_new();

	if (task != entry && !check_envelope(entry, error))
		return nullptr;
	if (root && text_is(json_str(entry, "stopped.reason"), reason_word(REASON_UNREADABLE)))
		return cJSON_Duplicate(entry, true);
	if (!check_task(task, error))
		return nullptr;
	g_autofree char *operand =
		g_strconcat(root ? root : "", root ? "/" : "", json_str(task, "file"), "#",
			    json_str(task, "function"), nullptr);

	return scope_add(scope, operand, error) ? complete(scope->pdata[0], task, options, error)
						: nullptr;
}

static cJSON *parse_lines(const char *text, GError **error)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autoptr(cJSON) entries = cJSON_CreateArray();

	for (int i = 0; lines[i]; i++) {
		if (!*g_strstrip(lines[i]))
			continue;
		cJSON *entry = json_parse(lines[i], strlen(lines[i]), error);

		if (!entry) {
			g_prefix_error(error,
				       "write one task a line, or a JSON list: line %d: ", i + 1);
			return nullptr;
		}
		cJSON_AddItemToArray(entries, entry);
	}
	return g_steal_pointer(&entries);
}

/* Not file_read(): a plan may come from a pipe, and be larger than any source. */
static char *read_plan(const char *path, GError **error)
{
	FILE *file = fopen(path, "r");
	g_autofree char *text = g_malloc0(MAX_PLAN_BYTES + 1);
	size_t length = file ? fread(text, 1, MAX_PLAN_BYTES + 1, file) : 0;
	bool failed = !file || ferror(file);

	if (file)
		fclose(file);
	if (failed)
		fail(error, REASON_BAD_TASK, "cannot read it; check the path");
	else if (length > MAX_PLAN_BYTES)
		fail(error, REASON_TOO_LARGE, "it is over the limit of %d MiB; split it",
		     MAX_PLAN_BYTES >> 20);
	else
		return g_steal_pointer(&text);
	return nullptr;
}

static cJSON *read_entries(const char *path, GError **error)
{
	g_autofree char *whole = read_plan(path, error);

	if (!whole)
		return nullptr;
	char *text = whole + (g_str_has_prefix(whole, BYTE_ORDER_MARK) ? 3 : 0);

	if (*(text + strspn(text, " \t\r\n")) == '[')
		return json_parse(text, strlen(text), error);
	return parse_lines(text, error);
}

static bool is_exemplar(const cJSON *entry)
{
	return json_get(entry, "exemplar") && !json_get(entry, "function");
}

static bool add_exemplars(const GPtrArray *records, const cJSON *entries, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	json_each (entry, entries) {
		const char *shape = json_str(entry, "shape");

		if (!is_exemplar(entry))
			continue;
		if (!check_fields(entry, exemplar_fields, error) || !check_shape(shape, error) ||
		    !exemplars_give(records, shape, json_str(entry, "exemplar"), error)) {
			g_prefix_error(error, "exemplar: ");
			return false;
		}
		if (!g_hash_table_add(seen, (void *)shape))
			return fail(error, REASON_BAD_TASK, "%s has two exemplars; remove one",
				    shape);
	}
	return true;
}

static bool add_records(GPtrArray *records, const cJSON *entries, const PlanOptions *options,
			GError **error)
{
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	json_each (entry, entries) {
		if (is_exemplar(entry))
			continue;
		cJSON *record = record_of_entry(entry, options, error);

		if (!record || !json_str(record, "id")) {
			if (record)
				fail(error, REASON_BAD_TASK, "it has no \"id\"; plan it again");
			cJSON_Delete(record);
			g_prefix_error(error, "task %u: ", records->len + 1);
			return false;
		}
		g_ptr_array_add(records, record);
		if (!g_hash_table_add(seen, g_strconcat(json_str(record, "project.root"), "/",
							json_str(record, "id"), nullptr)))
			return fail(error, REASON_BAD_TASK,
				    "task %u: %s is listed twice; remove one", records->len,
				    json_str(record, "id"));
	}
	return true;
}

bool plan_from_file(const char *path, const PlanOptions *options, GError **error)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
	g_autoptr(cJSON) entries = read_entries(path, error);

	if (!entries || !add_records(records, entries, options, error) ||
	    !add_exemplars(records, entries, error)) {
		g_prefix_error(error, "plan '%s': ", path);
		return false;
	}
	array_each (cJSON, record, records)
		record_write(record);
	return true;
}
