/* The source that a reader needs in order to understand one function. */
#pragma once

#include "base/file.h"
#include "project/project.h"
#include "syntax/source.h"

/*
 * The owner of a method, and the imports, types, constants and helpers that the function uses,
 * directly or not and in any of the project's files. The nearest are taken first, until max_bytes
 * is spent. Returns a TextFile per file, the function's own first; the caller owns the array.
 */
GPtrArray *excerpt_context(const Project *project, const Function *function, size_t max_bytes);

/* The function's declaration, with its comment and any overloads. The caller frees it. */
char *excerpt_function(const Function *function);
