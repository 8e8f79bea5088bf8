/* Which model server a worker's name or URL stands for. */
#pragma once

#include "base/json.h"

/* The options of sc-ask(1), for options_parse(). */
extern const GOptionEntry server_options[];

/* What mlx_lm.server calls the model that it was started with. */
#define SERVER_MLX_MODEL "default_model"

typedef enum {
	API_OPENAI,
	API_ANTHROPIC,
} Api;

typedef struct {
	char *name; /* for the record: the name or the URL as given */
	char *url;  /* what comes before "/chat/completions" or "/messages" */
	char *host; /* with its port; the same for every spelling of loopback */
	Api api;
	bool is_loopback;
	bool is_served;     /* by `sidecrew serve`, so that we know what it runs */
	char *model;        /* nullptr: ask the server */
	char *revision;     /* nullptr: not known */
	char *key_variable; /* the environment variable that may hold an API key, or nullptr */
	int seed, max_tokens, timeout_s;
	bool caches;
	double max_spend;                 /* in dollars; 0: no cap */
	double input_price, output_price; /* in dollars for a million tokens */
	cJSON *request;                   /* further fields for each request, or nullptr */
} Server;

/* True if the options name the builtin worker, which has no server. */
bool server_options_mean_builtin(void);

unsigned server_options_seed(void);

/*
 * The server that the options name. A name is looked up in the user's own sidecrew/workers.json
 * under the XDG config directory, never in a project, which could then send source and keys
 * anywhere; then as "anthropic", "local", or the model that is being served. Exits with EXIT_USAGE
 * and the remedy if there is no such server.
 */
Server *server_from_options(void);

/* The server of a record from served_read(). */
Server *server_from_served(const cJSON *served);

/* The command line of an sc-ask that talks to this server. The caller frees it. */
GStrv server_ask_command(const Server *server);

void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)
