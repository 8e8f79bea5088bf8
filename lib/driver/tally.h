/* A run in numbers. */
#pragma once

#include "plan/ledger.h"

/*
 * {tasks, survived, rejected, unmeasured, skipped, pending, review, files, done, reasons: {WORD:
 * N}} by each task's last result. `review` counts among the survivors. The caller owns it.
 */
cJSON *tally_take(const Ledger *ledger);

/* The driver's exit status for a run with these counts. */
int tally_exit_status(const cJSON *tally, bool is_verify);
