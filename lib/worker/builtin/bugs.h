/* Behaviour that looks like a mistake is told to the user, and never written as a test. */
#pragma once

#include "worker/builtin/tryout.h"

/* True for a flaw in one direct call whose arguments the declared types plainly allow. */
bool bug_is_credible(const Tryout *tryout);

/*
 * Look for such a flaw in the search's suspect, which may be nullptr, and in zeros and empty
 * values. The first is shrunk and put in the record's `possible_bugs`.
 */
void bug_report(Explorer *explorer, Target *target, const Script *suspect);

/* True for a call that a model has proposed, but whose result it disputed: see worker/sift.h. */
bool bug_is_listed(const Target *target, const Script *script);
