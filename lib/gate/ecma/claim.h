/* How much it tells to assert one thing of one expression, whichever library does the asserting. */
#pragma once

#include "gate/ecma/origin.h"
#include "gate/honesty.h"

/* In rising order. All below WORTH_TRUTHY are weak, and say why. */
typedef enum {
	WORTH_NOTHING, /* not an assertion, or one that holds of anything */
	WORTH_CONSTANT,
	WORTH_SELF,
	WORTH_NEW_SNAPSHOT,
	WORTH_NO_THROW,
	WORTH_TYPE, /* a type, or existence */
	WORTH_TRUTHY,
	WORTH_VALUE,
} Worth;

/* That a term is truthy, or if `holds` is false that it is falsy. */
Worth claim_truth(Term *subject, bool holds);

/* That a term is exactly true, or exactly false. */
Worth claim_boolean(Term *subject, bool value);

/* That a term equals a value or fits a pattern of asymmetric matchers, or that it does not. */
Worth claim_equal(Term *subject, Term *expected, bool holds);

/* That a term matches a pattern or has all that an object has, or that it does not. */
Worth claim_match(Term *subject, Term *expected, bool holds);

/* That a list or a string contains something, or that it does not. */
Worth claim_contain(Term *subject, Term *expected, bool holds);

/* That one term is greater than another, or at least as great. */
Worth claim_order(Term *greater, Term *lesser, bool or_equal);

/* That a term is an instance of some class. */
Worth claim_instance(Term *subject);

/* Anything else that is said of a term. */
Worth claim_other(Term *subject);

/* The value that an expression such as `typeof x`, `!!x` or `x !== null` is about. */
Term *claim_topic(Term *subject);
