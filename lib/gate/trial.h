/*
 * Puts mutants to one test file, all in one worker where that gives the statuses that a worker each
 * would. Rounds with no mutant on, before and after, show whether it does.
 */
#pragma once

#include "gate/finding.h"
#include "gate/subject.h"
#include "toolchain/session.h"

typedef struct {
	Session *session;
	const char *test_path;
	const GPtrArray
		*files; /* TextFile: the switched sources, and the test if it is not on disk */
	const cJSON *assertions; /* as for finding_of() */
	bool bail;               /* any one failure is enough to know */

	/* If a worker is open on those files already, the report of its first round. */
	const cJSON *earlier;

	cJSON *baseline;  /* the report with no mutant on; set by trial_begin() */
	int warm_ms;      /* how long that takes once everything is compiled */
	int fresh_ms;     /* and in a fresh worker */
	int warm_test_ms; /* how long its slowest test takes once everything is compiled */
	int patient_ms;   /* for a test on a busy machine; 0: the project's own limit */
	bool has_worker, worker_is_fresh;
	bool worker_each;  /* the tests cannot be run twice in one */
	bool passes_again; /* the baseline has been seen in a used worker */
} Trial;

/* What the tests made of one mutant. */
typedef struct {
	const Mutant *mutant;
	Finding finding;
	GArray *failed_tests; /* int: the index of each test that failed; nullptr if it never ran */
	int first_test;       /* those before this index do not face it */
} Attempt;

/* Take the baseline. Fails only if the runner does: the tests in it may have failed. */
bool trial_begin(Trial *trial, GError **error);

/* True if the baseline ran that mutant's code. */
bool trial_covers(const Trial *trial, const Mutant *mutant);

/* An empty array of Attempt, which owns them. */
GArray *attempts_new(void);

/* Fill in each Attempt's findings, against the tests that passed in the baseline. */
bool trial_run(Trial *trial, GArray *attempts, GError **error);

/* What the tests make of the original code, when a target's results are replaced. */
bool trial_replace_results(Trial *trial, int target, Results results, Finding *finding,
			   GError **error);

void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)
