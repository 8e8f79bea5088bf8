/* A test file as nested lists of statements, which can be moved and printed at any depth. */
#pragma once

#include "syntax/node.h"
#include "worker/preamble.h"

typedef enum {
	ITEM_HEADER, /* comes first: a leading comment, a directive, an import for its effect */
	ITEM_IMPORT, /* a Preamble can write it anew */
	ITEM_PINNED, /* works only at the top level: a module mock, an export */
	ITEM_HELPER, /* declares what no test changes */
	ITEM_STATE,  /* declares what tests may change */
	ITEM_SETUP,  /* acts on every test in its scope: a hook, or any other statement */
	ITEM_TEST,   /* a case, or a group of cases that is left as it is */
	ITEM_SUITE,  /* a plain describe, whose statements are its children */
} ItemKind;

typedef struct {
	ItemKind kind;
	TSNode node;    /* null for a suite that outline_wrap() made */
	GString *above; /* the comments above it */
	GString *text;  /* without its margin; for a suite, up to the opening brace */
	GString *tail;  /* a suite's closing brace, and any comment that ends the last line */
	bool spaced;    /* a blank line comes before it */
	char *title;    /* of a suite that may be joined with others */
	GPtrArray *declares, *mentions; /* names */
	GPtrArray *children;            /* Item, borrowed */
} Item;

/* An array that owns items, for the functions below. Every other list only borrows them. */
GPtrArray *outline_store_new(void);

/*
 * The top-level items of a file whose lines end in "\n". A require() counts as an import only if
 * the style is CommonJS. The caller frees the list.
 */
GPtrArray *outline_read(GPtrArray *store, const Source *source, const Style *style);

/* A new suite round `children`, a list that it adopts. It is never joined with another. */
Item *outline_wrap(GPtrArray *store, const Style *style, const char *title, GPtrArray *children);

void outline_print(GString *out, const GPtrArray *items, const char *indent);
