/* Behaviour that looks like a mistake is told to the user, and never written as a test. */
#pragma once

#include "worker/builtin/tryout.h"

/* True for a flaw in one direct call whose arguments the declared types plainly allow. */
bool bug_is_credible(const Tryout *tryout);

/* Shrink a script that showed such a flaw, and add it to the record's `possible_bugs`. */
void bug_report(Explorer *explorer, Target *target, const Script *script);
