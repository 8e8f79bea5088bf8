/* The evidence of what a test does to the mutants of its targets. */
#pragma once

#include "gate/runners.h"
#include "gate/trial.h"

/* Add `mutation` to the record. Fails if it could not be measured, or does not compile. */
bool mutation_measure(Candidate *candidate, GError **error);

/* run_measure(), and then the same. */
bool mutation_measure_after_run(Candidate *candidate, GError **error);

/*
 * The `mutation` field for a finished trial, in mutation_json.c. `results` holds an Attempt for
 * every mutant of the subject, in order. The caller owns it.
 */
cJSON *mutation_to_json(const Candidate *candidate, const cJSON *baseline, const GArray *results);

/* True for a kill that a test may survive on. */
bool kill_counts(const Attempt *attempt);
