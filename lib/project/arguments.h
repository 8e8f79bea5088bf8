/* Which of a test script's options change how a test runs, and so must be given again. */
#pragma once

#include "project/project.h"

/*
 * If *words is one of these options and has a value ("--name=value" or "--name value"), return the
 * value and leave *words on the last word used. Otherwise nullptr.
 */
const char *option_value(const char *const **words, const char *const *names);

/* Append those of a runner's arguments that matter, each as one word, to an array of strings. */
void arguments_keep_runner(Runner runner, const char *const *words, GPtrArray *kept);

/* The same for the one option of Node at *words, which is left on the last word used. */
void arguments_keep_node(const char *const **words, GPtrArray *kept);
