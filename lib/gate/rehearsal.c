#include "gate/rehearsal.h"

#include "base/text.h"
#include "gate/compile.h"
#include "gate/mutation.h"
#include "gate/sandbox.h"
#include "record/record.h"
#include "verdict/verdict.h"

static Runners *runners;

cJSON *rehearse(const cJSON *record, const char *text)
{
	cJSON *draft = record_for_same_task(record);
	g_autoptr(GPtrArray) batch = g_ptr_array_new();

	cJSON_DeleteItemFromObjectCaseSensitive(json_get(draft, "task"), "min_score");
	record_set_test(draft, text, "rehearsal");
	g_ptr_array_add(batch, draft);
	if (!runners)
		runners = runners_new(mutation_measure_after_run);
	sandbox_check(draft);
	if (!record_is_stopped(draft))
		compile_records(batch);
	if (!record_is_stopped(draft))
		runners_measure(runners, draft);
	verdict_decide(draft);
	return draft;
}

bool rehearsal_survived(const cJSON *rehearsal)
{
	return text_is(json_str(rehearsal, "verdict.outcome"), "survived");
}

void rehearsal_close(void)
{
	g_clear_pointer(&runners, runners_free);
}
