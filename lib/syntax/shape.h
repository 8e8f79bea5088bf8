/* What kind of test a function calls for, and how like another it is. */
#pragma once

#include "syntax/source.h"

/* "happy_path", "boundary", "error", "async" and "stateful", then nullptr. */
extern const char *const SHAPES[];

/* The most demanding of SHAPES that its syntax shows a need for. */
const char *function_shape(const Function *function);

/* True if the two are much the same once names and literals are set aside. */
bool functions_are_alike(const Function *one, const Function *other);
