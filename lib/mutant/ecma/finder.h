/* The walk that finds mutants. Each family looks at the current node and offers its mutants. */
#pragma once

#include "mutant/ecma/site.h"

typedef struct {
	const Function *function;
	const Source *source;
	GPtrArray *mutants;
	GArray *path;        /* the current node and its ancestors, private to finder.c */
	TSNode node;         /* the current one */
	guint first_of_node; /* index in mutants */
	guint stryker_count; /* how many of the mutants so far StrykerJS makes too */
	int casts;           /* `as` expressions round the current node */
	bool one_is_enough;  /* look no further once a mutant that counts is found */
	int operators;       /* binary expressions round it */
} Finder;

/* 0 is the current node and 1 its parent. A null node beyond the root. */
TSNode finder_ancestor(const Finder *finder, guint generations);

/* The nearest ancestor that is not a pair of parentheses. */
TSNode finder_holder(const Finder *finder);

/* True if the current node, parentheses aside, is that field of its holder. */
bool finder_is_field(const Finder *finder, const char *field);

/*
 * Add a mutant that replaces the current node, in FORM_VALUE; the caller may then change its form.
 * `written` is nullptr where the replacement can stand as it is. Returns nullptr, and adds nothing,
 * if it equals the original or another mutant.
 */
Site *finder_offer(Finder *finder, const char *family, const char *replacement,
		   const char *written);

/* finder_offer() for a mutant that needs nothing more than its form. */
Site *finder_offer_as(Finder *finder, Form form, const char *family, const char *replacement);

/* Offer, in FORM_COPY, the current node with one edit made. */
Site *finder_offer_edit(Finder *finder, const char *family, Edit edit);

/* The families, by file. */
void find_in_operators(Finder *finder);
void find_in_literals(Finder *finder);
void find_in_calls(Finder *finder);
void find_in_statements(Finder *finder);
void find_returned_values(Finder *finder);

/* For a statement in which StrykerJS would find nothing else to mutate. */
void find_removed_call(Finder *finder);

/* True if statement, or a block that holds nothing else, is all of the target's body. */
bool is_whole_body(const Finder *finder, TSNode statement);
