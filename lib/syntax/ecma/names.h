/* Names that the finders of functions and of imports both read. The caller frees each. */
#pragma once

#include "syntax/node.h"

/* A key or an imported name: the value of a string, or else its text. NULL for a null node. */
static inline char *name_of(const Source *source, TSNode node)
{
	char *value = node_string_value(source, node);

	return value ? value : node_text(source, node);
}
