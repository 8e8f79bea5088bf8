/* The files in a workspace that hold secrets: .git, .npmrc and untracked .env*. */
#pragma once

#include <glib.h>

/*
 * The set of their absolute paths, less those named by --expose. The search covers every folder
 * from dir up to the workspace, and a fixed number of others, shallowest first, so that its cost
 * does not grow with the project. The caller owns the set.
 */
GHashTable *masks_find(const char *workspace, const char *dir);
