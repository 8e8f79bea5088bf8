/* One compiler call for several checks: lays their files out, and sorts what tsc says of them. */
#pragma once

#include "toolchain/ecma/needs.h"
#include "toolchain/ecma/tsc.h"

/* What the call found for one check. */
typedef struct {
	Needs *needs;
	char *path;        /* where its first file was laid */
	GPtrArray *errors; /* Diagnostic, under the check's own names and lines */
	bool proven;       /* the deliberate error at its end was reported */
} Finding;

typedef struct {
	/*
	 * tsc got as far as checking types. One syntax error or bad option anywhere stops it before
	 * that, and every type error is then hidden.
	 */
	bool checked;
	GPtrArray *findings;  /* Finding, in the order of the checks */
	GPtrArray *elsewhere; /* Diagnostic: errors in no check's files */
	GPtrArray *read;      /* as Check.read */
	TscOutput *output;
} Reading;

/* `checks` holds Needs. With `whole`, read all that the project's configuration includes too. */
Reading *reading_take(const Project *project, const Setting *setting, const GPtrArray *checks,
		      bool whole, GError **error);

void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)
