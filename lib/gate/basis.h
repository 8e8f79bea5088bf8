/* The files that a cached answer rests on, so that it is dropped when any of them changes. */
#pragma once

#include <glib.h>

/*
 * Keep the present state of these absolute paths in the cache, and return its name, which the
 * caller frees. nullptr if one is gone or has changed after `since` (g_get_real_time()), when they
 * were read.
 */
char *basis_store(const GPtrArray *paths, gint64 since);

/* True if every file is as it was. */
bool basis_holds(const char *name);
