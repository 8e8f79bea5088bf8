/* Starts Node on one of a project's tools, in the jail. */
#pragma once

#include "jail/jail.h"
#include "project/project.h"

/*
 * Fill in what `spec` leaves to the project (workspace, dir, read_only, heap_mb), add the
 * project's environment to spec.env, and start it. spec.argv is what follows Node's own name.
 * lib/shim is readable at its own path.
 */
Jail *launch_node(const Project *project, JailSpec spec, GError **error);

/* The same for a program that is not run by Node: spec.argv[0] is an absolute path. */
Jail *launch_program(const Project *project, JailSpec spec, GError **error);
