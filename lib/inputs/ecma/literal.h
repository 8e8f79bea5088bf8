/* Values that are written out in a source file. */
#pragma once

#include "inputs/outline.h"
#include "inputs/value.h"

/*
 * The value of an expression made of literals, constants and the language's own containers; NULL
 * for anything else. The fields of an object that are something else are left out.
 */
Value *literal_value(Arena *arena, const Outline *outline, TSNode node);

/* What the variable that an identifier names starts as, or else the node itself. */
TSNode literal_source(const Outline *outline, TSNode node);
