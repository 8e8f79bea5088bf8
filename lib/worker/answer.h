/* Takes the code out of what a model wrote. */
#pragma once

#include <stdbool.h>

/*
 * The test file in an answer, without fences, prose or thinking aloud, and ending in a newline.
 * NULL if nothing in it declares a test. The caller frees it.
 */
char *answer_code(const char *answer);

typedef bool LineFilter(const char *line, void *data);

/*
 * The code in an answer that was to hold bare calls, without the lines for which `is_unwanted` is
 * true; it is shown each without its margin and semicolon. NULL if the answer holds expectations
 * after all: they were never run, so a call that they dispute would be recorded unseen.
 */
char *answer_calls(const char *answer, LineFilter *is_unwanted, void *data);
