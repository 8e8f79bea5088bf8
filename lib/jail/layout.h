/* What a jail is to show, worked out from its spec. Every path is absolute and canonical. */
#pragma once

#include "jail/jail.h"

typedef struct {
	char *workspace;
	char *dir;
	GPtrArray *layers; /* char: writable views; the workspace, then node_modules outside it */
	GPtrArray *read_only; /* char: shown as they are */
	GHashTable *aliases;  /* a name that the caller used, to the canonical path behind it */
	GHashTable *masked;   /* the set of paths in the workspace that the tool must not see */
	GPtrArray *covered;   /* char: the same, in linked packages that are shown read-only */
	GPtrArray *files;     /* TextFile, each within a layer */
} Layout;

/* Fails with REASON_PATH_OUTSIDE_TASK if a file would be laid outside the view. */
Layout *layout_new(const JailSpec *spec, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/*
 * Give the store a hosts file and empty folders named tmp, home and shm, and write the laid files,
 * each at its own path below `root`.
 */
bool layout_furnish(const Layout *layout, const char *store, const char *root, GError **error);

/* True if the last part of path is node_modules. */
bool path_names_packages(const char *path);

/* True if path is one of the folders, or lies below one. */
bool path_within_any(const char *path, const GPtrArray *folders);

/* Follow links as far as path exists. The caller frees the result. */
char *path_resolve(const char *path);
