/* Notices that a project's files changed, from their sizes and times: nothing is read. */
#pragma once

#include "project/project.h"

/*
 * An object with a stamp for each file in the workspace that is not ignored, keyed by its path from
 * the project's root. It can be stored and read back. The caller owns it.
 */
cJSON *fingerprint_take(const Project *project);

/* The paths that were added, changed or removed, sorted. The caller owns the array. */
GPtrArray *fingerprint_changes(const cJSON *before, const cJSON *after);

/*
 * One file's stamp, which the caller frees; nullptr if it is gone. Unless `changed` is nullptr, it
 * is set to the time of the last change, as g_get_real_time() counts.
 */
char *file_stamp(const char *path, gint64 *changed);
