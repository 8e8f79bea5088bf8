/* Cases that differ only in a few primitives, as the rows of one `it.each`. */
#pragma once

#include "worker/builtin/draft.h"

typedef struct {
	GPtrArray *drafts; /* in the order of their rows */
	GPtrArray *rows;   /* the text of each */
	const char *title, *parameters, *statement;
} Table;

/* The table that one of these Drafts belongs to, which its target's arena owns; or nullptr. */
const Table *table_with(const Draft *draft, const GPtrArray *drafts);
