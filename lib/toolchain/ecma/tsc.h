/* One run of the project's `tsc`, by its command line, which is all that every version has. */
#pragma once

#include "toolchain/compiler.h"

typedef struct {
	GPtrArray *errors; /* Diagnostic */
	GPtrArray *listed; /* the files that it read, by their absolute paths in the jail */
	GString *other;    /* whatever else it printed */
	int status;
} TscOutput;

/* Fails if tsc cannot start, runs out of time or memory, or prints more than can be kept. */
TscOutput *tsc_run(const Project *project, const char *config, const GPtrArray *files,
		   GError **error);

void tsc_output_free(TscOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TscOutput, tsc_output_free)

/* An empty array that owns its Diagnostics. */
GPtrArray *diagnostics_new(void);
Diagnostic *diagnostic_copy(const Diagnostic *diagnostic);
