/* Reading names. */
#pragma once

#include "syntax/node.h"

static inline bool is_word_byte(char byte)
{
	return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* A key or an imported name: the value of a string, or else its text. The caller frees it. */
static inline char *name_of(const Source *source, TSNode node)
{
	char *value = node_string_value(source, node);

	return value ? value : node_text(source, node);
}
