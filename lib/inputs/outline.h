/* Which declarations of a file mention which others. It goes by name alone, so it errs on the side
 * of more. */
#pragma once

#include "inputs/arena.h"
#include "syntax/source.h"

/* A function, a member, or a variable at the top of the file. */
typedef struct {
	const char *name;         /* a member's own name; for a constructor, that of its class */
	const Function *function; /* nullptr for a variable */
	TSNode node;
	bool is_assignable;
	GPtrArray *names;   /* that it mentions by themselves, in order */
	GPtrArray *members; /* that it mentions after a dot */
} Declaration;

typedef struct {
	Arena *arena;
	Source *source;
	GPtrArray *declarations;
	GHashTable *by_name;      /* lists of Declaration */
	GHashTable *constants;    /* lists of the TSNodes that variables are given, at any depth */
	GPtrArray *private_names; /* of the private and protected members of its classes */
	GPtrArray *state; /* the Declarations of variables at the top that calls may change */
} Outline;

/* It lives as long as the arena, and needs the source that long. */
Outline *outline_new(Arena *arena, Source *source);

/* How a file imports the value that it calls by this name; nullptr if it does not. */
const Binding *source_binding(Source *source, const char *local, const Import **from);

/* nullptr if the function is not one of this file's. */
const Declaration *outline_declaration(const Outline *outline, const Function *function);

/* `start` and what it leads to, nearest first: at most `limit`. The arena owns the list. */
GPtrArray *outline_callees(const Outline *outline, const Declaration *start, guint limit);

/* `start` and what leads to it, in the same way. */
GPtrArray *outline_callers(const Outline *outline, const Declaration *start, guint limit);
