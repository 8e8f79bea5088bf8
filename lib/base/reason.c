#include "base/reason.h"

#include <glib.h>

#define REASON_ROW(constant, word, outcome) [REASON_##constant] = { word, OUTCOME_##outcome },
static const struct {
	const char *word;
	Outcome outcome;
} reasons[REASON_COUNT] = { [REASON_NONE] = { nullptr, OUTCOME_SURVIVED }, REASONS(REASON_ROW) };

const char *reason_word(Reason reason)
{
	return reasons[reason].word;
}

Reason reason_from_word(const char *word)
{
	for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
		if (g_strcmp0(word, reasons[reason].word) == 0)
			return reason;
	return REASON_NONE;
}

Outcome reason_outcome(Reason reason)
{
	return reasons[reason].outcome;
}

bool reason_stops_run(Reason reason)
{
	return reason == REASON_NO_TOOLCHAIN || reason == REASON_NO_JAIL;
}

const char *outcome_word(Outcome outcome)
{
	static const char *const words[] = { "survived", "rejected", "unmeasured", "skipped" };

	return words[outcome];
}
