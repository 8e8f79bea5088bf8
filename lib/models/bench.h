/* Measurements of a model server. Nothing here comes from the cache. The caller owns each result.
 */
#pragma once

#include "models/server.h"

/* {model, revision, reading, writing}, in tokens a second. It becomes the model's baseline. */
cJSON *bench_speed(Server *server, GError **error);

/* {model, revision, asked, distinct}: how many answers one question got. */
cJSON *bench_determinism(Server *server, GError **error);
