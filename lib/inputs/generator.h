/* Makes inputs for types, steered by hints. The same seed and questions give the same values. */
#pragma once

#include "inputs/hints.h"

/* What a type parameter stands for. All the values of one test agree on it. */
typedef enum {
	FLAVOUR_NUMBER,
	FLAVOUR_STRING,
	FLAVOUR_RECORD,
	FLAVOUR_NULLABLE,
	FLAVOUR_COUNT,
} Flavour;

typedef struct {
	Arena *arena;
	GRand *rand;
	const Hints *hints;    /* from the code under test */
	const Hints *examples; /* from its callers and tests */
	GPtrArray *proven;     /* Value: instances that were built without an error */
	GHashTable *classes;   /* the Type of an instance, by the name of its class */
	Flavour flavour;
	bool plain;         /* leave nothing to chance: make the most ordinary value */
	int depth;          /* of the value being made */
	int parts;          /* how many it has so far */
	const char *lacked; /* the name of a type that could not be made, or nullptr */
} Generator;

/* True so many times in a hundred; never for a plain generator. */
bool chance(Generator *generator, int percent);

/* One of 0 to count - 1; 0 for a plain generator. */
guint pick_index(Generator *generator, guint count);

/* nullptr if the list is nullptr or empty. */
void *pick(Generator *generator, const GPtrArray *list);

/* One of a nullptr-terminated list. */
const char *pick_text(Generator *generator, const char *const *choices);

/* A value for a parameter or field of that name. */
Value *generate(Generator *generator, Type *type, const char *name);

/* A value for a field, which knows whether it may be left out. */
Value *generate_field(Generator *generator, const Field *field);

/* `callee(arguments)`. Examples are looked up under `name`. */
Value *generate_call(Generator *generator, const char *callee, const char *name,
		     const Signature *signature);

/* Append the next argument to a call. False if it takes no more. */
bool generate_argument(Generator *generator, Value *call);

/* A call of one of the type's makers; nullptr if it has none. */
Value *generate_instance(Generator *generator, Type *type);

/* Add a field or an entry to an object, if its shape allows one. */
void generate_entry(Generator *generator, Value *object);
