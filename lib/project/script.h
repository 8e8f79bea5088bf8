/* Reads a package's test script, without running it, to learn how it starts the runner. */
#pragma once

#include "project/project.h"

/* Project has the meaning of each field. */
typedef struct {
	bool found; /* the script leads to a runner */
	Runner runner;
	GPtrArray *runner_args, *node_args; /* strings */
	char **env;
	char *unreproduced;
} TestScript;

/*
 * Read the `test` script of the package in root or, where that starts no runner, the likeliest
 * other script that does. Dotenv files are read only inside workspace.
 */
TestScript *test_script_read(const char *root, const char *workspace);

void test_script_free(TestScript *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestScript, test_script_free)
