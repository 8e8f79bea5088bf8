/* What the user and the caller allow a jail: its environment and its bounds. */
#pragma once

#include "jail/jail.h"

typedef struct {
	gint64 memory_bytes; /* of all processes together */
	gint64 disk_bytes;
	int tasks; /* processes and threads */
} Bounds;

typedef enum {
	BOUND_NONE,
	BOUND_MEMORY,
	BOUND_DISK,
	BOUND_TASKS,
} Bound;

/* Fails if an option cannot be honoured. */
bool policy_check(GError **error);

/* True under --no-jail, or SIDECREW_NO_JAIL=1. */
bool policy_unconfined(void);

/* True under SIDECREW_VIEW=clone. */
bool policy_wants_clone(void);

/* The paths given with --expose, ended by nullptr. */
const char *const *policy_exposed(void);

Bounds policy_bounds(const JailSpec *spec);

/* Fails with the remedy, unless `exceeded` is BOUND_NONE. */
bool policy_explain(const Bounds *bounds, Bound exceeded, GError **error);

/* The tool's whole environment, given its home and temporary folders. The caller frees it. */
GStrv policy_environment(const JailSpec *spec, const char *home, const char *tmp);
