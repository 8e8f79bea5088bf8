/* Counts and scores of the mutants in a record's `mutation.mutants`. */
#pragma once

#include "base/json.h"

typedef struct {
	int killed, crashed, timeout, missed, no_coverage, invalid;
	int unknown;   /* with a status that is none of those */
	int countable; /* valid, and not the removal of the whole body */
	int counted;   /* killed in a way that a test may survive on */
	int weak; /* countable and killed, but only by an assertion on a type or on existence */
} Tally;

/* True if the mutant is in `target`, which has a file and a function. nullptr stands for any. */
bool mutant_is_in(const cJSON *mutant, const cJSON *target);

Tally tally_of(const cJSON *mutants, const cJSON *target);

int tally_valid(Tally tally);

/* The share of valid mutants that were noticed; 0 if there are none. */
double tally_score(Tally tally);

/* The ids of the mutants that a record's test catches and the project's own miss. The caller owns
 * it. */
cJSON *score_new_catches(const cJSON *record);

/* Set the six counts, and `score` if there is a valid mutant. */
void tally_write(Tally tally, cJSON *object);

/* True if the object holds just what tally_write() would put there. */
bool tally_matches(Tally tally, const cJSON *object);

/* For an entry of mutation.mutants: true if the project's own tests catch it. */
bool mutant_was_caught_before(const cJSON *record, const cJSON *mutant);

/* True if the record's test catches it, and those do not. */
bool mutant_is_new_catch(const cJSON *record, const cJSON *mutant);
