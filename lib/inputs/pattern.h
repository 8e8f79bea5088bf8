/* Strings that a regular expression is likely to match. */
#pragma once

#include <glib.h>

/*
 * One such string for a pattern, without its slashes. Look-arounds and back references are passed
 * over, so a match is not certain; any text is safe as a pattern. The caller frees the result.
 */
char *pattern_sample(const char *pattern, GRand *rand);
