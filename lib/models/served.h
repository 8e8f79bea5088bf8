/*
 * The one server that `sidecrew serve` runs. Its process holds a lock for as long as it lives, so
 * that a record which it left behind never leads to another program's port or process id.
 */
#pragma once

#include "base/json.h"
#include "base/lock.h"

/* {model, revision, program, url, pid, ready}, or nullptr if none runs. The caller owns it. */
cJSON *served_read(void);

bool served_is_alive(void);

/* The lock for a new server to inherit. Fails if one runs. */
Lock served_claim(GError **error);

bool served_write(const cJSON *served, GError **error);
