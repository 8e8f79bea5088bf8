/* Inputs that turn a comparison the other way, found by looking for its sides in the input. */
#pragma once

#include "inputs/generator.h"

/* Two strings or two numbers that the code compared while it ran. */
typedef struct {
	const Value *left, *right;
} Comparison;

/* Append the value with one part changed so that the sides may meet, in every way that there is. */
void value_solve(Generator *generator, const Value *value, const Comparison *comparison,
		 GPtrArray *solved);
