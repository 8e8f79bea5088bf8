/*
 * The writer of switched source. It walks a function and inserts text round its nodes: an opening
 * on entering one, and the matching closing on leaving it. No inserted text holds a line break.
 */
#pragma once

#include "mutant/ecma/site.h"
#include "syntax/splice.h"

/* The function, appended to the file, that gives the switch. */
#define SWITCH "sidecrew$()"

typedef struct {
	const Function *function;
	const Source *source;
	int target;
	GHashTable *sites;   /* a node's id -> its Sites, as a GPtrArray */
	GHashTable *watched; /* the ids of the functions whose errors and results are reported */
	bool in_pieces;      /* the target's body does not fit in one `try` */
	Splice *splice;
	uint32_t origin; /* the offset in the source at which the splice's text starts */
	GArray *frames;  /* the current node and its ancestors, private to writer.c */
	TSNode node;
	/* While writing the copy for a mutant in FORM_COPY: */
	const Site *copying;
	uint32_t joined_to; /* lines before this offset have been dealt with */
} Writer;

/* Write one target into the splice of its whole file. */
void writer_write(const Function *function, int target, GHashTable *sites, Splice *splice);

/* The node of a mutant in FORM_COPY with its edit made, on one line if it can be. */
char *writer_copy(const Writer *writer, const Site *site);

/* 0 is the current node and 1 its parent. A null node beyond where the walk began. */
TSNode writer_ancestor(const Writer *writer, guint generations);

/* The mutants to switch at a node, or nullptr. */
const GPtrArray *writer_sites(const Writer *writer, TSNode node);

/* Insert text now, and `closing` at `end` when the current node is left. */
void writer_wrap(Writer *writer, uint32_t start, uint32_t end, const char *closing,
		 const char *format, ...) G_GNUC_PRINTF(5, 6);

void writer_replace(Writer *writer, uint32_t start, uint32_t end, const char *text);

/* choices.c: put the mutants of the current node behind the switch. */
void write_choices(Writer *writer);

/* probes.c: report calls, loops, errors and results at the current node. */
void write_probes(Writer *writer);

/* watched.c: the set for Writer.watched. */
GHashTable *watched_functions(const Function *function);

/* watched.c: false if putting all of its statements in a `try` would break a function. */
bool body_fits_in_try(const Source *source, TSNode function);
