/* Which mutants the project's compiler refuses. */
#pragma once

#include "gate/subject.h"

/*
 * Set invalid[id] for each mutant with a type error inside its declaration, unused names aside.
 * `invalid` has room for every id. One compiler call serves the whole subject, and the answer for
 * each function is cached, so that sc-compile does not ask again. In JavaScript none is invalid.
 */
bool mutants_find_invalid(const Subject *subject, bool *invalid, GError **error);

/* The same in steps, so that several subjects of one project share a call with other checks. */
typedef struct Validity Validity;

Validity *validity_new(const Project *project);
void validity_free(Validity *validity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Validity, validity_free)

/* The subject must live until the last answer is taken. */
void validity_ask(Validity *validity, const Subject *subject);

/* Ask the compiler what the cache does not know, and have it answer `others` (Checks) as well. */
void validity_check(Validity *validity, const GPtrArray *others);

/* As mutants_find_invalid(), for a subject that was asked about. */
bool validity_answer(const Validity *validity, const Subject *subject, bool *invalid,
		     GError **error);
