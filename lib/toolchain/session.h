/*
 * One jailed process of the project's test runner, which serves many workers in turn.
 *
 * A worker has its own module registry and globals, and runs one test file. A round is one pass
 * over that file, with the project's modules loaded afresh and at most one mutant switched on.
 *
 *	session_start_worker()
 *	session_round() ...
 *	session_end_worker()
 *
 * The runner starts on first use, and again after a hang, a crash or a write to the view.
 */
#pragma once

#include "project/project.h"

typedef struct Session Session;

/* What a target's callers get. */
typedef enum {
	RESULTS_REAL,
	RESULTS_DECOY, /* another value of the same type */
	RESULTS_BLANK, /* nothing */
} Results;

/* All zero is a plain run. */
typedef struct {
	int mutant;        /* the id that is switched on */
	long tick_limit;   /* ticks after which the mutant is a runaway; 0: no limit */
	int timeout_ms;    /* for each test, in place of the project's */
	int cpu_limit_ms;  /* processor time after which the round has hung; 0: two minutes */
	const cJSON *only; /* the indexes of the tests to run; nullptr: all */
	bool bail;         /* skip the rest once a test has failed */
	bool reversed;
	Results results; /* of the target numbered `results_of` */
	int results_of;
	int days_on;
	const char *zone, *locale; /* each is ignored if the project pins its own */

	/*
	 * Let the test file talk to us. The switch (mutant.h) then also has:
	 *   send(object), receive()   the other ends of session_receive() and session_send(); they
	 * block activate(id, tickLimit)   switch a mutant on (0: none), and clear the next three
	 *   covered                   a Set of the ids that on() was asked about
	 *   ticks, ranAway            the count of ticks, and whether it passed the limit
	 */
	bool dialogue;
} Round;

typedef enum {
	SESSION_OK,
	SESSION_HUNG,   /* the limit passed; the worker is gone */
	SESSION_DIED,   /* the worker or the runner ended in mid-round; see session_failure() */
	SESSION_FAILED, /* the worker never started, so no test is to blame; see the same */
} SessionEnd;

Session *session_new(const Project *project);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/*
 * A session may take shortcuts that almost never change what runs, such as having ts-jest emit each
 * file alone. If code fails in one that did, read it again in an exact session before blaming it.
 */
Session *session_new_exact(const Project *project);
bool session_takes_shortcuts(const Session *session);

const Project *session_project(const Session *session);

/* Start the runner now, without waiting for it, so that it loads while we do something else. */
void session_warm(Session *session);

/* End the runner, so that the next worker shares nothing with those before it. */
void session_reset(Session *session);

/*
 * Put back the files of the last worker, lay these TextFiles over the project, and start a worker
 * on test_path, whatever the project's patterns say of it. Ends any worker that is still open.
 */
bool session_start_worker(Session *session, const char *test_path, const GPtrArray *files,
			  GError **error);

/* Run a round. On SESSION_OK the caller owns *report; lib/shim/runner/probe.cjs gives its fields.
 */
SessionEnd session_round(Session *session, const Round *round, cJSON **report);

/*
 * session_round() in parts, for a dialogue. After session_begin_round(), messages go back and forth
 * until the test file finishes; the last one received is the report, which has "event": "report".
 * If the file fails to load, that is the only one.
 */
void session_begin_round(Session *session, const Round *round);
void session_send(Session *session, const cJSON *message);
SessionEnd session_receive(Session *session, int cpu_limit_ms, cJSON **message);

/*
 * Let the worker finish. Returns the runner's own word on it, {ok, errors: [text]}, which comes
 * from its parent process; nullptr if there was none. The caller owns it.
 */
cJSON *session_end_worker(Session *session);

/* True once any worker has started. */
bool session_has_worked(const Session *session);

/* Why the last worker died, as an error with a remedy. */
void session_failure(Session *session, GError **error);

/* What the runner has printed since the last call. The caller frees it. */
char *session_take_output(Session *session);
