/* Gives each record of a batch its candidate, from whichever source suits it. */
#pragma once

#include "worker/model.h"

typedef struct {
	Asker *model; /* nullptr for the builtin worker */
	unsigned seed;
	bool with_builtin; /* builtin tries before the model */
	bool dry_run;
} Generator;

/*
 * A Stage's `batch`, whose data is a Generator. A record that has a candidate is passed on, a merge
 * is joined, and a task goes to the worker. What was generated is polished.
 */
void generate_candidates(GPtrArray *records, void *data);

/* End the processes that are kept between batches. */
void generate_close(void);
