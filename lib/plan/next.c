#include "plan/next.h"

#include "base/text.h"
#include "plan/conventions.h"
#include "verdict/score.h"

/* One pass over a ledger, which finds both what is pending and what is ready. */
typedef struct {
	const Ledger *ledger;
	bool writes;
	bool pending;
	GPtrArray *deliverables;
} Survey;

/* The tasks that share a test file. */
typedef struct {
	GPtrArray *survivors; /* Entry */
	bool pending;
} Module;

/* Some of a module's survivors, to be merged. A half is the next attempt at its whole. */
typedef struct {
	const GPtrArray *survivors;
	guint first, count;
	int attempt;
} Group;

static void module_free(void *data)
{
	Module *module = data;

	g_ptr_array_unref(module->survivors);
	g_free(module);
}

static void deliverable_free(void *data)
{
	Deliverable *deliverable = data;

	g_free(deliverable->path);
	g_ptr_array_unref(deliverable->parts);
	g_free(deliverable);
}

static void copy_field(cJSON *to, const cJSON *from, const char *key)
{
	if (json_get(from, key))
		json_set(to, key, cJSON_Duplicate(json_get(from, key), true));
}

static void write_attempt(const Ledger *ledger, const Entry *task, int attempt)
{
	g_autoptr(cJSON) record = entry_load(task);

	if (attempt > task->attempt) {
		cJSON *previous = json_set(record, "previous", cJSON_CreateArray());

		json_set_number(record, "attempt", attempt);
		for (int i = task->attempt; i < attempt; i++) {
			g_autoptr(cJSON) result =
				entry_load(ledger_result(ledger, task->root, task->id, i));
			cJSON *earlier = json_append_object(previous);

			copy_field(earlier, result, "candidate");
			copy_field(earlier, result, "verdict");
			record_copy_possible_bugs(record, result);
		}
	}
	record_write(record);
}

static const Entry *member(Group group, guint index)
{
	return group.survivors->pdata[group.first + index];
}

/* Groups that are delivered never overlap, so the place of the first member tells them apart. */
static char *group_path(Group group)
{
	if (group.first == 0)
		return g_strdup(member(group, 0)->test_path);
	g_autofree char *tag = g_strdup_printf("part-%u", group.first + 1);

	return convention_tagged_path(member(group, 0)->test_path, member(group, 0)->file, tag);
}

/* A function may have had a task for each of several shapes. */
static void add_target(cJSON *targets, const cJSON *task)
{
	json_each (known, targets)
		if (text_is(json_str(known, "file"), json_str(task, "file")) &&
		    text_is(json_str(known, "function"), json_str(task, "function")))
			return;
	cJSON *target = json_append_object(targets);

	copy_field(target, task, "file");
	copy_field(target, task, "function");
	copy_field(target, task, "hash");
}

static void write_merge(Group group, const char *id, const char *path)
{
	g_autoptr(cJSON) merge = record_new("merge", id);
	g_autoptr(cJSON) first = entry_load(member(group, 0));

	json_set_number(merge, "attempt", group.attempt);
	copy_field(merge, first, "project");
	copy_field(merge, first, "task");
	cJSON *task = json_get(merge, "task");
	cJSON *targets = json_set(task, "targets", cJSON_CreateArray());
	cJSON *parts = json_set(task, "parts", cJSON_CreateArray());

	json_set_str(task, "test_path", path);
	for (guint i = 0; i < group.count; i++) {
		g_autoptr(cJSON) survivor = entry_load(member(group, i));
		cJSON *part = json_append_object(parts);

		add_target(targets, json_get(survivor, "task"));
		copy_field(part, survivor, "id");
		json_set_str(part, "text", record_test_text(survivor));
		json_set(part, "catches", score_new_catches(survivor));
	}
	record_write(merge);
}

static void deliver(Survey *survey, Group group, const char *path, const Entry *proof)
{
	Deliverable *deliverable = g_new(Deliverable, 1);

	*deliverable = (Deliverable){ g_strdup(path), proof, g_ptr_array_new() };
	for (guint i = 0; i < group.count; i++)
		g_ptr_array_add(deliverable->parts, (void *)member(group, i));
	g_ptr_array_add(survey->deliverables, deliverable);
}

