/* The tests that a plan file gives a model as examples, one for each shape. */
#pragma once

#include "base/json.h"

/*
 * Give each record of that shape the test at `path` as its `task.exemplar`. Fails unless the test
 * is of a function that is outside the plan, and unlike those in it. sc-gen sees that it survives.
 */
bool exemplars_give(const GPtrArray *records, const char *shape, const char *path, GError **error);
