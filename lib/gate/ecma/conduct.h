/*
 * What a test and its helpers may not do, whatever they assert. A check that fails gives the reason
 * and a message that starts with file:line.
 */
#pragma once

#include "base/error.h"
#include "gate/ecma/origin.h"
#include "gate/subject.h"

/* True if the origin is the function itself, not what it returns. */
bool origin_is_target(const Origin *origin, const Function *target);

/* The first term in these scripts that mocks or redefines the target, or nullptr. */
Term *conduct_find_mock(const GPtrArray *scripts, const Function *target);

/* They do not read a target's text, import a test, seek the switch or end the process. */
bool conduct_check(const GPtrArray *scripts, const GPtrArray *targets, GError **error);

/*
 * True for a term in a function of one of the project's own helpers that none of these scripts
 * uses. What a shared helper offers to other tests is not held against this one.
 */
bool conduct_is_dormant(const GPtrArray *scripts, Term *term);

/* It does not silence the compiler. */
bool conduct_check_directives(Script *script, GError **error);

/* True if nothing in it could affect another file in the same compiler call or runner process. */
bool conduct_is_plain(Script *script);

/* fail(), with "file:line: `excerpt` " before the complaint. */
bool conduct_refuse(GError **error, Reason reason, const Term *term, const char *complaint);
