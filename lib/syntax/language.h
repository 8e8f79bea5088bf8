/* What lib/syntax needs from a language, besides source_is_supported() and the end of node.h. */
#pragma once

#include "syntax/source.h"

/* A tree whose offsets are those of text. */
TSTree *language_parse(const char *path, const char *text, size_t length);

/* Append a Function for each, with its owner and member: the caller makes the names. */
void language_find_functions(const Source *source, GPtrArray *functions);

void language_find_imports(const Source *source, GPtrArray *imports);

void function_free(Function *function);
