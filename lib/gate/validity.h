/* Which mutants the project's compiler refuses. */
#pragma once

#include "gate/subject.h"

/*
 * Set invalid[id] for each mutant with a type error inside its declaration, unused names aside.
 * `invalid` has room for every id. One compiler call serves the whole subject, and the answer for
 * each function is cached, so that sc-compile does not ask again. In JavaScript none is invalid.
 */
bool mutants_find_invalid(const Subject *subject, bool *invalid, GError **error);
