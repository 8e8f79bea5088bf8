/* Values that are written out in a source file. */
#pragma once

#include "inputs/outline.h"
#include "inputs/value.h"

/*
 * The value of an expression made of literals, constants and the language's own containers; nullptr
 * for anything else. The fields of an object that are something else are left out.
 */
Value *literal_value(Arena *arena, const Outline *outline, TSNode node);

/* What a new test calls a name that the file imports; nullptr if it cannot have it. */
typedef struct {
	const char *(*rename)(const char *name, void *data);
	void *data;
} Importer;

/*
 * The same, but all or nothing, and it may also use imports: `shape.circle(1).scale(2)`. Variables
 * give way to what they start as.
 */
Value *expression_value(Arena *arena, const Outline *outline, TSNode node,
			const Importer *importer);

/* What the variable that an identifier names starts as, or else the node itself. */
TSNode literal_source(const Outline *outline, TSNode node);
