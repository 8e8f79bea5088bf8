/* Lists the files of a folder that are not ignored. */
#pragma once

#include <glib.h>

/*
 * The regular files under an absolute folder, sorted and relative to it: those that git tracks or
 * would add or, with no git, all but hidden folders and build output. Never node_modules.
 * The caller owns the array.
 */
GPtrArray *files_list(const char *folder);

/* Sort an array of strings by their bytes. */
void paths_sort(GPtrArray *paths);
