/*
 * A client of an OpenAI-compatible server. Only sc-ask links it, because libcurl takes longer to
 * load than most stages take to run.
 */
#pragma once

#include "worker/server.h"

typedef struct Chat Chat;

/* The server is borrowed. Nothing is sent until the first question. */
Chat *chat_new(const Server *server);

void chat_free(Chat *chat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chat, chat_free)

/*
 * Returns {text, cut, model, usage: {prompt_tokens, completion_tokens}}, which the caller owns.
 * `cut` says that the token limit ended it; usage is absent if the server gave none. Fails with
 * REASON_WORKER_FAILED, or REASON_TOO_LARGE if the model has no room for this prompt. The API key
 * is in neither the answer nor the error, even if the server sends it back.
 */
cJSON *chat_ask(Chat *chat, const char *prompt, GError **error);
