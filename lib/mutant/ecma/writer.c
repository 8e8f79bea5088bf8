#include "mutant/ecma/writer.h"

typedef struct {
	uint32_t offset;
	char *text;
} Closing;

typedef struct {
	TSNode node;
	GSList *closings; /* the latest first */
} Frame;

static Frame *frame_at(const Writer *writer, guint generations)
{
	return &g_array_index(writer->frames, Frame, writer->frames->len - 1 - generations);
}

TSNode writer_ancestor(const Writer *writer, guint generations)
{
	return generations < writer->frames->len ? frame_at(writer, generations)->node : NO_NODE;
}

const GPtrArray *writer_sites(const Writer *writer, TSNode node)
{
	/* One mutant is on at a time, so the copy for one needs none of the others. */
	return writer->copying ? nullptr : g_hash_table_lookup(writer->sites, node.id);
}

void writer_replace(Writer *writer, uint32_t start, uint32_t end, const char *text)
{
	splice_replace(writer->splice, start - writer->origin, end - writer->origin, text);
}

void writer_wrap(Writer *writer, uint32_t start, uint32_t end, const char *closing,
		 const char *format, ...)
{
	Frame *frame = frame_at(writer, 0);
	Closing *later = g_new(Closing, 1);
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *opening = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	writer_replace(writer, start, start, opening);
	*later = (Closing){ end, g_strdup(closing) };
	frame->closings = g_slist_prepend(frame->closings, later);
}

/* Once every statement ends in a semicolon, neither new parentheses nor joined lines can run on. */
static void end_statement(Writer *writer)
{
	if (!node_in(writer->node,
		     STRINGS("expression_statement", "lexical_declaration", "variable_declaration",
			     "return_statement", "throw_statement", "break_statement",
			     "continue_statement", "do_statement", "debugger_statement",
			     "type_alias_declaration", "function_signature",
			     "public_field_definition")))
		return;
	uint32_t end = node_end(writer->node);

	if (writer->source->text[end - 1] != ';')
		writer_wrap(writer, end, end, ";", "%s", "");
}

static bool is_edited_away(const Writer *writer, uint32_t start, uint32_t end)
{
	return writer->copying && start >= writer->copying->edit.start &&
	       end <= writer->copying->edit.end;
}

static void join_lines_to(Writer *writer, uint32_t end)
{
	for (uint32_t at = writer->joined_to; at < end; at++)
		if (strchr("\r\n", writer->source->text[at]) && !is_edited_away(writer, at, at + 1))
			writer_replace(writer, at, at + 1, " ");
	writer->joined_to = MAX(writer->joined_to, end);
}

/* In a copy, drop comments and line breaks, but for the breaks that have a meaning. */
static void join_lines(Writer *writer, TSNode node)
{
	bool is_comment = ts_node_is_extra(node);

	/* Type arguments may be hidden from the tree: see lib/syntax/ecma/parse.c. */
	if (node_is(node, "arguments") && writer->source->text[node_start(node) - 1] == '>') {
		join_lines_to(writer, node_end(node_child(writer_ancestor(writer, 0), 0)));
		writer->joined_to = MAX(writer->joined_to, node_start(node));
	}
	if (node_start(node) < writer->joined_to ||
	    !(is_comment ||
	      node_in(node, STRINGS("string", "template_string", "jsx_element", "object_type",
				    "class_body")) ||
	      (is_off_limits(writer->source, node))))
		return;
	join_lines_to(writer, node_start(node));
	writer->joined_to = ts_node_end_byte(node);
	if (is_comment)
		writer_replace(writer, node_start(node), writer->joined_to, " ");
}

static void leave([[maybe_unused]] TSNode node, void *data)
{
	Writer *writer = data;
	g_autoptr(GSList) closings = frame_at(writer, 0)->closings;

	for (GSList *link = closings; link; link = link->next) {
		g_autofree Closing *closing = link->data;
		g_autofree char *text = closing->text;

		writer_replace(writer, closing->offset, closing->offset, text);
	}
	g_array_set_size(writer->frames, writer->frames->len - 1);
}

static bool enter(TSNode node, void *data)
{
	Writer *writer = data;
	Frame frame = { node, nullptr };

	if (writer->copying) {
		if (is_edited_away(writer, node_start(node), ts_node_end_byte(node)) ||
		    node_start(node) >= node_end(writer->copying->mutant.node))
			return false;
		join_lines(writer, node);
	}
	if (ts_node_is_extra(node))
		return false;
	g_array_append_val(writer->frames, frame);
	writer->node = node;
	write_probes(writer);
	write_choices(writer);
	end_statement(writer);
	if (!is_off_limits(writer->source, node))
		return true;
	leave(node, writer);
	return false;
}

static void walk(Writer *writer, TSNode root)
{
	g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));

	writer->frames = frames;
	node_walk(root, enter, leave, writer);
}

void writer_write(const Function *function, int target, GHashTable *sites, Splice *splice)
{
	g_autoptr(GHashTable) watched = watched_functions(function);
	Writer writer = { .function = function,
			  .source = function->source,
			  .target = target,
			  .sites = sites,
			  .watched = watched,
			  .in_pieces = !body_fits_in_try(function->source, function->node),
			  .splice = splice };

	walk(&writer, function->node);
}

char *writer_copy(const Writer *writer, const Site *site)
{
	TSNode node = site->mutant.node;
	uint32_t start = node_start(node), end = node_end(node);
	g_autoptr(Splice) splice = splice_new(writer->source->text + start, end - start);
	g_autofree char *spaced = g_strconcat(site->edit.text, " ", nullptr);
	Writer copier = *writer;

	copier.splice = splice;
	copier.origin = copier.joined_to = start;
	copier.copying = site;
	walk(&copier, node);
	join_lines_to(&copier, end);
	writer_replace(&copier, site->edit.start, site->edit.end, spaced);
	return splice_apply(splice);
}
