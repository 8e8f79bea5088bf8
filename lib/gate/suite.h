/* What the project's own tests already catch. */
#pragma once

#include "gate/subject.h"
#include "toolchain/session.h"

/*
 * Set caught[id] for each mutant that makes one of the project's passing tests fail. Mutants with
 * skip[id] are not tried. Both arrays have room for every id. Only the test files that
 * import the module, directly or not, are run, and what each does to each mutant is cached.
 * `has_sequel` says that other modules will follow, which makes a survey of those files pay.
 */
bool suite_find_caught(Session *session, const Subject *subject, const bool *skip, bool *caught,
		       bool has_sequel, GError **error);
