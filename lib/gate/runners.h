/* The sessions that a stage keeps from one record to the next, and the loop that lends them out. */
#pragma once

#include "gate/subject.h"
#include "toolchain/session.h"

typedef struct Runners Runners;

/* A record that is ready to be run. */
typedef struct {
	cJSON *record;
	const Subject *subject;
	const char *test_path;
	Runners *runners;
} Candidate;

/*
 * The session for the candidate's project; see session_new_exact(). One that has served another
 * record is handed on only from a plain candidate to a plain candidate.
 */
Session *candidate_session(const Candidate *candidate, bool exact);

/*
 * Run a stage. `measure` adds its evidence to the record; if it fails, the record is stopped with
 * that error. What the runner printed is kept as the log of the record's `field`.
 */
int runners_serve(bool (*measure)(const Candidate *, GError **), const char *field);
