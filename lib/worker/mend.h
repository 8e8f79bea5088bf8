/* The repairs to a model's code that need no judgement. */
#pragma once

#include "gate/subject.h"

/*
 * The code for the record's task, without its own copy of the target, and without the innermost
 * statement of a file or suite that holds each of `cut_lines` (ints; may be nullptr). Its imports
 * are written anew: wrong paths are put right, what it uses of the framework and the target's
 * module is added, and what it never uses is left out.
 */
char *mend_code(const cJSON *record, const Subject *subject, const char *code,
		const GArray *cut_lines);

/* True if the code declares a case, and not merely a suite. */
bool code_has_cases(const char *code);

/* The last call of the task's target that starts on or before that line of a test, or nullptr. */
char *code_last_call(const cJSON *record, const Function *target, int line);
