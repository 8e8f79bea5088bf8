/* What the planner must know of a language and its test runners. Paths are relative to the root. */
#pragma once

#include "project/project.h"
#include "syntax/source.h"

/* True if a folder that holds a file of this name may be a project of its own. */
bool convention_marks_package(const char *name);

/* True if a folder of this name holds none of the user's packages. */
bool convention_skips_folder(const char *name);

/* True if the text seems to declare a test case. */
bool convention_declares_cases(const char *text);

/* True for a test, as opposed to a test's helper or source that is only named like one. */
bool convention_is_test(const Project *project, const char *file);

/* True if the file is the project's own code: no test, helper, mock or configuration. */
bool convention_wants_tests(const Project *project, const char *file);

/* The Functions that are exported or that an export reaches, in order. The caller owns the array.
 */
GPtrArray *convention_functions_in_scope(Source *source);

/* A task's `import`: how the test at test_path gets at a function. The caller owns it. */
cJSON *convention_import(const Project *project, const Function *function, const char *test_path);

/* What the test at test_path writes to import that module. The caller frees it. */
char *convention_specifier(const Project *project, const Source *source, const char *test_path);

/* A task's `style`. The caller owns it. */
cJSON *convention_style(const Project *project, const Source *source, const char *test_path);

/*
 * Where a new test of this source belongs: a path that the runner picks up, that does not exist,
 * and that this process has given to no other source. It lives as long as the process.
 */
const char *convention_test_path(const Project *project, const char *file);

/* Another name for a test of `file`, in the same folder and of the same pattern. No I/O. */
char *convention_tagged_path(const char *test_path, const char *file, const char *tag);
