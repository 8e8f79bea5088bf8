/* Puts questions to a model, through an sc-ask that is started on first use. */
#pragma once

#include "models/server.h"

typedef struct Asker Asker;

/* The server is borrowed. */
Asker *asker_new(const Server *server);

void asker_free(Asker *asker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Asker, asker_free)

const Server *asker_server(const Asker *asker);

/* The `answer` that sc-ask(1) gives to that `prompt`. The caller owns it. */
cJSON *asker_ask(Asker *asker, const cJSON *prompt, GError **error);
