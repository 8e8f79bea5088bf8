/* What source text suggests about the inputs that matter to it. */
#pragma once

#include "inputs/outline.h"
#include "inputs/value.h"

/* What the code does with whatever goes by one name: a parameter, a field, or their items. */
typedef struct {
	GPtrArray *values;              /* Value: what it is compared with, or defaults to */
	GPtrArray *members;             /* names that are read from it */
	GPtrArray *kinds;               /* what it is tested to be: "string", "Date" */
	bool called, counted, iterated; /* counted: used in arithmetic */
} Use;

enum {
	SIGNATURE_BYTES = 24
};

typedef struct {
	Arena *arena;
	GPtrArray *strings, *numbers; /* Value, in the order of the text */
	GPtrArray *patterns;          /* the text of regular expressions */
	GPtrArray *keys;              /* every name that is read from an object */
	GPtrArray *borrowed;          /* Value: strings that the project's tests use */
	GHashTable *uses;             /* Use, by name */
	GHashTable *examples; /* by the name called: lists of calls, see hints_add_calls() */
	GHashTable *aliases;  /* the name that a local variable stands for */
	guint8 signature[SIGNATURE_BYTES]; /* the byte that each place in a list is compared with,
					      or 0 */
} Hints;

Hints *hints_new(Arena *arena);

/* Learn from the code in a node. */
void hints_add_code(Hints *hints, const Outline *outline, TSNode node);

/*
 * Learn the arguments of every call in a file. Each call is kept as a Value whose items are its
 * arguments, with nullptr for one that is not written out.
 */
void hints_add_calls(Hints *hints, const Outline *outline);

/* Add what hints_add_calls() gave `other`, which must live as long. */
void hints_merge_calls(Hints *hints, const Hints *other);

/* nullptr if nothing is known. */
const Use *hints_use(const Hints *hints, const char *name);
