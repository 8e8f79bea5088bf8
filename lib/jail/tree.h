/* Trees that jailed code can write. No link in them is followed. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Return true to go into the entry, if it is a folder. `relative` starts with a slash. */
typedef bool (*TreeVisit)(const char *relative, const struct stat *status, void *data);

/* Visit what lies below root, parents first. */
void tree_walk(const char *root, TreeVisit visit, void *data);

/* The space that one entry takes on disk, and that all below root take. */
gint64 tree_entry_bytes(const struct stat *status);
gint64 tree_bytes(const char *root);

/* Write text to a new file in place of any file or link at path, making folders as needed. */
bool tree_put(const char *path, const char *text, GError **error);

/* True if path is a regular file that holds exactly text. */
bool tree_holds(const char *path, const char *text);
