/* Question and answer with a child, one line of JSON each way, over its channel. */
#pragma once

#include "base/json.h"
#include "base/lines.h"
#include "base/proc.h"

enum {
	DIALOGUE_NO_LIMIT = G_MAXINT /* for a child that keeps its own limits */
};

/*
 * The child's reply, which the caller owns. `replies` reads proc->channel_fd. Fails with
 * REASON_WORKER_FAILED, quoting the child's output, if it ends, stays silent for timeout_s or
 * sends something else; the caller then frees the child.
 */
cJSON *dialogue_ask(Proc *proc, Lines *replies, const cJSON *question, int timeout_s,
		    GError **error);
