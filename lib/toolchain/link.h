/* Our end of the two FIFOs that join a session to its worker (lib/shim/runner/link.cjs). */
#pragma once

#include "base/json.h"
#include "base/lines.h"

typedef struct {
	char *dir;
	Lines events;
	int inbox_fd;
	GString *unsent; /* what the inbox had no room for: writing never blocks */
} Link;

Link *link_open(GError **error);
void link_free(Link *link);

void link_send(Link *link, const cJSON *message);

/* Send more of `unsent`. */
void link_flush(Link *link);

/* The next waiting line that starts with token, parsed; nullptr if there is none. Never blocks. */
cJSON *message_take(Lines *lines, const char *token);
