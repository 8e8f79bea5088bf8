/* Seeded properties of the verdict, over random evidence. */
#include "verdict/verdict.h"

#include "base/text.h"
#include "verdict/score.h"

enum {
	SEED = 20270105,
	SAMPLES = 1000,
};

static const char SOUND_UP_TO_MUTATION[] =
	"{\"v\":1,\"kind\":\"test\",\"task\":{\"file\":\"a.ts\",\"function\":\"f\"},"
	"\"candidate\":{\"files\":[{\"path\":\"a.test.ts\",\"text\":\"\"}]},\"sandbox\":{},"
	"\"compile\":{\"ok\":true},\"run\":{\"ok\":true,\"ran\":1,\"failed\":0,\"repeat\":{\"ok\":"
	"true}},"
	"\"mutation\":{\"mutants\":[],\"confirmed\":[],"
	"\"targets\":[{\"file\":\"a.ts\",\"function\":\"f\",\"loaded\":true,\"calls\":1}]}}";

/* A record with sound evidence. *deserves is worked out here from the rules, not by the verdict. */
static cJSON *random_record(GRand *random, bool *deserves)
{
	static const char *const statuses[] = { "killed",  "killed", "crashed",    "timeout",
						"invalid", "missed", "no_coverage" };
	cJSON *record = cJSON_Parse(SOUND_UP_TO_MUTATION);
	cJSON *mutation = json_get(record, "mutation"), *mutants = json_get(mutation, "mutants");
	int least_tenths = g_rand_int_range(random, 0, 9), noticed = 0, valid = 0;

	for (int id = 1, count = g_rand_int_range(random, 1, 12); id <= count; id++) {
		const char *status = statuses[g_rand_int_range(random, 0, G_N_ELEMENTS(statuses))];
		bool whole_body = id == 1 && g_rand_boolean(random);
		bool counts = text_is(status, "killed") && !whole_body && g_rand_boolean(random);
		cJSON *mutant = json_append_object(mutants);

		json_set_number(mutant, "id", id);
		json_set_str(mutant, "file", "a.ts");
		json_set_str(mutant, "function", "f");
		json_set_str(mutant, "status", status);
		json_set_bool(mutant, "counts", counts);
		json_set_bool(mutant, "whole_body", whole_body);
		if (counts && g_rand_boolean(random))
			cJSON_AddItemToArray(json_get(mutation, "confirmed"),
					     cJSON_CreateNumber(id));
		noticed += text_in(status, STRINGS("killed", "crashed", "timeout"));
		valid += !text_is(status, "invalid");
	}
	tally_write(tally_of(mutants, nullptr), mutation);
	tally_write(tally_of(mutants, nullptr), json_first(json_get(mutation, "targets")));
	json_set_number(json_get(record, "task"), "min_score", least_tenths / 10.0);
	*deserves = json_count(mutation, "confirmed") > 0 && noticed * 10 >= least_tenths * valid;
	return record;
}

static bool has_outcome(cJSON *record, const char *outcome)
{
	verdict_decide(record);
	return text_is(json_str(record, "verdict.outcome"), outcome);
}

static void survival_follows_the_rules(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
	int survivors = 0;

	for (int i = 0; i < SAMPLES; i++) {
		bool deserves;
		g_autoptr(cJSON) record = random_record(random, &deserves);

		g_assert_cmpint(has_outcome(record, "survived"), ==, deserves);
		g_assert_cmpstr(json_str(record, "verdict.reason"), !=, "bad_evidence");
		survivors += deserves;
	}
	g_assert_cmpint(survivors, >, SAMPLES / 10);
}

static void damaged_evidence_is_never_judged(void)
{
	static const struct {
		const char *parent, *key, *value; /* nullptr: remove it */
	} damage[] = {
		{ "", "kind", "\"other\"" },
		{ "", "candidate", nullptr },
		{ "", "sandbox", nullptr },
		{ "", "compile", nullptr },
		{ "", "run", nullptr },
		{ "", "mutation", nullptr },
		{ "compile", "ok", "null" },
		{ "compile", "ok", "\"true\"" },
		{ "compile", "errors", "[{}]" },
		{ "run", "ok", "false" },
		{ "run", "ran", "0" },
		{ "run", "failed", "1" },
		{ "run", "repeat", nullptr },
		{ "mutation", "killed", "99" },
		{ "mutation", "confirmed", "[99]" },
		{ "mutation", "mutants", "[]" },
		{ "mutation", "targets", "[]" },
		{ "task", "function", "\"g\"" },
		{ "", "stopped", "{\"reason\":\"fine\"}" },
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int i = 0; i < SAMPLES; i++) {
		bool deserves;
		g_autoptr(cJSON) record = random_record(random, &deserves);
		int choice = i % (int)G_N_ELEMENTS(damage);
		cJSON *parent =
			*damage[choice].parent ? json_get(record, damage[choice].parent) : record;

		verdict_decide(record);
		cJSON_DeleteItemFromObject(parent, damage[choice].key);
		if (damage[choice].value)
			json_set(parent, damage[choice].key, cJSON_Parse(damage[choice].value));
		g_assert_true(has_outcome(record, "unmeasured"));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/verdict/survival-follows-the-rules", survival_follows_the_rules);
	g_test_add_func("/verdict/damaged-evidence", damaged_evidence_is_never_judged);
	return g_test_run();
}
