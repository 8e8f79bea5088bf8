/* How JavaScript and each of its test frameworks say things. */
#pragma once

#include "worker/builtin/script.h"

/* What the clock shows in a test that reads it. */
#define FIXED_TIME "2024-01-15T12:00:00"
#define FIXED_LOCAL_DATE "new Date(2024, 0, 15, 12)"

/* In each phrase, %1, %2 and %3 stand for what phrase() is given. */
typedef struct {
	const char *expect, *tools; /* the names to import */
	const char *loader;         /* `load` and `forget`, for the explorer */
	const char *is, *equals, *equals_loosely;
	const char *is_undefined, *is_null;
	bool has_bare_spies; /* one without a body fits any type of function */
	bool has_tables;     /* it.each */
	const char *matches; /* part of an object; nullptr if the framework has no such thing */
	const char *throws, *rejects;
	const char *not_called, *called_times, *called_with,
		*calls; /* called_with may be nullptr */
	const char *spy, *stand_in, *answer, *fix_random;
	const char *fix_timers, *fix_clock, *wait, *wait_async, *run_timers;
	const char *restore_timers, *restore_mocks, *clear_mocks;
} Dialect;

const Dialect *dialect_of(const Style *style);

const char *phrase(Arena *arena, const char *pattern, const char *const *parts);

/* A step as an expression, with these names for the subject and the result. */
const char *step_text(Arena *arena, const Step *step, const char *subject, const char *result,
		      const Rendering *rendering);

/* True for an error, which may be nullptr, that the engine raised and nobody meant. */
bool error_is_accident(const cJSON *error);

/* True for one that comes of the surroundings, or of the test's own making, and not of the input.
 */
bool error_is_environment(const cJSON *error);

/* True if source text, which may be nullptr, holds a string such as "NaN" that the code does not.
 */
bool text_shows_accident(const char *text, const Hints *hints);

/* The cost to a reader of a value that a test would expect, which may be nullptr. */
int text_untidiness(const char *text);
