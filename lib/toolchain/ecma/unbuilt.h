/*
 * A package's `imports` and `exports` often name build output, which tsc traces back to its source
 * by rootDir, or which `tsc --build` would make first. A generated config has neither.
 */
#pragma once

#include "project/tsconfig.h"

/*
 * base's `paths`, with entries that lead from such names to the source, for a config in base's own
 * folder. nullptr if none is needed. The caller owns the result.
 */
cJSON *unbuilt_paths(const Tsconfig *base);
