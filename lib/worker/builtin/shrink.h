/* Makes a case plainer, as long as it still does its work. */
#pragma once

#include "worker/builtin/choose.h"

typedef bool TryoutTest(const Tryout *tryout, const void *data);

/* The plainest tryout that can be reached from this one, which it adopts, while `holds` does. */
Tryout *tryout_shrink(Explorer *explorer, Target *target, Tryout *tryout, const GPtrArray *mutants,
		      TryoutTest *holds, const void *data);

void case_shrink(const Search *search, Case *chosen);

/* Give a case the plainest of these Tryouts that does its duty and costs less than `limit`, if any.
 */
bool case_replace(const Target *target, Case *chosen, GPtrArray *tryouts, int limit);
