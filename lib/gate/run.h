/* The evidence that a test passes on the original code, and passes again elsewhere. */
#pragma once

#include "gate/runners.h"

/* Add `run` to the record. Fails with the reason if the test does not pass or does not repeat. */
bool run_measure(Candidate *candidate, GError **error);

/* The second half of that, in repeat.c: add `repeat` to the evidence of a test that has passed. */
bool repeat_measure(Candidate *candidate, Session *session, cJSON *evidence, GError **error);

/* Fails, for a test that gives these failures only when the switch is in its target. */
bool blame_switch(const char *failures, GError **error);
