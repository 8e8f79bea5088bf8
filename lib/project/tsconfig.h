/* A project's tsconfig files: what each says once `extends` is followed, and which governs a file.
 */
#pragma once

#include "project/project.h"

/* Paths are absolute. It lives as long as the process. */
typedef struct {
	char *path;
	cJSON *options;   /* compilerOptions; baseUrl, rootDir and outDir are made absolute */
	char *paths_base; /* the folder of the file that set `paths` */
	char **files, **include, **exclude; /* each is nullptr if no file sets it */
	char **references;                  /* the config files that it refers to; never nullptr */
	GPtrArray *chain;                   /* its own path and that of each file that it extends */
} Tsconfig;

/* Fails if the file cannot be read. One that it extends and that is missing is left to tsc. */
const Tsconfig *tsconfig_open(const char *path, GError **error);

/* A path as written in a file in `folder`, which config is or extends. The caller frees it. */
char *tsconfig_absolute(const Tsconfig *config, const char *folder, const char *written);

/* True if `files`, `include` and `exclude` take in this absolute path, which need not exist. */
bool tsconfig_includes(const Tsconfig *config, const char *path);

/*
 * The config that includes `file`, else the one that includes `other` (which may be nullptr) in the
 * same package, else the nearest. Both are relative to the project's root. References are followed,
 * and for a test, tsconfig.spec.json and its like come first. nullptr with no error if the project
 * has none.
 */
const Tsconfig *tsconfig_governing(const Project *project, const char *file, const char *other,
				   GError **error);
