/* What the text alone says that an expression is. Strings belong to the shelf. */
#pragma once

#include "gate/ecma/script.h"

/*
 * The string that a term always gives, or nullptr. It follows constants, `+`, templates and the
 * usual ways to build a path; a file URL is given as its absolute path.
 */
const char *text_of(Term *term);

/* The name that a key in an object, a pattern or an import stands for, or nullptr. */
const char *key_of(Term *key);

/* The name that `a.b` or `a["b"]` takes from its object; nullptr for any other term. */
const char *member_name(Term *member);

/* The bare value that an object literal gives to a name; nullptr if none is found. */
Term *property_of(Term *object, const char *name);

/* True for a string, a number, a boolean, null or undefined, written out. */
bool is_primitive(Term *term);

/* True if no code under test can change what a term gives. False where that cannot be told. */
bool is_constant(Term *term);

/* True if both are the same expression over the same variables. */
bool is_same_expression(Term *a, Term *b);
