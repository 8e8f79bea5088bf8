#include "driver/tally.h"

#include "base/text.h"
#include "driver/run.h"
#include "plan/next.h"

static void count(cJSON *counts, const char *key)
{
	json_set_number(counts, key, json_int(counts, key, 0) + 1);
}

cJSON *tally_take(const Ledger *ledger)
{
	g_autoptr(GPtrArray) deliverables = next_deliverables(ledger);
	cJSON *tally = cJSON_CreateObject();

	json_set_number(tally, "tasks", ledger->tasks->len);
	for (const char *const *key =
		     STRINGS("survived", "rejected", "unmeasured", "skipped", "pending", "review");
	     *key; key++)
		json_set_number(tally, *key, 0);
	json_set_number(tally, "files", run_is_verify(ledger->run) ? 0 : deliverables->len);
	json_set_bool(tally, "done", next_is_done(ledger));
	cJSON *reasons = json_set(tally, "reasons", cJSON_CreateObject());

	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (!entry_is_final(last)) {
			count(tally, "pending");
			continue;
		}
		count(tally, outcome_word(last->outcome));
		if (last->reason)
			count(reasons, reason_word(last->reason));
		if (text_is(last->route, "review"))
			count(tally, "review");
	}
	return tally;
}

int tally_exit_status(const cJSON *tally, bool is_verify)
{
	if (!json_true(tally, "done"))
		return EXIT_UNMEASURED;
	if (!is_verify && json_int(tally, "survived", 0))
		return EXIT_DONE;
	if (json_int(tally, "rejected", 0))
		return EXIT_REJECTED;
	if (json_int(tally, "unmeasured", 0) || (is_verify && json_int(tally, "skipped", 0)))
		return EXIT_UNMEASURED;
	return EXIT_DONE;
}
