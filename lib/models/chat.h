/*
 * Questions to a model. Only sc-ask and sc-models link this, because libcurl takes longer to load
 * than most stages take to run.
 */
#pragma once

#include "models/server.h"

typedef struct Chat Chat;

/* The server is borrowed. Nothing is sent until the first question. */
Chat *chat_new(const Server *server);

void chat_free(Chat *chat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chat, chat_free)

/*
 * Returns {text, cut, model, revision, seed, usage: {prompt_tokens, completion_tokens}, seconds,
 * cached}, which the caller owns; sc-ask(1) describes it. max_tokens counts if it is above 0 and
 * below the server's. Waits for as long as any other process of ours is asking that server.
 *
 * Fails with REASON_WORKER_FAILED, or REASON_TOO_LARGE if the model has no room for this prompt.
 * The API key is in neither the answer nor the error, even if the server sends it back.
 */
cJSON *chat_ask(Chat *chat, const char *prompt, int max_tokens, GError **error);

/* After a failure: true if the server was not listening, or was still loading its model. */
bool chat_was_early(const Chat *chat);

/* Text that stands for the weights that answer, as far as can be told. The caller frees it. */
char *chat_identity(const Chat *chat);
