/*
 * The clone view: a copy of each layer, for where no overlay can be had. It shares blocks with the
 * original where the file system can, but never inodes. A process keeps its clones until it exits,
 * and for each further jail copies only what differs.
 */
#pragma once

#include "jail/layout.h"

typedef struct {
	char *store; /* a scratch folder, for layout_furnish() and the view */
	char *view;  /* below it, each layer is at its own path */
	const Layout *layout;
	bool relocated;
	struct timespec ready; /* a file whose inode changed later was touched by the tool */
	gint64 bytes;          /* on disk, when ready */
} Clone;

/*
 * A clone that shows the layout, which must outlive its use. If `relocated`, the tool will see it
 * where it lies, and links that would lead to the real layers are made to lead to their copies.
 */
Clone *clone_take(const Layout *layout, bool relocated, GError **error);

/* Keep it for a later jail. */
void clone_give_back(Clone *clone);

/* Where the copy of a path in a layer lies; any other text as it is. The caller frees it. */
char *clone_path(const Clone *clone, const char *path);

/* Add to the set each file of the workspace, outside node_modules, whose copy differs. */
void clone_find_changes(const Clone *clone, GHashTable *paths);
