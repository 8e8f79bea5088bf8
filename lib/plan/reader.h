/* Parses the files in scope a few ahead of the planner, on every core: it is most of the work. */
#pragma once

#include "plan/scope.h"

typedef struct {
	const Selection *selection;
	Source *source; /* nullptr if there is an error */
	GError *error;
	GPtrArray *functions; /* Function: those selected, in order */
	GHashTable *barren;   /* those of them that have no mutant that could count */
} Reading;

/* Call `take` for each Selection, in order and on this thread. The reading dies with the call. */
void reader_each(const GPtrArray *selections, void take(const Reading *reading, void *data),
		 void *data);
