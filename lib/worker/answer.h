/* Takes the code out of what a model wrote. */
#pragma once

/*
 * The test file in an answer, without fences, prose or thinking aloud, and ending in a newline.
 * nullptr if nothing in it declares a test. The caller frees it.
 */
char *answer_code(const char *answer);

/*
 * The code in an answer that was to hold bare calls. nullptr if it holds expectations after all:
 * they were never run, so a call that they dispute would be recorded unseen.
 */
char *answer_calls(const char *answer);
