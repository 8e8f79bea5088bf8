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

/* Adds evidence to the candidate's record. If it fails with an error, the record stops with that.
 */
typedef bool Measure(Candidate *candidate, GError **error);

Runners *runners_new(Measure *measure);
void runners_free(Runners *runners);

/* Measure a record. What the runner printed is kept as the log of the last evidence. */
void runners_measure(Runners *runners, cJSON *record);

/* Run a stage that does so for each record. */
int runners_serve(Measure *measure);
