/* What becomes of a record once it has a verdict. */
#pragma once

#include "base/json.h"

/* Set `route`, as a pure function of the record. One with no verdict is escalated. */
void route_record(cJSON *record);
