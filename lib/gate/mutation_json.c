#include "gate/mutation.h"

#include "base/text.h"
#include "gate/report.h"
#include "record/record.h"
#include "toolchain/modules.h"
#include "verdict/score.h"

enum {
	MAX_SHOWN_CHARS = 200
};

static const char *test_name(const cJSON *baseline, int index)
{
	return index < 0 ? nullptr
			 : json_str(cJSON_GetArrayItem(json_get(baseline, "tests"), index), "name");
}

static void set_code(cJSON *entry, const char *key, const char *code)
{
	g_autofree char *line = text_one_line(code, MAX_SHOWN_CHARS);

	json_set_str(entry, key, g_utf8_strlen(code, -1) > MAX_SHOWN_CHARS ? line : code);
}

static void append_mutant(cJSON *list, const Attempt *result, const cJSON *baseline)
{
	const Mutant *mutant = result->mutant;
	const char *killer = test_name(baseline, result->finding.test);
	cJSON *entry = json_append_object(list);

	json_set_number(entry, "id", mutant->id);
	json_set_str(entry, "file", mutant->function->source->path);
	json_set_str(entry, "function", mutant->function->name);
	json_set_str(entry, "family", mutant->family);
	json_set_number(entry, "line", mutant->line);
	json_set_number(entry, "column", mutant->column);
	json_set_number(entry, "end_line", mutant->end_line);
	json_set_number(entry, "end_column", mutant->end_column);
	set_code(entry, "original", mutant->original);
	set_code(entry, "replacement", mutant->replacement);
	json_set_str(entry, "status", mutant_status_word(result->finding.status));
	json_set_bool(entry, "counts", kill_counts(result));
	if (mutant->whole_body)
		json_set_bool(entry, "whole_body", true);
	if (killer)
		json_set_str(entry, "killed_by", killer);
	if (result->finding.line)
		json_set_number(entry, "killed_at", result->finding.line);
}

static bool test_imports(const Candidate *candidate, const char *file)
{
	const Project *project = candidate->subject->project;
	g_autoptr(Source) test =
		source_parse(candidate->test_path, record_test_text(candidate->record));

	array_each (Import, import, source_imports(test)) {
		g_autofree char *path = project_resolve(project, test->path, import->specifier);
		g_autoptr(GPtrArray) reached =
			path && !import->is_type_only ? modules_reached(project, path) : nullptr;

		if (reached &&
		    g_ptr_array_find_with_equal_func(reached, file, g_str_equal, nullptr))
			return true;
	}
	return false;
}

static void append_target(cJSON *list, const Candidate *candidate, const cJSON *baseline,
			  int target)
{
	const Function *function = candidate->subject->targets->pdata[target];
	cJSON *entry = json_append_object(list);
	bool loaded = report_calls(baseline, target) > 0 ||
		      json_has_number(json_get(baseline, "loaded"), target);

	json_set_str(entry, "file", function->source->path);
	json_set_str(entry, "function", function->name);
	json_set_bool(entry, "imported", loaded || test_imports(candidate, function->source->path));
	json_set_bool(entry, "loaded", loaded);
	json_set_number(entry, "calls", report_calls(baseline, target));
}

/* The passing tests that failed under no mutant. */
static cJSON *idle_tests(const cJSON *baseline, const GArray *results)
{
	int count = json_count(baseline, "tests"), index = 0;
	g_autofree bool *useful = g_new0(bool, count + 1);
	cJSON *names = cJSON_CreateArray();

	for (guint i = 0; i < results->len; i++) {
		const GArray *failed = g_array_index(results, Attempt, i).failed_tests;

		for (guint j = 0; failed && j < failed->len; j++)
			useful[MIN(g_array_index(failed, int, j), count)] = true;
	}
	json_each (test, json_get(baseline, "tests"))
		if (!useful[index++] && text_is(json_str(test, "state"), "passed"))
			json_append_str(names, json_str(test, "name"));
	return names;
}

cJSON *mutation_to_json(const Candidate *candidate, const cJSON *baseline, const GArray *results)
{
	cJSON *evidence = cJSON_CreateObject();
	cJSON *targets = cJSON_CreateArray(), *mutants = cJSON_CreateArray();

	for (guint target = 0; target < candidate->subject->targets->len; target++)
		append_target(targets, candidate, baseline, (int)target);
	/* A function that the test never calls was not measured, and is in no count. */
	for (guint i = 0; i < results->len; i++) {
		const Attempt *result = &g_array_index(results, Attempt, i);

		if (report_calls(baseline, result->mutant->target) > 0)
			append_mutant(mutants, result, baseline);
	}
	json_each (target, targets)
		if (json_int(target, "calls", 0) > 0)
			tally_write(tally_of(mutants, target), target);
	if (json_first(mutants)) {
		tally_write(tally_of(mutants, nullptr), evidence);
		json_set(evidence, "idle_tests", idle_tests(baseline, results));
	}
	json_set(evidence, "targets", targets);
	json_set(evidence, "mutants", mutants);
	return evidence;
}
