/* Starting and stopping the server that models/served.h describes. */
#pragma once

#include "models/launch.h"

typedef struct {
	LaunchOptions launch; /* a port of 0 asks for a free one */
	gboolean wait;        /* for memory, instead of refusing */
	gboolean allow_unpinned;
} ServeOptions;

/*
 * Serve a model, named as for catalog_resolve(), unless it is being served already. Returns what
 * served_read() would, once the model has produced a token. On failure no server is left behind.
 */
cJSON *serve_start(const char *name, ServeOptions options, GError **error);

/* Stop the server of a record from served_read(), and wait until it has gone. */
bool serve_stop(const cJSON *served, GError **error);
