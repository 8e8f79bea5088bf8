/* One pipeline of stages over one shard, and the keeper of what comes out of it. */
#pragma once

#include "base/error.h"

enum {
	LANE_INTERRUPTED = 130
};

/*
 * Run `command FILE`, which must write to descriptor 3 a finished record for each one in FILE, and
 * append those to the run's results. An empty line on stdout marks each. If the command is killed,
 * the rest is tried in halves, until the record at fault is found and called unmeasured. On a
 * strained machine it may be stopped and started again later: see driver/throttle.h.
 *
 * The command is stopped at once by a fault that holds for the whole run, by a signal, or by the
 * driver's going. Returns an exit status, with an error unless it is EXIT_DONE or LANE_INTERRUPTED.
 */
int lane_run(const char *run, const char *shard, const char *const *command, GError **error);
