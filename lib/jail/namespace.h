/* Linux's user and mount namespaces, in which anyone may mount. Elsewhere they cannot be had. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/*
 * fork(), so that orphans of the child come to us and it dies with us. If `isolated`, the child has
 * user and mount namespaces of its own. Root there is nobody to the rest of the machine, so that
 * limits apply to it, but it can still use the files that root can. Returns -1 on failure, in
 * either process.
 */
pid_t namespace_fork(bool isolated, GError **error);

/* True if RLIMIT_NPROC counts the tasks in one user namespace, and not all of the user's. */
bool namespace_counts_tasks(void);
