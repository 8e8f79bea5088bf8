/* The import graph of a project, read from its syntax. Paths are relative to the project's root. */
#pragma once

#include "project/project.h"
#include "syntax/source.h"

/*
 * The project files that `path` imports, directly or not, itself included, sorted. Each file is
 * read once per process. The caller owns the array.
 */
GPtrArray *modules_reached(const Project *project, const char *path);

/* True if one of the files that `path` imports leads back to it. */
bool modules_is_in_cycle(const Project *project, const char *path);

/* The project's test files that reach `path`, nearest first. The caller owns the array. */
GPtrArray *modules_tests_reaching(const Project *project, const char *path);

/* True for a file that is named like a test and that no ordinary source file imports. */
bool modules_is_test(const Project *project, const char *path);

/*
 * modules_serves_tests(), unless ordinary source imports the file, as it may src/specs/parse.ts.
 * The project is only searched where the path leaves room for that.
 */
bool modules_only_serves_tests(const Project *project, const char *path);

/* True if the path marks a test, or a helper, fixture or mock that only serves tests. */
bool modules_serves_tests(const char *path);

/*
 * Follow the export `name` of the file at `path` through re-exports to where it is declared.
 * The caller frees *file and *local, its name there: "default" for a default export with no name of
 * its own, and "*" where the export is the whole of *file. `module.exports = x` counts as the
 * default export. False if there is no such export, or it leaves the project.
 */
bool modules_find_export(const Project *project, const char *path, const char *name, char **file,
			 char **local);
