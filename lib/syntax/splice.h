/* Edits to a text, given by offsets into the original. Every other byte is kept as it was. */
#pragma once

#include <glib.h>

typedef struct Splice Splice;

/* The text is borrowed, and must outlive the splice. */
Splice *splice_new(const char *text, size_t length);

void splice_free(Splice *splice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Splice, splice_free)

/* Edits may be given in any order. The new text is copied. */
void splice_replace(Splice *splice, size_t start, size_t end, const char *text);

/* Insertions at one offset appear in the order given, before a replacement that starts there. */
void splice_insert(Splice *splice, size_t offset, const char *text);

/* The edited text, which the caller frees; nullptr if edits overlap or lie outside the text. */
char *splice_apply(Splice *splice);
