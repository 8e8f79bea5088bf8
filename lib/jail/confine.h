/*
 * The commands that confine a tool. Each appends itself to `command`, and the tool's argv follows.
 * `store` is a folder that layout_furnish() has filled. Below its `view`, each layer is at its own
 * path. shared_dir may be nullptr.
 */
#pragma once

#include "jail/layout.h"

/* Under bubblewrap the tool's own folders are always here. */
#define CONFINED_HOME "/run/home"
#define CONFINED_TMP "/tmp"

/*
 * The tool's environment goes by descriptor. In bubblewrap's own, a project's LD_PRELOAD would run
 * outside the jail; among its arguments, anyone could read what --env passes. Returns that
 * descriptor, which the child must inherit and the caller must close, or -1 with errno set.
 */
int confine_with_bubblewrap(GStrvBuilder *command, const Layout *layout, const char *store,
			    const char *shared_dir, GStrv env);

/* For macOS. Untested. */
void confine_with_seatbelt(GStrvBuilder *command, const Layout *layout, const char *store,
			   const char *shared_dir);
