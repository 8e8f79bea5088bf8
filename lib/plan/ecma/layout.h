/* Where a project keeps its tests. */
#pragma once

#include "project/project.h"

/* The existing tests that the runner picks up, sorted. They live as long as the process. */
const GPtrArray *layout_tests(const Project *project);
