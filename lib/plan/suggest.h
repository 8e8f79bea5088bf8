/* "Did you mean" for names that do not exist. */
#pragma once

#include <glib.h>

/* The few of `names` that are near `wanted`, as "'a' or 'b'", or nullptr. The caller frees it. */
char *suggest_names(const char *wanted, const GPtrArray *names);
