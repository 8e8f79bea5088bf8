/*
 * Finds a check of existence that the syntax tree took for one of value, because it is made through
 * a flag, a count or a custom matcher. Such a check fails when the target's result goes missing,
 * and is content with any other.
 */
#pragma once

#include "gate/trial.h"

/* Clear `by_value` in the Attempts of each target that only such checks caught. */
bool existence_discount(Trial *trial, GArray *attempts, GError **error);
