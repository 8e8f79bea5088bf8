/* Values near a given one: for the search, any; for the reader, simpler ones. */
#pragma once

#include "inputs/generator.h"

/*
 * The value with one part changed by chance. `relatives` holds the other values of the same test,
 * which a part may come to equal, or nearly: that is what comparisons turn on.
 */
const Value *value_vary(Generator *generator, const Value *value, const GPtrArray *relatives);

/* A call with one argument of a type that it does not take, or the call itself. */
const Value *value_misuse(Generator *generator, const Value *call);

/* Append the value with one part left out or made plainer, in every way that there is. */
void value_simplify(Generator *generator, const Value *value, GPtrArray *simpler);

/* Append the value with one number one higher or lower, in every way that there is. */
void value_step_numbers(Generator *generator, const Value *value, GPtrArray *neighbours);
