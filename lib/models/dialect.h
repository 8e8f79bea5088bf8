/* What requests and replies look like in each API. No I/O. */
#pragma once

#include "models/server.h"

typedef struct {
	GString *text;
	bool cut;                             /* by the token limit, or the end of the context */
	int prompt_tokens, completion_tokens; /* 0 if the reply does not say */
} Completion;

/* What follows the server's URL. */
const char *dialect_path(Api api);

/* The body of a request, with the server's own fields set last. `model` may be nullptr. */
cJSON *dialect_request(const Server *server, const char *model, const char *prompt, int max_tokens);

/* Append to completion->text, and fill in the rest. False if the reply is no completion. */
bool dialect_read(Api api, const cJSON *reply, Completion *completion);
