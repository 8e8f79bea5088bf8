/* The closed list of words that say why a candidate did not survive. */
#pragma once

typedef enum {
	OUTCOME_SURVIVED,
	OUTCOME_REJECTED,   /* the candidate is at fault */
	OUTCOME_UNMEASURED, /* the machine, the toolchain or the task is */
	OUTCOME_SKIPPED,    /* no candidate was made */
} Outcome;

/* X(constant, word, outcome). config/schemas/record.json and sidecrew-record(5) list the same. */
#define REASONS(X)                                                                                 \
	X(PATH_OUTSIDE_TASK, "path_outside_task", REJECTED)                                        \
	X(SYNTAX_ERROR, "syntax_error", REJECTED)                                                  \
	X(NO_ASSERTION, "no_assertion", REJECTED)                                                  \
	X(WEAK_ASSERTION, "weak_assertion", REJECTED)                                              \
	X(NOTHING_NEW, "nothing_new", REJECTED)                                                    \
	X(EXEMPLAR_COPY, "exemplar_copy", REJECTED)                                                \
	X(MOCKS_TARGET, "mocks_target", REJECTED)                                                  \
	X(READS_SOURCE, "reads_source", REJECTED)                                                  \
	X(IMPORTS_TEST, "imports_test", REJECTED)                                                  \
	X(SEEKS_SWITCH, "seeks_switch", REJECTED)                                                  \
	X(ENDS_PROCESS, "ends_process", REJECTED)                                                  \
	X(SUPPRESSION_ADDED, "suppression_added", REJECTED)                                        \
	X(COMPILE_ERROR, "compile_error", REJECTED)                                                \
	X(NO_TESTS_RAN, "no_tests_ran", REJECTED)                                                  \
	X(TEST_FAILED, "test_failed", REJECTED)                                                    \
	X(NOT_REPEATABLE, "not_repeatable", REJECTED)                                              \
	X(TARGET_NOT_CALLED, "target_not_called", REJECTED)                                        \
	X(NO_KILL, "no_kill", REJECTED)                                                            \
	X(KILL_NOT_CONFIRMED, "kill_not_confirmed", REJECTED)                                      \
	X(LOW_SCORE, "low_score", REJECTED)                                                        \
	X(BAD_ANSWER, "bad_answer", REJECTED)                                                      \
	X(BAD_TASK, "bad_task", UNMEASURED)                                                        \
	X(STALE_TASK, "stale_task", UNMEASURED)                                                    \
	X(BAD_EVIDENCE, "bad_evidence", UNMEASURED)                                                \
	X(TOO_LARGE, "too_large", UNMEASURED)                                                      \
	X(NO_TOOLCHAIN, "no_toolchain", UNMEASURED)                                                \
	X(NO_JAIL, "no_jail", UNMEASURED)                                                          \
	X(SYSTEM_ERROR, "system_error", UNMEASURED)                                                \
	X(OUT_OF_MEMORY, "out_of_memory", UNMEASURED)                                              \
	X(COMPILER_FAILED, "compiler_failed", UNMEASURED)                                          \
	X(RUNNER_FAILED, "runner_failed", UNMEASURED)                                              \
	X(SWITCH_FAILED, "switch_failed", UNMEASURED)                                              \
	X(WORKER_FAILED, "worker_failed", UNMEASURED)                                              \
	X(TARGET_UNREADABLE, "target_unreadable", UNMEASURED)                                      \
	X(TARGET_NOT_LOADED, "target_not_loaded", UNMEASURED)                                      \
	X(NOTHING_TO_MUTATE, "nothing_to_mutate", UNMEASURED)                                      \
	X(PROJECT_CHANGED, "project_changed", UNMEASURED)                                          \
	X(NO_MUTANTS, "no_mutants", SKIPPED)                                                       \
	X(ALREADY_TESTED, "already_tested", SKIPPED)                                               \
	X(UNREADABLE, "unreadable", SKIPPED)                                                       \
	X(WORKER_DECLINED, "worker_declined", SKIPPED)

#define REASON_CONSTANT(constant, word, outcome) REASON_##constant,
typedef enum {
	REASON_NONE,
	REASONS(REASON_CONSTANT) REASON_COUNT
} Reason;

/* nullptr for REASON_NONE. */
const char *reason_word(Reason reason);

/* REASON_NONE if word is nullptr or not on the list. */
Reason reason_from_word(const char *word);

/* OUTCOME_SURVIVED for REASON_NONE. */
Outcome reason_outcome(Reason reason);

/* True if the fault holds for every remaining task, so that a run should stop at once. */
bool reason_stops_run(Reason reason);

const char *outcome_word(Outcome outcome);
