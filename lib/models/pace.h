/* Whether a model keeps up, during a run, with what `sidecrew bench` measured. */
#pragma once

#include "base/json.h"

typedef struct {
	double reading, writing; /* tokens a second, of prompt and of answer */
} Pace;

/* `identity` is from chat_identity(). */
bool pace_set_baseline(const char *identity, Pace pace, GError **error);

/* Hold a fresh answer against the baseline. Does nothing outside a run, or without a baseline. */
void pace_note(const char *identity, const cJSON *answer);

/* True if every answer for two minutes was 30% below the baseline. */
bool pace_is_lost(const char *run);

/* Start those two minutes again. */
void pace_forget(const char *run);
