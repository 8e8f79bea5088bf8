/* Packages on disk and their JSON files. Paths are absolute. The caller frees what is not const. */
#pragma once

#include "base/json.h"

/*
 * A JSON object as people save it: a byte order mark, comments and trailing commas are allowed.
 * Each file is read once, and the result lives as long as the process.
 */
const cJSON *config_read(const char *path, GError **error);

/* The package.json in folder; nullptr if there is none that can be read. */
const cJSON *package_manifest(const char *folder);

/* The nearest folder at or above this one that has a package.json, or nullptr. */
char *package_enclosing(const char *folder);

/* True if the package.json in folder lists name among its dependencies of any kind. */
bool package_depends_on(const char *folder, const char *name);

/* The real folder of the package that Node finds under this name from folder, or nullptr. */
char *package_find(const char *folder, const char *name);

/* Split "@scope/name/a/b" into the package's name, which is returned, and "./a/b" (or "."). */
char *package_split(const char *specifier, char **subpath);

/*
 * Every target that an `exports` or `imports` map gives for key, under any condition, in the order
 * written and with its star filled in. Appends strings to an array that owns them.
 */
void package_map_targets(const cJSON *map, const char *key, GPtrArray *targets);

/* True if folder holds an entry with one of these names. */
bool folder_has(const char *folder, const char *const *names);

/* The folder itself, then each one above it. */
GStrv folder_and_above(const char *folder);

/* The path with every link followed; nullptr if it does not exist. */
char *path_real(const char *path);

/* True if some part of path is exactly this name. */
bool path_has_part(const char *path, const char *name);
