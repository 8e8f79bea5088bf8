#include "syntax/splice.h"

typedef struct {
	size_t start, end;
	const char *text;
} Edit;

struct Splice {
	const char *text;
	size_t length;
	GArray *edits;
	GStringChunk *texts;
};

Splice *splice_new(const char *text, size_t length)
{
	Splice *splice = g_new(Splice, 1);

	*splice = (Splice){ text, length, g_array_new(false, false, sizeof(Edit)),
			    g_string_chunk_new(256) };
	return splice;
}

void splice_free(Splice *splice)
{
	g_array_unref(splice->edits);
	g_string_chunk_free(splice->texts);
	g_free(splice);
}

void splice_replace(Splice *splice, size_t start, size_t end, const char *text)
{
	Edit edit = { start, end, g_string_chunk_insert(splice->texts, text) };

	g_array_append_val(splice->edits, edit);
}

void splice_insert(Splice *splice, size_t offset, const char *text)
{
	splice_replace(splice, offset, offset, text);
}

static int by_place(const void *first, const void *second)
{
	const Edit *a = first, *b = second;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->end > b->end) - (a->end < b->end);
}

char *splice_apply(Splice *splice)
{
	g_autoptr(GString) result = g_string_sized_new(splice->length);
	size_t done = 0;

	g_array_sort(splice->edits, by_place); /* a stable sort */
	for (guint i = 0; i < splice->edits->len; i++) {
		const Edit *edit = &g_array_index(splice->edits, Edit, i);

		if (edit->start < done || edit->end < edit->start || edit->end > splice->length)
			return nullptr;
		g_string_append_len(result, splice->text + done, (gssize)(edit->start - done));
		g_string_append(result, edit->text);
		done = edit->end;
	}
	g_string_append_len(result, splice->text + done, (gssize)(splice->length - done));
	return g_string_free(g_steal_pointer(&result), false);
}
