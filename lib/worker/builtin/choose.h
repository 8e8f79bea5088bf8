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

/* Adopts the tryout. It has no duty yet. */
Case *case_new(const Target *target, Tryout *tryout);
void case_free(Case *chosen);

/*
 * At most `room` shrunk Cases, each of which does something that no other does and that is not
 * settled. None, unless they or the settled cases hold a kill that counts. The list owns them.
 */
GPtrArray *cases_choose(const Search *search, guint room);
