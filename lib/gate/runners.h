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

	/* The report of its first round, while a worker with the switch in its source is open. */
	cJSON *switched_report;
} Candidate;

/*
 * The session for the candidate's project; see session_new_exact(). One that has served another
 * record is handed on only from a plain candidate to a plain candidate.
 */
Session *candidate_session(const Candidate *candidate, bool exact);

/*
 * A record may come as a preview (record/stage.h), ahead of its `compile`. Put that in if it has
 * come since, or wait for it. Returns false if it stops the record, so that nothing more need run.
 */
bool candidate_may_compile(const Candidate *candidate, bool wait);

/*
 * Run a stage. `measure` adds its evidence to the record; if it fails with an error, the record is
 * stopped with that. What the runner printed is kept as the log of the last evidence.
 */
int runners_serve(bool (*measure)(Candidate *, GError **));
