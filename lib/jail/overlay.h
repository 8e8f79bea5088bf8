/*
 * The overlay view. One tmpfs of bounded size, the store, holds all that the tool writes. It and
 * the overlays are mounted in the tool's own namespace, so they vanish with it.
 */
#pragma once

#include "jail/layout.h"
#include "jail/policy.h"

/* Where the store is mounted: a folder that every Linux has and that bubblewrap does not need. */
#define OVERLAY_STORE "/sys"

/* In the tool's namespace: mount everything, and send a handle on the store to `line`. */
bool overlay_mount(const Layout *layout, const Bounds *bounds, int line, GError **error);

/* The descriptor that overlay_mount() sent, or -1. It keeps the store readable until closed. */
int overlay_receive(int line);

/* True if the store has no room for another block or file. */
bool overlay_is_full(int store);

/* Where the changes to each layer lie, at that layer's own path. The caller frees it. */
char *overlay_upper(int store);

/* Add to the set each file of the workspace, outside node_modules, that is in the upper layer. */
void overlay_find_changes(int store, const Layout *layout, GHashTable *paths);
