/* Deliberate bugs in a function, and the three forms of source that carry them. */
#pragma once

#include "syntax/source.h"

typedef struct {
	int id;     /* from 1; see mutants_add() */
	int target; /* the number given to mutants_add() for its function */
	const Function *function;
	const char *family;                          /* "EqualityOperator" */
	uint32_t start, end;                         /* the bytes that it replaces */
	uint32_t line, column, end_line, end_column; /* from 1; columns count UTF-16 units */
	char *original;
	char *replacement;
	char *written;   /* the replacement, with any parentheses or spaces that its place calls for
			  */
	bool whole_body; /* removes the whole body, or comes to the same: it cannot count */
	TSNode node;     /* what the switch wraps, which may be wider than start..end */
} Mutant;

/* An empty array that owns its mutants. */
GPtrArray *mutants_new(void);

/* Append the mutants of a function, always in the same order. Each id is its index plus 1. */
void mutants_add(GPtrArray *mutants, const Function *function, int target);

/* True if the function has a mutant that is not whole_body. Quicker than listing them all. */
bool mutants_any_counts(const Function *function);

/* The file with this one mutant written in, as a person would. The caller frees it. */
char *mutant_written(const Mutant *mutant);

/* The file with an edit to each of these Functions that it holds, which changes only the text. */
char *source_harmlessly_edited(const Source *source, const GPtrArray *functions);

/*
 * The file with every mutant of its targets behind the switch. `targets` holds Functions, numbered
 * by their index; those of other files, and their mutants, are passed over. The source calls the
 * object at globalThis[Symbol.for("sidecrew.switch")], which it looks up once, and behaves as the
 * original where there is none:
 *
 *   on(id)                   is this mutant on? Asked exactly when its code would run
 *   enter(target)            the function was called
 *   tick()                   a loop went round or an inner function was called; throws on a runaway
 *   threw(target, error)     error is leaving the function, or a function that it returned
 *   returned(target, value)  gives value back, or a stand-in; sees a promise that rejects later
 *   loaded(target)           the module has run
 */
char *source_switched(const Source *source, const GPtrArray *targets, const GPtrArray *mutants);

/* The lines of one copy of a declaration in a shadow file. */
typedef struct {
	int target;
	int mutant; /* its id, or 0 for the target's unmutated copy */
	uint32_t first_line, last_line;
} ShadowCopy;

/*
 * A copy of the file, to stand beside it for the type checker, with a renamed copy of the
 * declaration for each mutant and one unmutated copy per target. Appends a ShadowCopy for each to
 * `copies`, in the order of their lines. It never has a syntax error that the file lacks.
 */
char *source_shadow(const Source *source, const GPtrArray *targets, const GPtrArray *mutants,
		    GArray *copies);
