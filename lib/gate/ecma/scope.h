/* Which declaration each name in a file means, and what is stored in it. */
#pragma once

#include "gate/ecma/term.h"

struct Variable {
	Term *name;        /* where it is declared */
	GPtrArray *writes; /* Term: each place where the name is declared with, or given, a value */
	GPtrArray *reads;  /* Term: every other use */
};

/* Set Term.variable throughout. The caller owns the array of Variable, and keeps it meanwhile. */
GPtrArray *scope_bind(Term *root);

/* The variable that a name means at the top of the file, or nullptr. */
Variable *scope_top_level(const GPtrArray *variables, const char *name);

/*
 * The pattern that a written name is part of, or else the name itself. Its parent is what writes: a
 * declarator, an assignment, a list of parameters, a loop, an import and so on.
 */
Term *scope_pattern(Term *name);

/* The whole of what is assigned to a pattern, if the text shows it; else nullptr. */
Term *scope_assigned(Term *pattern);

/* The expression or declaration that is the only value that this name ever has; else nullptr. */
Term *scope_only_value(Term *name);

/* The bare expression behind a term, after following names that have only one value. */
Term *scope_resolve(Term *term);

/* What the calls in this file pass for a parameter. nullptr if there may be other callers. */
GPtrArray *scope_arguments(Term *parameter);
