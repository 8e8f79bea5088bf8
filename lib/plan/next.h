/* What a run has still to do and what it can deliver, as pure functions of its ledger. */
#pragma once

#include "plan/ledger.h"

/* A test file that has passed the gate as a whole. */
typedef struct {
	char *path;         /* relative to the project's root; no other Deliverable has it */
	const Entry *proof; /* the survivor or merge whose candidate is the file */
	GPtrArray *parts;   /* Entry: the survivors that it holds */
} Deliverable;

/*
 * Write to stdout the tasks that are unfinished, the retries that were asked for, and for each
 * module that has no such work left, the merge of its survivors, or the halves of one that failed.
 */
void next_write(const Ledger *ledger);

/* True if next_write() would write nothing. */
bool next_is_done(const Ledger *ledger);

/* The Deliverables so far, in the order of the plan. The caller owns the array. */
GPtrArray *next_deliverables(const Ledger *ledger);
