/* What lib/mutant needs from a language, besides the source_*() functions of mutant.h. */
#pragma once

#include "mutant/mutant.h"

/* Append its mutants. The caller numbers them, and fills in their function, lines and columns. */
void language_find_mutants(const Function *function, GPtrArray *mutants);

/* True if the Function at index is a readable one of this source, and does not repeat another. */
bool target_is_in(const Source *source, const GPtrArray *targets, guint index);
