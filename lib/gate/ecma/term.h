/*
 * A syntax tree to reason over. Unlike a tree-sitter node, a term knows its parent at no cost and
 * can hold what was learnt about it. Every function here accepts nullptr, so that calls can be
 * chained.
 */
#pragma once

#include "base/text.h"
#include "syntax/source.h"

typedef struct Term Term;
typedef struct Script Script;
typedef struct Variable Variable;
typedef struct Origin Origin;

struct Term {
	Script *script;
	TSNode node;
	const char *type;
	const char *field; /* its role in its parent, or nullptr */
	const char *word;  /* its text, if it is a name, a number or the like; else nullptr */
	const char *sign; /* the operator of a unary, binary or compound expression; else nullptr */
	Term *parent, *first, *next;
	Term *end; /* terms lie in one array, in the order of the text; this follows its last part
		    */
	Variable *variable;   /* the one that it names, or nullptr */
	const Origin *origin; /* see origin_of() */
	const char *text;     /* see text_of() */
	bool text_sought;
};

/* Loop over a term's children. Comments and punctuation are not terms. */
#define term_each_child(child, term)                                                               \
	for (Term *child = term_first(term); child; child = child->next)

/* Loop over a term, which is not nullptr, and all that lies inside it. */
#define term_each_part(part, term) for (Term *part = (term); part < (term)->end; part++)

#define term_in(term, ...) text_in(term_type(term), STRINGS(__VA_ARGS__))

/*
 * The root of a source's terms, which the caller frees with g_free(). Words are kept in `strings`,
 * and the TSNode of each comment is appended to `comments`.
 */
Term *terms_build(Script *script, const Source *source, GStringChunk *strings, GArray *comments);

const char *term_type(const Term *term);
const char *term_word(const Term *term);
bool term_is(const Term *term, const char *type);
bool term_is_function(const Term *term);
bool term_is_call(const Term *term); /* with or without `new` */
bool term_is_member(const Term *term);

/* True if it stands as that field of its parent. */
bool term_fills(const Term *term, const char *field);
bool term_within(const Term *term, const Term *outer);

Term *term_first(const Term *term);
Term *term_field(const Term *term, const char *field);
Term *term_callee(const Term *call);

/* Counted from 0, and bare. */
Term *term_argument(const Term *call, int index);

/* The nearest function round it, or nullptr. */
Term *term_function(const Term *term);

/* What is left without parentheses, `await`, `!` and type assertions. */
Term *term_bare(Term *term);

/* The reverse: the widest expression that is only this one in such wrappings. */
Term *term_wrapped(Term *term);

/* The call that it is an argument of, or nullptr. */
Term *term_passed_to(Term *term);

/* What a function returns, if it does so in one place; else nullptr. */
Term *term_returned(Term *function);

/* Both count from 1. */
uint32_t term_line(const Term *term);
uint32_t term_end_line(const Term *term);
