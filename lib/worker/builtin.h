/* The worker that needs no model: it searches for inputs that tell a function from its mutants. */
#pragma once

#include "gate/subject.h"
#include "toolchain/session.h"

/* The tasks of one module, and what is worth catching in them. */
typedef struct {
	Session *session;
	const Subject *subject;
	GPtrArray *records; /* one per target, in the same order; some may be stopped already */
	const bool *wanted; /* by mutant id: valid, and not caught by the project's own tests */
	unsigned seed;
	const char
		*proposed_calls; /* source: try the calls in it and no others; nullptr to search */
	bool has_sequel;         /* another module of the project comes next */
} Assignment;

/*
 * Give each record that is not stopped a `candidate`, or stop it with the reason. Either way it may
 * gain `possible_bugs`. The same assignment gives the same bytes.
 */
void builtin_write_tests(const Assignment *assignment);

/*
 * The same for one function, whose record gains nothing but `possible_bugs`. Returns the test,
 * which the caller frees, or nullptr. The assignment's own `records` are not used.
 */
char *builtin_write_one(Assignment assignment, cJSON *record);

/* End what the worker keeps running from one module to the next. */
void builtin_close(void);
