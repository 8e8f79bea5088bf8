/* Claims as assertions. */
#pragma once

#include "worker/builtin/draft.h"
#include "worker/builtin/ecma/dialect.h"

/*
 * The statements that assert what a draft claims of one view, for which `actual` is an expression.
 * The target's arena owns the list, which is empty if nothing is claimed.
 */
GPtrArray *assertions_of(const Draft *draft, const cJSON *view, const char *actual);

/* The phrase that compares with all of a shot. */
const char *comparison_for(const Dialect *dialect, const cJSON *shot);
