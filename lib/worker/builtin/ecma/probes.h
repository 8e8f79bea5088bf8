/* Lets the search see which way a module's branches go, and what it compares with what. */
#pragma once

#include "inputs/outline.h"

/*
 * Switched source (mutant.h) that behaves as before, and also calls these methods of the switch, if
 * it has them:
 *
 *   probe(site, line, outcome, left, right)   at each condition and comparison
 *   keep(value, assign)                       once it has run, for what its functions may change
 *
 * Every loop ticks, so that a runaway ends by count outside the targets too. The caller frees it.
 */
char *source_probed(const Outline *outline, const char *switched);

/* Any other file, with a tick in each loop; nullptr if it has no loop. The caller frees it. */
char *source_ticking(const Source *source);
