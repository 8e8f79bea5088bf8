/*
 * A process that stands between us and a jail's tool, outside the jail. It kills the tool's whole
 * family when the tool ends, when that family outgrows its bounds, or when we die, and then ends
 * as the tool did.
 */
#pragma once

#include "jail/policy.h"

/* In memory that we share with the warden, and with the tool's process until it is executed. */
typedef struct {
	pid_t warden;
	Bound exceeded;
	long cpu_ms;       /* as of the last round */
	char failure[256]; /* why the jail could not be set up, or empty */
} WardenReport;

typedef struct {
	Bounds bounds;
	const char *scratch;  /* a folder whose growth is bounded, removed if we die; or nullptr */
	gint64 scratch_bytes; /* its size at the start */
	bool user_namespace;
	/* Runs in the tool's process, in its namespaces. It may send descriptors to `line`. */
	bool (*prepare)(void *data, int line, GError **error);
	void *data;
} WardenSpec;

typedef struct {
	Proc *proc;
	int line; /* a socket: a byte dismisses the warden, and its end says that we have died */
	WardenReport *report;
} Warden;

/* Move fd, which may be -1, clear of the numbers that a child is given, and have exec close it. */
int warden_keep_fd(int fd);

/* Returns once the tool has been executed. The spec's before_exec is not used. */
Warden *warden_start(ProcSpec tool, const WardenSpec *spec, GError **error);

/* Returns once no process of the tool's is left. */
void warden_free(Warden *warden);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warden, warden_free)
