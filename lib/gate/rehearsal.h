/* The whole gate in this process, for a worker that wants to know how a draft would fare. */
#pragma once

#include "base/json.h"

/*
 * A new record for the same project and task, with this text as its test, taken as far as a
 * verdict. The caller owns it. It proves nothing: what is handed in faces the stages all the same.
 */
cJSON *rehearse(const cJSON *record, const char *text);

bool rehearsal_survived(const cJSON *rehearsal);

/* End the runner that is kept from one rehearsal to the next. */
void rehearsal_close(void);
