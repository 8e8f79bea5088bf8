/* The repairs to a model's code that need no judgement. */
#pragma once

#include "gate/subject.h"

/* Which statements to take out of a test file. */
typedef struct {
	GArray *lines;     /* int: the innermost statement of a file or suite that holds each */
	GPtrArray *titles; /* the cases that have these */
} Cuts;

Cuts cuts_new(void);
void cuts_clear(Cuts *cuts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cuts, cuts_clear)

/*
 * The code for the record's task with those cuts (which may be NULL) made, and without its own copy
 * of the target. Its imports are written anew: wrong paths are put right, what it uses of the
 * framework and the target's module is added, and what it never uses is left out.
 */
char *mend_code(const cJSON *record, const Subject *subject, const char *code, const Cuts *cuts);

/* True if the code declares a case, and not merely a suite. */
bool code_has_cases(const char *code);
