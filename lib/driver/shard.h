/* Deals a round's records out to lanes. */
#pragma once

#include <glib.h>

typedef struct {
	unsigned records;
	unsigned lanes; /* how many shards to run at once */
} Round;

/*
 * Replace RUN/shards by shards of RUN/todo.ndjson, for at most `jobs` lanes; 0 asks for what the
 * machine and the work are good for. A module stays in one shard unless that would idle a lane.
 */
bool shard_round(const char *run, unsigned jobs, Round *round, GError **error);
