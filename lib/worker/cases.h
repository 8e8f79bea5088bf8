/* The cases of a test file that a worker wrote. */
#pragma once

#include <glib.h>

#define RECORDED_MARK "// Recorded by sidecrew: current behaviour, not a specification."

/* True if builtin wrote this test file. The text may be nullptr. */
bool cases_are_recorded(const char *text);

/*
 * The file with only the cases that are marked, in the order in which they run; each row of a table
 * is one. nullptr if it does not have `count` cases. The caller frees it.
 */
char *cases_keep(const char *path, const char *text, const bool *is_kept, guint count);
