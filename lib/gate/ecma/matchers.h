/* The vocabulary of Jest, Vitest, chai and node:assert. */
#pragma once

#include "gate/ecma/claim.h"

typedef struct {
	Term *term; /* all of it */
	Worth worth;
	Term *subject;  /* may be nullptr */
	Term *expected; /* what the subject must equal, if that is what is asserted; else nullptr */
} Assertion;

/* True if the term is the whole of an assertion in one of those libraries, which is then filled in.
 */
bool assertion_read(Term *term, Assertion *assertion);
