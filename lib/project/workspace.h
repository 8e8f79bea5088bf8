/* What lies round a package: its monorepo, its Node, and whatever else its tools must see. */
#pragma once

#include "project/project.h"

/* True for the root folder, the home folder and others that must never be shown to a tool whole. */
bool folder_is_too_wide(const char *folder);

/*
 * The top of the monorepo that holds the package at root; failing that, the highest package or
 * repository above it whose tsconfig or node_modules it needs; else root. The caller frees it.
 */
char *workspace_find(const char *root);

/* The real Node binary that `node` means in root. The caller frees it. */
char *workspace_node(const char *root, GError **error);

/* Project.read_only, for a project whose root, workspace and node are set. The caller frees it. */
GStrv workspace_read_only(const Project *project);
