/* From all that the search found, the few plain cases that catch as much. */
#pragma once

#include "worker/builtin/search.h"

enum {
	MAX_CASES = 8
};

typedef struct {
	Tryout *tryout;
	bool *duty; /* by mutant: what this case is there to catch */
} Case;

void case_free(Case *chosen);

/*
 * At most `room` shrunk Cases, each of which does something that no other does and that is not
 * settled. None, unless they or the settled cases hold a kill that counts. The list owns them.
 */
GPtrArray *cases_choose(const Search *search, guint room);

typedef bool TryoutTest(const Tryout *tryout, const void *data);

/* The plainest tryout that can be reached from this one, which it adopts, while `holds` does. */
Tryout *tryout_shrink(Explorer *explorer, Target *target, Tryout *tryout, const GPtrArray *mutants,
		      TryoutTest *holds, const void *data);
