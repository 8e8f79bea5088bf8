/* Type-checks files that are laid over a project, with the project's own compiler, in the jail. */
#pragma once

#include "project/project.h"

#include <stdint.h>

typedef struct {
	char *file; /* relative to the project's root; nullptr if it is about no file */
	int line, column;
	char *code; /* "TS2322" */
	char *message;
	bool unused_name; /* it only says that a name is never used */
} Diagnostic;

typedef struct {
	uint32_t first, last;
} LineRange;

/* One question to the compiler. Its answer never depends on the checks that it shares a call with.
 */
typedef struct {
	GPtrArray *files; /* TextFile; the first decides the configuration */
	const char
		*target; /* a project file whose configuration serves if none includes the first */
	bool alone;      /* it may affect other files, so it gets a call of its own */

	/*
	 * For a changed copy of the project's file at the same path: the LineRanges in which errors
	 * are expected. No other check sees the copy. nullptr for a
	 * test.
	 */
	GArray *changed;

	/* The answer. Either `failure` is set, or the compiler provably checked the files. */
	GError *failure;
	GPtrArray *errors; /* Diagnostic, in these files only */
	char *config;      /* the project's configuration that was used, or nullptr */
	GPtrArray *read;   /* the absolute path of each file on disk that the call read */
	GString *log;      /* what the compiler said of these files, and of no other check's */
} Check;

/* Adopts files. */
Check *check_new(GPtrArray *files);
void check_free(Check *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Check, check_free)

/* False for a file that has no types to check, such as one in JavaScript. */
bool compiler_applies(const char *path);

/* Answer every Check, in as few calls as can be. */
void compiler_check(const Project *project, const GPtrArray *checks);

/*
 * Text that changes when a check of this file might read other files than before, or read them
 * otherwise: the compiler, its options, the ambient declarations. The caller frees it.
 */
char *compiler_settings(const Project *project, const char *path);

/* "file:line: TS1234 message", on one line and fit to show. The caller frees it. */
char *diagnostic_show(const Diagnostic *diagnostic);
