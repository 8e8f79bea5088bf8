/*
 * The spending cap. Inside a run the sum is kept in the run's folder, for every lane and for
 * `resume`; callers hold the server's turn, which keeps them out of each other's way.
 */
#pragma once

#include "models/server.h"

typedef struct {
	const Server *server;
	double spent, reserved; /* in dollars */
} Budget;

/*
 * Count the most that this request could cost as spent, so that a crash cannot lose it. Fails with
 * REASON_WORKER_FAILED if that would pass the cap.
 */
bool budget_reserve(Budget *budget, const char *request, int max_tokens, GError **error);

/* Count what it did cost instead. Not to be called if that is unknown. */
void budget_settle(Budget *budget, int prompt_tokens, int completion_tokens);
