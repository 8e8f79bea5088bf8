#include "worker/cases.h"

#include "base/text.h"
#include "syntax/node.h"
#include "syntax/splice.h"

typedef struct {
	const Source *source;
	const bool *is_kept;
	guint count, next;
	GArray *dropped; /* TSNode */
} Sieve;

bool cases_are_recorded(const char *text)
{
	return text && strstr(text, RECORDED_MARK);
}

static bool take_case(Sieve *sieve)
{
	guint index = sieve->next++;

	return index < sieve->count && sieve->is_kept[index];
}

static bool sift_rows(Sieve *sieve, TSNode rows)
{
	bool keeps_any = false;

	node_each_child (row, rows)
		if (take_case(sieve))
			keeps_any = true;
		else
			g_array_append_val(sieve->dropped, row);
	return keeps_any;
}

/* Returns true if a case is left in it. What goes as a whole is listed without its parts. */
static bool sift_block(Sieve *sieve, TSNode block)
{
	const Source *source = sieve->source;
	bool keeps_any = false;

	node_each_child (statement, block) {
		TSNode call = node_child(statement, 0), callee = node_field(call, "function");
		TSNode callback = node_child(node_field(call, "arguments"), 1);
		guint earlier = sieve->dropped->len;
		bool stays;

		if (node_text_is(source, callee, "describe"))
			stays = sift_block(sieve, node_field(callback, "body"));
		else if (node_text_in(source, callee, STRINGS("it", "test")))
			stays = take_case(sieve);
		else if (node_text_in(source, node_field(callee, "function"),
				      STRINGS("it.each", "test.each")))
			stays = sift_rows(sieve, node_child(node_field(callee, "arguments"), 0));
		else
			continue;
		keeps_any |= stays;
		if (!stays)
			g_array_append_val(g_array_set_size(sieve->dropped, earlier), statement);
	}
	return keeps_any;
}

/* With the space before it and the comma after it. */
static void cut_out(Splice *splice, const char *text, TSNode node)
{
	size_t start = node_start(node), end = node_end(node);

	while (start > 0 && g_ascii_isspace(text[start - 1]))
		start--;
	splice_replace(splice, start, end + (text[end] == ','), "");
}

char *cases_keep(const char *path, const char *text, const bool *is_kept, guint count)
{
	g_autoptr(Source) source = source_parse(path, text);
	g_autoptr(GArray) dropped = g_array_new(false, false, sizeof(TSNode));
	g_autoptr(Splice) splice = splice_new(source->text, source->length);
	Sieve sieve = { source, is_kept, count, 0, dropped };

	if (!sift_block(&sieve, ts_tree_root_node(source->tree)) || sieve.next != count)
		return nullptr;
	for (guint i = 0; i < dropped->len; i++)
		cut_out(splice, source->text, g_array_index(dropped, TSNode, i));
	return splice_apply(splice);
}
