#include "verdict/score.h"

#include "base/text.h"

#include <math.h>
#include <stddef.h>

static const struct {
	const char *status;
	size_t offset;
} counts[] = {
	{ "killed", offsetof(Tally, killed) },           { "crashed", offsetof(Tally, crashed) },
	{ "timeout", offsetof(Tally, timeout) },         { "missed", offsetof(Tally, missed) },
	{ "no_coverage", offsetof(Tally, no_coverage) }, { "invalid", offsetof(Tally, invalid) },
};

static int *count_of(Tally *tally, const char *status)
{
	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		if (text_is(status, counts[i].status))
			return G_STRUCT_MEMBER_P(tally, counts[i].offset);
	return &tally->unknown;
}

bool mutant_is_in(const cJSON *mutant, const cJSON *target)
{
	return !target || (text_is(json_str(mutant, "function"), json_str(target, "function")) &&
			   text_is(json_str(mutant, "file"), json_str(target, "file")));
}

Tally tally_of(const cJSON *mutants, const cJSON *target)
{
	Tally tally = {};

	json_each (mutant, mutants) {
		if (!mutant_is_in(mutant, target))
			continue;
		int *count = count_of(&tally, json_str(mutant, "status"));

		++*count;
		if (count == &tally.invalid || json_true(mutant, "whole_body"))
			continue;
		tally.countable++;
		if (count == &tally.killed)
			++*(json_true(mutant, "counts") ? &tally.counted : &tally.weak);
	}
	return tally;
}

int tally_valid(Tally tally)
{
	return tally.killed + tally.crashed + tally.timeout + tally.missed + tally.no_coverage;
}

double tally_score(Tally tally)
{
	int valid = tally_valid(tally);

	return valid ? (double)(tally.killed + tally.crashed + tally.timeout) / valid : 0;
}

static bool mutant_is_caught(const cJSON *mutant)
{
	return text_in(json_str(mutant, "status"), STRINGS("killed", "crashed", "timeout"));
}

cJSON *score_new_catches(const cJSON *record)
{
	cJSON *ids = cJSON_CreateArray();

	json_each (mutant, json_get(record, "mutation.mutants"))
		if (mutant_is_new_catch(record, mutant))
			cJSON_AddItemToArray(ids, cJSON_CreateNumber(json_int(mutant, "id", 0)));
	return ids;
}

void tally_write(Tally tally, cJSON *object)
{
	if (tally_valid(tally) > 0)
		json_set_number(object, "score", round(tally_score(tally) * 1e4) / 1e4);
	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		json_set_number(object, counts[i].status, *count_of(&tally, counts[i].status));
}

bool tally_matches(Tally tally, const cJSON *object)
{
	g_autoptr(cJSON) expected = cJSON_CreateObject();

	tally_write(tally, expected);
	json_each (field, expected)
		if (!cJSON_Compare(field, json_get(object, field->string), true))
			return false;
	return tally.unknown == 0;
}

bool mutant_was_caught_before(const cJSON *record, const cJSON *mutant)
{
	return json_has_number(json_get(record, "existing.caught"), json_int(mutant, "id", 0));
}

bool mutant_is_new_catch(const cJSON *record, const cJSON *mutant)
{
	return mutant_is_caught(mutant) && !mutant_was_caught_before(record, mutant);
}
