/* The commands that confine a tool. Each appends itself to `command`; the tool's argv follows. */
#pragma once

#include "jail/layout.h"

/* Under bubblewrap the tool's own folders are always here. */
#define CONFINED_HOME "/run/home"
#define CONFINED_TMP "/tmp"

/*
 * `store` is a folder that holds tmp, home, shm, and view, below which each layer is at its own
 * path. shared_dir may be NULL.
 */
void confine_with_bubblewrap(GStrvBuilder *command, const Layout *layout, const char *store,
			     const char *shared_dir);
