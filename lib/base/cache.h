/*
 * Results that depend only on a project, kept in the state directory, where no jailed code can
 * reach. The key must hold everything that the value depends on. Verdicts are never cached.
 */
#pragma once

#include "base/json.h"

/* nullptr if there is no such entry. The caller owns the result. */
cJSON *cache_get(const char *subject, const char *key);

/* A value that cannot be stored is dropped: it only costs time. */
void cache_put(const char *subject, const char *key, const cJSON *value);
