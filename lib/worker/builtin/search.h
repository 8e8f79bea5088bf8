/*
 * Looks for scripts that catch a target's mutants. Those that run new code or catch something new
 * are kept and varied. The budget counts scripts, never time, so that a seed gives one result.
 */
#pragma once

#include "worker/builtin/tryout.h"

typedef struct {
	Target *target;
	Explorer *explorer;
	Effect *settled; /* by mutant: what the cases that are already accepted do */
	GPtrArray
		*promising; /* Script: those that had a new effect, for the caller to choose from */
	const Script *suspect; /* the plainest script that showed a credible flaw, or nullptr */
	const char *obstacle;  /* what most often kept a script from being usable, or nullptr */
	int spent;             /* scripts, in all runs */
	bool ran;              /* some script ran the code of a mutant */
} Search;

/* Fills in the fields after `settled`. `seeds` holds Scripts to try first. */
void search_run(Search *search, const GPtrArray *seeds);
