/*
 * The project's own compiler, kept running in a jail to answer questions about types: see
 * lib/shim/types.cjs. A wrong answer, or none, costs only a candidate, so nothing here fails.
 */
#pragma once

#include "project/project.h"

/* Turn to a module. Returns {exports}, or nullptr if there is no compiler that can read it. */
cJSON *compiler_open(const Project *project, const char *file, const char *test_path);

/* Adopts the question. The caller owns the answer, which is nullptr if there was none. */
cJSON *compiler_ask(cJSON *question);

/* End the compiler, if one runs. */
void compiler_close(void);
