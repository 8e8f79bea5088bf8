/*
 * Runs fewer lanes on a strained machine. One lane of a run, the anchor, always goes on. The others
 * yield one at a time, each waiting to become the anchor in its turn.
 */
#pragma once

#include "base/lock.h"

typedef struct {
	const char *run;
	Lock anchor;
	Lock yield; /* held for a while after yielding, so that the others first see what it did */
	gint64 next_look, yielded_at;
} Throttle;

Throttle throttle_open(const char *run);
void throttle_clear(Throttle *throttle);

/* Why this lane should stop its stages now, or nullptr. Cheap enough to call often. */
const char *throttle_reason_to_yield(Throttle *throttle);

/* After yielding: call it until it is true. */
bool throttle_may_resume(Throttle *throttle);
