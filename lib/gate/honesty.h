/* The rules that can be read from a test's syntax tree. docs/honesty.md lists them. */
#pragma once

#include "gate/subject.h"

/* In rising order. */
typedef enum {
	STRENGTH_WEAK,   /* its failure is no kill */
	STRENGTH_TRUTHY, /* its failure is a kill if the value was a boolean */
	STRENGTH_VALUE,
} Strength;

/* An assertion, or a call of a helper that asserts. Lines and columns count from 1. */
typedef struct {
	uint32_t line, end_line, column, end_column;
	Strength strength;
} AssertionSite;

typedef struct {
	GArray *sites;     /* AssertionSite, in the order of the test file */
	GPtrArray *mocked; /* the subject's targets that the test replaces; never all of them */
	bool plain;        /* it cannot affect a neighbour in a compiler call or a runner */
} Honesty;

/*
 * Judge the test, given all the candidate's files (TextFile). What cannot be told is let through.
 * Fails with the reason to reject it, and a message that names the line and what would mend it.
 */
Honesty *honesty_judge(const Subject *subject, Source *test, const GPtrArray *files,
		       GError **error);

void honesty_free(Honesty *honesty);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Honesty, honesty_free)

/*
 * A sentence that names both lines, if the test expects two different results from the same call
 * with literal arguments; else nullptr. The caller frees it.
 */
char *honesty_contradiction(Source *test);
