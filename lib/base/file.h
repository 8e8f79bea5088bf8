/* Files and paths. The caller frees every string that is returned. */
#pragma once

#include <glib.h>

enum {
	FILE_MAX_BYTES = 8 << 20
};

/* A file held in memory. The path is relative to a project's root. */
typedef struct {
	char *path;
	char *text;
} TextFile;

/* An empty array of TextFile, which owns them. */
GPtrArray *text_files_new(void);

/* Copy a file into the array, in place of any other at that path. */
void text_files_put(GPtrArray *files, const char *path, const char *text);

/*
 * Read a whole regular file of at most FILE_MAX_BYTES, byte for byte. One that holds a NUL, as
 * UTF-16 does, is refused.
 */
char *file_read(const char *path, GError **error);

/* Write beside path and rename, making folders as needed: the file appears whole or not at all. */
bool file_write(const char *path, const char *text, GError **error);

/* Write all of text to a descriptor. False, with errno set, on failure. */
bool fd_write(int fd, const char *text, size_t length);

/* The names in a folder, sorted; none if it cannot be read. The caller owns the array. */
GPtrArray *folder_names(const char *folder);

/* Remove a file or a tree, never following a link. Failures are ignored. */
void tree_remove(const char *path);

/* True if path is folder or lies below it. Both are absolute and canonical. */
bool path_within(const char *path, const char *folder);

/* The way from folder to path, both absolute and canonical; "." if they are the same. */
char *path_relative(const char *path, const char *folder);

/* The absolute path of a file that ships with sidecrew, such as "lib/shim" or "prompts/test.txt".
 */
char *path_shipped(const char *relative);

/* A path under $SIDECREW_DIR, or else under the XDG state directory. Nothing is created. */
char *path_state(const char *relative);
