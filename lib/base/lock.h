/* Locks between processes. One is held by an open descriptor, so it cannot outlive its holders. */
#pragma once

#include <glib.h>
#include <unistd.h>

typedef int Lock; /* close it to let go */
constexpr int NO_LOCK = -1;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Lock, close, NO_LOCK)

/* Wait for the lock, making its file and folders as needed. NO_LOCK on failure. */
Lock lock_take(const char *path, GError **error);

/* The same without waiting: NO_LOCK and no error if another has it. */
Lock lock_try(const char *path, GError **error);

bool lock_is_held(const char *path);
