/* Mutants of an ECMAScript regular expression: those of weapon-regex's level 1. */
#pragma once

#include <glib.h>

/*
 * Patterns that each lack one anchor or quantifier, or have one class or lookaround negated. If the
 * pattern is valid under its flags, which may be nullptr, so is each of them, and none is empty.
 */
GPtrArray *regex_mutants(const char *pattern, const char *flags);
