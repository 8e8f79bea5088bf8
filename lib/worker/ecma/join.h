/* Joins the outlines of several test files so that none can disturb another. */
#pragma once

#include "worker/ecma/outline.h"

typedef struct {
	const char *name; /* of its function: the title of its describe, if it needs a new one */
	GPtrArray *items; /* Item, without headers and imports */
} Share;

typedef struct {
	GPtrArray *store;
	const Style *style;
	bool made_suite; /* set if the result calls a `describe` that no file had */
} Joiner;

/* One list for the items of an array of Share, whose suites it rearranges. The caller frees it. */
GPtrArray *join_shares(Joiner *joiner, const GArray *shares);
