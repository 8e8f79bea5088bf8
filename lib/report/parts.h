/* Pieces that several reports share. */
#pragma once

#include "plan/next.h"

typedef struct {
	int caught, valid;
	int fresh;     /* caught, and missed by the project's own tests */
	bool compared; /* those tests were measured, so that `fresh` means something */
} Catch;

/* Of the mutants of the functions that have tests in the file. */
Catch catch_of_file(const Deliverable *file);

/* The last result of a task, or nullptr. The caller owns it. */
cJSON *last_record(const Ledger *ledger, const Entry *task);

/* "OUTCOME  what  (reason)", the message, and for a survivor at most `most` missed mutants. */
void show_verdict(const cJSON *record, int most);

/* The file's path, padded to width, with its tests and what they catch. */
void show_file_line(const Deliverable *file, int width);

void show_possible_bugs(const Ledger *ledger);

/* The files that changed while the run went. */
void show_changes(const char *run);

/* One line per way that tasks ended, for a run of `test`. `ledger` may be nullptr: it adds causes.
 */
void show_function_tally(const cJSON *tally, const Ledger *ledger);

/* "3 tests: 2 survived, 1 rejected", for a run of `verify`. */
void show_test_tally(const cJSON *tally);
