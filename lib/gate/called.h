/* Which of a project's functions a test file may call, judged from its syntax alone. */
#pragma once

#include "project/project.h"
#include "syntax/source.h"

typedef struct {
	char *file;     /* relative to the project's root */
	char *function; /* its Function.name */
} CalledFunction;

/*
 * An array of CalledFunction that the caller owns, with the likeliest target first: the one most
 * used inside assertions. test->path is relative to the project's root. Test helpers are left out.
 * It errs on the generous side, since only a run can tell which functions are really called.
 */
GPtrArray *called_functions(const Project *project, Source *test);
