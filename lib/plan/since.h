/* What a branch has added or changed since it left a git ref, uncommitted work included. */
#pragma once

#include "syntax/source.h"

typedef struct Since Since;

/* Asks the repository that holds the current folder. */
Since *since_open(const char *ref, GError **error);

void since_free(Since *since);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Since, since_free)

/* True if the file at this absolute path is new or has changed. */
bool since_touched(const Since *since, const char *path);

/* The file as it was then, which the caller owns. It is empty if the file is new. */
Source *since_old_source(const Since *since, const char *path);
