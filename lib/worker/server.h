/* Which model server a worker's name or URL stands for. */
#pragma once

#include "base/json.h"

/* --worker, --model, --seed and --timeout, for options_parse(). */
extern const GOptionEntry server_options[];

typedef struct {
	char *name; /* for the record: the configured name, or the URL as given */
	char *url;  /* what comes before "/chat/completions" */
	bool is_loopback;
	char *model;        /* NULL: ask the server */
	char *key_variable; /* the environment variable that may hold an API key */
	int seed, max_tokens, timeout_s;
	cJSON *request; /* further fields for each request, or NULL */
} Server;

/* True if the options name the builtin worker, which has no server. */
bool server_options_mean_builtin(void);

unsigned server_options_seed(void);

/*
 * The server that the options name. A name is looked up in the user's own sidecrew/workers.json
 * under the XDG config directory, never in a project, which could then send source and keys
 * anywhere. Exits with EXIT_USAGE and the remedy if there is no such server.
 */
Server *server_from_options(void);

void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
