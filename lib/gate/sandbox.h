/* The checks on a candidate that need no tool to run. */
#pragma once

#include "base/json.h"

/* Add `sandbox` to a record, or stop it. Targets that the test mocks are taken out of its task. */
void sandbox_check(cJSON *record);
