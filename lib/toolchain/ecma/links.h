/* How one JavaScript or TypeScript file is tied to others: its imports and its exports. */
#pragma once

#include "syntax/source.h"

typedef struct {
	char *name;  /* "*" for `export * from` */
	char *local; /* its name here, or in the module that it comes from; "*" for all of that */
	char *specifier; /* of that module; nullptr if it is declared here */
} Export;

/* Parse as little of the text as shows all its imports. nullptr if it can have none. */
Source *links_parse_imports(const char *path, const char *text);

/* An array of Export that the caller owns, in either module system. Types are left out. */
GPtrArray *links_exports(Source *source);
