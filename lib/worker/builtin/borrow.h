/* What the project's own tests do with its exports, as scripts. It is read from their text. */
#pragma once

#include "worker/builtin/script.h"

/* The Scripts of one test file, a few of each form. They belong to the module. */
GPtrArray *scripts_borrowed(Module *module, const char *test_path);
