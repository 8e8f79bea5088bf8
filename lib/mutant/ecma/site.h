/* What the finders of mutants tell the writer of the switch, and what both know of the syntax. */
#pragma once

#include "base/text.h"
#include "mutant/language.h"
#include "syntax/ecma/names.h"

/* How a mutant is put behind the switch at its node. Only FORM_COPY repeats any of the source. */
typedef enum {
	FORM_VALUE,         /* on ? replacement : node */
	FORM_NAMED_VALUE,   /* the same, for a function that takes its name from `name` */
	FORM_COPY,          /* on ? a copy of node with `edit` made : node */
	FORM_OPERATOR,      /* a binary expression has `edit.text` for its operator */
	FORM_SHORT_CIRCUIT, /* the same, where the right operand may not be evaluated */
	FORM_LEFT_ONLY,     /* of ?? */
	FORM_RIGHT_ONLY,
	FORM_SKIP,       /* a statement, a block or the statements of a case do not run */
	FORM_NO_LOOP,    /* a `for` that has no condition never runs */
	FORM_EMPTY_BODY, /* a function returns at once */
} Form;

typedef struct {
	uint32_t start, end;
	const char *text; /* static */
} Edit;

/* Every Mutant of this language is the start of one of these. */
typedef struct {
	Mutant mutant;
	Form form;
	Edit edit;
	TSNode name;
} Site;

/* The name that an anonymous function takes as the direct value of `holder`, or a null node. */
TSNode name_given_by(TSNode holder);

/* True for what is neither mutated nor instrumented: types, imports, decorators, hoisted mocks. */
bool is_off_limits(const Source *source, TSNode node);

/* True for a statement such as "use strict". */
bool is_directive(TSNode statement);

/* Where code can go in a function's block: after the brace and any directives. */
uint32_t body_opening(TSNode block);

/* The call, if statement is `super(...)`; otherwise a null node. */
TSNode super_call_of(TSNode statement);

/* True for a parameter such as `private x: number`. */
bool is_parameter_property(TSNode parameter);

TSNode without_parentheses(TSNode node);

/* The caller frees it. */
char *string_literal(const char *value);
