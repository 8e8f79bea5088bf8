/* What one round says about one mutant. No I/O. */
#pragma once

#include "base/json.h"

/* In rising order of precedence, where the tests of one file disagree. */
typedef enum {
	MUTANT_INVALID,
	MUTANT_NO_COVERAGE,
	MUTANT_MISSED,
	MUTANT_CRASHED,
	MUTANT_KILLED, /* by an assertion, and without a throw that the original lacks */
	MUTANT_TIMEOUT,
	MUTANT_STATUS_COUNT,
} MutantStatus;

typedef struct {
	MutantStatus status;
	bool by_value; /* killed by an assertion on a value, rather than on a type or on existence
			*/
	int test;      /* the index of the test that did it; -1 for none, or a hook or import */
	int line;      /* of the test file, where it failed; 0 if that is not known */
	bool blanked;  /* that test got fewer results from the targets than it did before */
} Finding;

const char *mutant_status_word(MutantStatus status);

/*
 * Compare a mutant's report with the baseline's. `assertions` is sandbox.assertions, or nullptr if
 * every assertion is taken to be on a value.
 */
Finding finding_of(const cJSON *report, const cJSON *baseline, const cJSON *assertions);

/* True if the machine's speed may be all that made a test time out. */
bool timeout_is_doubtful(const cJSON *report);
