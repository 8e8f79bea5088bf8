/* One function to test: how a test can reach it, and what the source says about its inputs. */
#pragma once

#include "inputs/generator.h"
#include "worker/builtin/module.h"

typedef enum {
	ENTRY_CALL,
	ENTRY_NEW,
	ENTRY_READ,  /* a getter */
	ENTRY_WRITE, /* a setter */
} EntryKind;

/* Something public that runs the target: itself, or what calls it. */
typedef struct {
	EntryKind kind;
	const char *name;
	const char *path; /* "slug", "Cart.empty", or after a receiver, ".total" */
	Type *type;       /* of what is at that path; both are nullptr in a borrowed script */
	Type *receiver;   /* the type of the instance that it needs, or nullptr */
	bool is_direct;   /* it is the target */
} Entry;

/* A method of its surroundings that the target calls, such as console.warn. Tests stand in for it.
 */
typedef struct {
	const char *owner, *member;
} Ambient;

typedef struct {
	Module *module;
	Arena *arena; /* for what is of no use beyond this target */
	cJSON *record;
	const Function *function;
	GPtrArray *mutants;         /* the wanted ones; lists "by mutant" follow this order */
	GPtrArray *entries;         /* Entry; empty if nothing public reaches it */
	GPtrArray *siblings;        /* Entry: other exports that share the module's state */
	GPtrArray *ambient;         /* Ambient */
	GPtrArray *studied;         /* Declaration: the code whose branches guide the search */
	GPtrArray *hidden;          /* the names of private members */
	GPtrArray *sequels;         /* Value: calls of methods, as the project's tests make them */
	GPtrArray *inner_functions; /* the keys under which it defines functions; "" for none */
	bool is_asynchronous;
	bool may_linger; /* a case may leave the module's variables so that it would not pass again
			  */
	bool runs_at_load; /* it, or a function that only a variable at the top calls */
	bool draws_random; /* a script has been seen to */
	bool uses_storage;
	bool prefers_utc;
	Generator generator;
} Target;

/* The target of the assignment's record at that index. */
Target *target_new(Module *module, guint index);
void target_free(Target *target);

/* Fill in target->entries and target->siblings. */
void target_find_entries(Target *target);

/* Fill in generator.classes, with those that its code tests a value to be of. */
void target_find_classes(Target *target);
