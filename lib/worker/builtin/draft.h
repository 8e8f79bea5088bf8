/* A case as the statements of a test, and a function's cases as a file. */
#pragma once

#include "worker/builtin/choose.h"

typedef struct {
	Target *target;
	Case *chosen;
	GArray *claims;
	GPtrArray *statements; /* each on one line, with no semicolon; "" is a blank line */
	GPtrArray *cleanup;    /* the same, for after the test */
	GPtrArray *names;      /* by holding: its name, or nullptr where it is written in place */
	const char *subject;   /* the name of the instance */
	bool is_async;
	bool casts_to_never; /* the compiler has refused it, perhaps for the name of a type */
} Draft;

/* Adopts the case. */
Draft *draft_new(Target *target, Case *chosen);
void draft_free(Draft *draft);

/* Write the statements again: after a change of script, or without what only a compiler needs. */
void draft_write(Draft *draft, bool typed);

/* What each of a function's Drafts is called: what it saw, and what sets it apart from the rest. */
GPtrArray *draft_titles(const GPtrArray *drafts);

/* The test file for one function's Drafts, which it sorts. The caller frees it. */
char *drafts_print(GPtrArray *drafts);

/*
 * A file with the Drafts of any functions of a module, for the compiler to check. Appends to
 * `first_lines` the int at which each starts. The caller frees it.
 */
char *drafts_print_for_check(const GPtrArray *drafts, GArray *first_lines);
