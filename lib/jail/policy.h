/* What the user and the caller allow a jail: its environment and its bounds. */
#pragma once

#include "jail/jail.h"

typedef struct {
	gint64 memory_bytes; /* of all processes together */
	gint64 disk_bytes;
	int tasks; /* processes and threads */
} Bounds;

/* True under --no-jail. */
bool policy_unconfined(void);

/* The paths given with --expose, ended by NULL. */
const char *const *policy_exposed(void);

Bounds policy_bounds(const JailSpec *spec);

/* The tool's whole environment, given its home and temporary folders. The caller frees it. */
GStrv policy_environment(const JailSpec *spec, const char *home, const char *tmp);
