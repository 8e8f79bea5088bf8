/* Claims as assertions. */
#pragma once

#include "worker/builtin/draft.h"
#include "worker/builtin/ecma/dialect.h"

/*
 * The statements that assert what a draft claims of one view, for which `actual` is an expression.
 * The target's arena owns the list, which is empty if nothing is claimed.
 */
GPtrArray *assertions_of(const Draft *draft, const cJSON *view, const char *actual);

/* nullptr if the draft claims nothing of that very shot. */
const Claim *claim_on(const Draft *draft, const cJSON *shot);

/* The way to a child, such as "items[0].name", given that to its shot. */
const char *shot_path(Arena *arena, const char *path, const cJSON *shot, const cJSON *child);

/* The phrase that compares with all of a shot. */
const char *comparison_for(const Dialect *dialect, const cJSON *shot);
