/* All the places where a file asserts. */
#pragma once

#include "gate/ecma/matchers.h"

/*
 * An array of Assertion that the caller owns, in the order of the text. Beside those of matchers.h
 * it holds each call of an imported helper that asserts, and of what may be another library's
 * assertion.
 */
GArray *sites_find(Script *script);

/*
 * How much a failure at the assertion with this index tells. A weak one that only fails ahead of a
 * real one on the same value is as good as that.
 */
Strength sites_strength(const GArray *assertions, guint index);

/* As honesty_contradiction(). */
char *sites_contradiction(const GArray *assertions);
