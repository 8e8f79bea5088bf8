/* The only place where survival is decided. No I/O. */
#pragma once

#include "base/json.h"

/* Set the record's `verdict` from the rest of it, in place of any that it had. */
void verdict_decide(cJSON *record);