static void survey_group(Survey *survey, Group group)
{
	g_autofree char *path = group_path(group);
	g_autofree char *id = g_strconcat("merge:", path, nullptr);
	const Entry *proof =
		group.count == 1
			? member(group, 0)
			: ledger_result(survey->ledger, member(group, 0)->root, id, group.attempt);
	guint half = (group.count + 1) / 2;

	if (!entry_is_finished(proof)) {
		survey->pending = true;
		if (survey->writes)
			write_merge(group, id, path);
	} else if (proof->outcome == OUTCOME_SURVIVED) {
		deliver(survey, group, path, proof);
	} else {
		survey_group(survey,
			     (Group){ group.survivors, group.first, half, group.attempt + 1 });
		survey_group(survey, (Group){ group.survivors, group.first + half,
					      group.count - half, group.attempt + 1 });
	}
}

/* True for a survivor of one shape that catches no more than one of another has. */
static bool is_outdone(const Entry *survivor, const GPtrArray *earlier)
{
	const char *shape =
		strchr(strrchr(survivor->id, '#') ? strrchr(survivor->id, '#') : "", ':');

	if (!shape)
		return false;
	g_autoptr(cJSON) record = entry_load(survivor);
	g_autoptr(cJSON) catches = score_new_catches(record);

	array_each (Entry, other, earlier) {
		if (strncmp(other->id, survivor->id, (size_t)(shape - survivor->id) + 1) != 0)
			continue;
		g_autoptr(cJSON) rival = entry_load(other);
		g_autoptr(cJSON) theirs = score_new_catches(rival);
		bool has_all = true;

		json_each (id, catches)
			has_all &= json_has_number(theirs, id->valueint);
		if (has_all)
			return true;
	}
	return false;
}

static void survey_task(Survey *survey, const Entry *task, Module *module)
{
	const Entry *last = ledger_last(survey->ledger, task);

	if (entry_is_final(last)) {
		if (last->outcome == OUTCOME_SURVIVED && *last->test_path &&
		    !is_outdone(last, module->survivors))
			g_ptr_array_add(module->survivors, (void *)last);
		return;
	}
	survey->pending = module->pending = true;
	if (survey->writes)
		write_attempt(survey->ledger, task,
			      last ? last->attempt + entry_is_finished(last) : task->attempt);
}

/* The cases of a private function stand among those of its callers, and only add to them. */
static int exports_first(const void *left, const void *right)
{
	return (*(Entry **)left)->is_private - (*(Entry **)right)->is_private;
}

static Survey survey_ledger(const Ledger *ledger, bool writes)
{
	Survey survey = { ledger, writes, false, g_ptr_array_new_with_free_func(deliverable_free) };
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(module_free);
	g_autoptr(GHashTable) by_path =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	array_each (Entry, task, ledger->tasks) {
		g_autofree char *path = g_strconcat(task->root, "/", task->test_path, nullptr);
		Module *module = g_hash_table_lookup(by_path, path);

		if (!module) {
			module = g_new(Module, 1);
			*module = (Module){ .survivors = g_ptr_array_new() };
			g_ptr_array_add(modules, module);
			g_hash_table_insert(by_path, g_steal_pointer(&path), module);
		}
		survey_task(&survey, task, module);
	}
	array_each (Module, module, modules) {
		g_ptr_array_sort(module->survivors, exports_first);
		if (!module->pending && module->survivors->len)
			survey_group(&survey,
				     (Group){ module->survivors, 0, module->survivors->len, 0 });
	}
	return survey;
}

void next_write(const Ledger *ledger)
{
	g_ptr_array_unref(survey_ledger(ledger, true).deliverables);
}

bool next_is_done(const Ledger *ledger)
{
	Survey survey = survey_ledger(ledger, false);

	g_ptr_array_unref(survey.deliverables);
	return !survey.pending;
}

GPtrArray *next_deliverables(const Ledger *ledger)
{
	return survey_ledger(ledger, false).deliverables;
}
