/*
 * A generated tsconfig that makes the project's compiler read chosen files under the project's own
 * options, and as little else as it can. tsconfig_governing() gives the base.
 */
#pragma once

#include "project/tsconfig.h"

/* Paths are relative to the project's root. */
typedef struct {
	const Tsconfig *base;   /* nullptr: lenient defaults, for a project that has none */
	const GPtrArray *roots; /* the paths to read; ambient declarations are added to them */
	bool whole;             /* also read everything that base includes */
	bool allow_js;          /* read JavaScript too, whatever base says */
} Program;

/*
 * Put the config into an array of TextFile, for JailSpec.files, and return its path, which the
 * caller frees. It stands beside its base, so that defaults which depend on the folder still hold.
 */
char *program_put_config(const Project *project, const Program *program, GPtrArray *files);

/*
 * The files that base includes and that count though nothing imports them: declaration files, and
 * source that adds to an interface of another module or a global one. The caller owns them.
 */
GPtrArray *program_ambient_files(const Project *project, const Tsconfig *base);

/* The major version of the project's compiler; 0 if it has none. */
int program_compiler_major(const Project *project);
