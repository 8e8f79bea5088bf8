/* Reads the report of a round (lib/shim/runner/probe.cjs). */
#pragma once

#include "base/json.h"

/* The number of tests whose state is "passed", "failed" or "skipped". */
int report_count(const cJSON *report, const char *state);

/* True if no test, hook or import failed and nothing went unhandled. */
bool report_is_clean(const cJSON *report);

/* True if it is clean and at least one test ran. */
bool report_passed(const cJSON *report);

/* The first few failures, a line each, as `file:line: "test": message`. The caller frees it. */
char *report_failures(const cJSON *report, const char *test_path);

/* How often the target with this index was called. */
int report_calls(const cJSON *report, int target);

/*
 * If a test ran out of time because the machine was busy: the limit, in ms, that would give it the
 * processor time which the project allows. Otherwise 0.
 */
int report_limit_under_load(const cJSON *report);

/* Fails, with the remedy, if that is so. */
bool report_check_load(const cJSON *report, GError **error);
