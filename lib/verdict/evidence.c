#include "verdict/evidence.h"

#include "base/text.h"
#include "record/record.h"
#include "verdict/score.h"

const cJSON *evidence_mutant(const cJSON *record, int id)
{
	json_each (mutant, json_get(record, "mutation.mutants"))
		if (json_number(mutant, "id", -1) == id)
			return mutant;
	return nullptr;
}

static const char *compile_flaw(const cJSON *record)
{
	const cJSON *ok = json_get(record, "compile.ok");
	bool waived = cJSON_IsNull(ok) && cJSON_IsFalse(json_get(record, "compile.applicable"));

	if (!cJSON_IsTrue(ok) && !waived)
		return "it does not show that the test compiled";
	if (json_count(record, "compile.errors") > 0)
		return "it says that the test compiled, and lists errors";
	return nullptr;
}

static const char *run_flaw(const cJSON *record)
{
	if (!json_true(record, "run.ok"))
		return "it does not show that the test passed";
	if (json_int(record, "run.ran", 0) < 1 || json_int(record, "run.failed", -1) != 0)
		return "it says that the test passed, but not that one ran and none failed";
	if (!json_true(record, "run.repeat.ok"))
		return "it does not show that the test passed again";
	return nullptr;
}

static bool task_names(const cJSON *record, const cJSON *target)
{
	json_each (named, json_get(record, "task.targets"))
		if (mutant_is_in(target, named))
			return true;
	return json_get(record, "task") && mutant_is_in(target, json_get(record, "task"));
}

static const char *targets_flaw(const cJSON *record)
{
	const cJSON *mutants = json_get(record, "mutation.mutants");
	int accounted = 0;

	if (json_count(record, "mutation.targets") != MAX(json_count(record, "task.targets"), 1))
		return "it does not measure each target";
	json_each (target, json_get(record, "mutation.targets")) {
		Tally tally = tally_of(mutants, target);

		if (!task_names(record, target))
			return "it measures a function that the task does not name";
		if (json_int(target, "calls", 0) < 1)
			continue;
		if (!tally_matches(tally, target))
			return "a target's counts are not those of its mutants";
		accounted += tally_valid(tally) + tally.invalid;
	}
	return accounted == cJSON_GetArraySize(mutants) ? nullptr
							: "it lists a mutant of no called target";
}

static const char *mutation_flaw(const cJSON *record)
{
	const cJSON *mutants = json_get(record, "mutation.mutants");

	if (!cJSON_IsArray(mutants) || !cJSON_IsArray(json_get(record, "mutation.targets")))
		return "it holds no mutants";
	if (json_first(mutants) &&
	    !tally_matches(tally_of(mutants, nullptr), json_get(record, "mutation")))
		return "its counts are not those of its mutants";
	json_each (mutant, mutants)
		if (json_true(mutant, "counts") && (json_true(mutant, "whole_body") ||
						    !text_is(json_str(mutant, "status"), "killed")))
			return "it counts a mutant that cannot count";
	json_each (id, json_get(record, "mutation.confirmed"))
		if (!cJSON_IsNumber(id) ||
		    !json_true(evidence_mutant(record, id->valueint), "counts"))
			return "it confirms a kill that it does not list";
	return targets_flaw(record);
}

const char *evidence_flaw(const cJSON *record)
{
	const char *flaw = nullptr;

	if (!text_in(json_str(record, "kind"), STRINGS("test", "merge")))
		return "its kind is neither test nor merge";
	if (!record_test_path(record) || !record_test_text(record))
		return "it holds no candidate";
	if (!cJSON_IsObject(json_get(record, "sandbox")))
		return "it does not show that the static checks were made";
	if ((flaw = compile_flaw(record)) || (flaw = run_flaw(record)))
		return flaw;
	return mutation_flaw(record);
}
