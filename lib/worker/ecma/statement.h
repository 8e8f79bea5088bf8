/* What a statement declares, mentions and imports. Each array belongs to the caller. */
#pragma once

#include "syntax/node.h"

typedef struct {
	char *specifier;
	char *imported; /* a name, "default" or "*" */
	char *local;
	bool is_type;
} ImportedName;

/* The names that it adds to its scope. */
GPtrArray *statement_declares(const Source *source, TSNode statement);

/* The names of variables and types that occur in it, in order, whatever scope they belong to. */
GPtrArray *statement_mentions(const Source *source, TSNode statement);

/* ImportedName: what it binds by `import` or require(), types included. */
GPtrArray *statement_imports(Source *source, TSNode statement);

/* True for the kinds of node that statement_mentions() lists. */
bool node_is_name(TSNode node);
