/* Downloads from Hugging Face, or from $HF_ENDPOINT, into the cache that its own tools use. */
#pragma once

#include "base/json.h"

/*
 * Fetch each file of a catalog entry that is missing or damaged, going on from where an earlier
 * download stopped. An entry without a pin is given one, from the head of the repository; the
 * caller saves it.
 */
bool hub_pull(cJSON *entry, GError **error);
