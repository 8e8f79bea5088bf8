/* What a project is made of and how it runs its tests, learnt from its files alone. */
#pragma once

#include "base/json.h"

typedef enum {
	RUNNER_VITEST,
	RUNNER_JEST,
	RUNNER_NODE, /* node --test */
} Runner;

/* Paths are absolute and canonical. Lists end with nullptr and are never nullptr themselves. */
typedef struct {
	char *root;      /* the package whose runner runs the tests; a record's paths start here */
	char *workspace; /* root, or the top of the monorepo that holds it */
	const char *language; /* "typescript" or "javascript" */

	char *node; /* the real binary, behind any version manager's shim */
	Runner runner;
	char *runner_dir; /* its package's folder; nullptr for RUNNER_NODE */
	char *runner_version;
	char **runner_args; /* the test script's own that matter, one word each: --config=FILE */
	char **node_args;   /* what that script gives Node, such as --experimental-vm-modules */
	char **env;         /* NAME=VALUE that it sets, directly or from a dotenv file */
	char **read_only;   /* what tools need outside the workspace: Node's prefix, link targets */
	int heap_mb;        /* a --max-old-space-size in its scripts or NODE_OPTIONS, or 0 */
	/*
	 * A command of the test script whose effect is not reproduced, in backticks and fit to
	 * show; or nullptr. A test that fails may then have failed for want of it.
	 */
	char *unreproduced;

	char *compiler_dir; /* the typescript package's folder, or nullptr */
	char *compiler_version;
} Project;

/* The root of the project that the file or folder at path belongs to. The caller frees it. */
char *project_find_root(const char *path, GError **error);

/*
 * The project at root, which is read once and lives as long as the process. Fails with
 * REASON_NO_TOOLCHAIN, the cause and the remedy.
 */
const Project *project_open(const char *root, GError **error);

/* project_open() on a record's project.root. */
const Project *project_of_record(const cJSON *record, GError **error);

/* A record's `project` field. The caller owns it. */
cJSON *project_to_json(const Project *project);

/* "vitest", "jest" or "node". */
const char *runner_name(Runner runner);

/*
 * The absolute form of a path from a record. Fails with REASON_PATH_OUTSIDE_TASK if it leads out
 * of the workspace, by "..", by a link or by being absolute, or into .git or node_modules.
 */
char *project_path(const Project *project, const char *relative, GError **error);

/*
 * The source and test files under root that are not ignored or generated, sorted and relative to
 * root. The array belongs to the project.
 */
const GPtrArray *project_files(const Project *project);

/* The same for its declaration files (.d.ts). */
const GPtrArray *project_declarations(const Project *project);

/* By the name alone. A declaration file is TypeScript, and is not source. */
bool path_is_source(const char *path);
bool path_is_typescript(const char *path);
bool path_is_declaration(const char *path);

/* True if the name marks a test file: .test., .spec., .e2e-spec., __tests__ and the like. */
bool path_is_test(const char *path);

/*
 * The source file that `specifier` means in the file `from`, both relative to root: by relative
 * path, `paths` alias, `imports` or the name of a workspace package. nullptr for anything
 * installed, built in or missing. The caller frees it.
 */
char *project_resolve(const Project *project, const char *from, const char *specifier);
