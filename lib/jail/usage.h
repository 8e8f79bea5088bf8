/* The processes that descend from one, and what they use. */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
	long cpu_ms;         /* including that of descendants that have ended */
	gint64 memory_bytes; /* resident, and not backed by a file */
	int tasks;           /* processes and threads */
} Usage;

/* The root's own time, memory and threads are left out. */
Usage usage_below(pid_t root);

/* Send SIGKILL to every descendant of root. */
void usage_kill_below(pid_t root);
