/*
 * A process that stands between us and a jail's tool, outside the jail. It kills the tool's whole
 * family when the tool ends, when that family outgrows its bounds, or when we die, and then ends
 * as the tool did.
 */
#pragma once

#include "jail/policy.h"

/* In memory that we share with the warden, and with the tool's process until it is executed. */
typedef struct {
	const char *exceeded; /* a literal: "memory", "processes" or "disk"; else NULL */
	long cpu_ms;          /* set when the tool has ended */
	char failure[256];    /* why the jail could not be set up, or empty */
} WardenReport;

typedef struct {
	Bounds bounds;
	const char *disk; /* a folder on disk whose growth is to be bounded, or NULL */
	gint64 disk_used; /* its size at the start */
	bool user_namespace;
	/* Runs in the tool's process, in its namespaces. It may send descriptors to `line`. */
	bool (*prepare)(void *data, int line, GError **error);
	void *data;
} WardenSpec;

typedef struct {
	Proc *proc;
	int line; /* a socket, whose closing tells the warden that we are gone */
	WardenReport *report;
} Warden;

/* Returns once the tool has been executed. The spec's before_exec is not used. */
Warden *warden_start(ProcSpec tool, const WardenSpec *spec, GError **error);

/* Returns once no process of the tool's is left. */
void warden_free(Warden *warden);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warden, warden_free)
