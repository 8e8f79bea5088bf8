/*
 * What a run has planned and finished, read from its folder:
 *
 *   plan.ndjson       the tasks
 *   results/NAME      finished records, appended as they come, each file by one writer in its life
 *
 * Files are read in the order of their names, and a later record replaces an earlier one of the
 * same project, id and attempt. A line with no newline was torn, and is ignored. Only an index is
 * held in memory.
 */
#pragma once

#include "record/record.h"

#include <sys/types.h>

/* One record on disk. Its strings are never nullptr, and belong to the ledger. */
typedef struct {
	const char *root, *id, *file, *test_path;
	int attempt;
	bool is_private; /* no test can import its function */
	bool judged;     /* it has a verdict, and the next two follow from that */
	Outcome outcome;
	Reason reason;
	const char *route;
	const char *path;
	off_t offset;
	size_t length;
} Entry;

typedef struct {
	char *run;
	GPtrArray *tasks;    /* Entry, in the order of the plan */
	GPtrArray *roots;    /* of their projects */
	GHashTable *results; /* Entry, by a private key */
	GStringChunk *strings;
} Ledger;

Ledger *ledger_open(const char *run, GError **error);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

/* The result of that attempt, or nullptr. */
const Entry *ledger_result(const Ledger *ledger, const char *root, const char *id, int attempt);

/* The result of a task's last attempt, or nullptr. */
const Entry *ledger_last(const Ledger *ledger, const Entry *task);

/* False for nullptr, and for a fault that stopped the run, since that work is to be done again. */
bool entry_is_finished(const Entry *result);

/* True if nothing more is to be done for the task whose last result this is. */
bool entry_is_final(const Entry *result);

/* The whole record, which the caller owns. Exits if it can no longer be read. */
cJSON *entry_load(const Entry *entry);
