/* Finds, among what the project's tests do, the scripts that run a target's code. */
#pragma once

#include "worker/builtin/explorer.h"

/*
 * Append Scripts that between them cover as many of these Mutants as can be found, the plainest
 * first. The likeliest test files are tried first, and each only once for a module.
 */
void precedents_find(Explorer *explorer, Target *target, const GPtrArray *mutants,
		     GPtrArray *found);
