#include "syntax/node.h"

#include "base/text.h"

const char *node_kind(TSNode node)
{
	return node_exists(node) ? ts_node_type(node) : "";
}

bool node_is(TSNode node, const char *kind)
{
	return strcmp(node_kind(node), kind) == 0;
}

bool node_in(TSNode node, const char *const *kinds)
{
	return text_in(node_kind(node), kinds);
}

TSNode node_field(TSNode node, const char *field)
{
	return node_exists(node) ? ts_node_child_by_field_name(node, field, strlen(field)) : node;
}

TSNode node_child(TSNode node, unsigned index)
{
	node_each_child (child, node)
		if (index-- == 0)
			return child;
	return NO_NODE;
}

unsigned node_child_count(TSNode node)
{
	unsigned count = 0;

	node_each_child (child, node)
		count++;
	return count;
}

TSNode node_parent(TSNode node)
{
	return node_exists(node) ? ts_node_parent(node) : node;
}

static bool advance(NodeChildren *children)
{
	if (children->done)
		return false;
	if (children->started)
		return ts_tree_cursor_goto_next_sibling(&children->cursor);
	children->started = true;
	return ts_tree_cursor_goto_first_child(&children->cursor);
}

TSNode node_token(TSNode node, const char *token)
{
	g_auto(NodeChildren) children = node_children(node);

	while (advance(&children)) {
		TSNode child = ts_tree_cursor_current_node(&children.cursor);

		if (!ts_node_is_named(child) && node_is(child, token))
			return child;
	}
	return NO_NODE;
}

uint32_t node_end(TSNode node)
{
	if (!node_exists(node))
		return 0;
	for (uint32_t count = ts_node_child_count(node); count > 0;) {
		TSNode last = ts_node_child(node, --count);

		if (!ts_node_is_extra(last) || ts_node_is_error(last)) {
			node = last;
			count = ts_node_child_count(node);
		}
	}
	return ts_node_end_byte(node);
}

char *node_text(const Source *source, TSNode node)
{
	if (!node_exists(node))
		return nullptr;
	uint32_t start = ts_node_start_byte(node);

	return g_strndup(source->text + start, node_end(node) - start);
}

bool node_text_is(const Source *source, TSNode node, const char *text)
{
	if (!node_exists(node) || !text)
		return false;
	uint32_t start = ts_node_start_byte(node);
	size_t length = ts_node_end_byte(node) - start;

	return strlen(text) == length && memcmp(source->text + start, text, length) == 0;
}

bool node_text_in(const Source *source, TSNode node, const char *const *choices)
{
	for (; *choices; choices++)
		if (node_text_is(source, node, *choices))
			return true;
	return false;
}

uint32_t node_line(TSNode node)
{
	return node_exists(node) ? ts_node_start_point(node).row + 1 : 0;
}

uint32_t node_end_line(TSNode node)
{
	return node_exists(node) ? ts_node_end_point(node).row + 1 : 0;
}

uint32_t node_column(const Source *source, TSNode node)
{
	return node_exists(node) ? source_position(source, ts_node_start_byte(node)).column : 0;
}

NodeChildren node_children(TSNode node)
{
	if (!node_exists(node))
		return (NodeChildren){ .done = true };
	return (NodeChildren){ .cursor = ts_tree_cursor_new(node) };
}

bool node_children_next(NodeChildren *children, TSNode *child)
{
	while (advance(children)) {
		*child = ts_tree_cursor_current_node(&children->cursor);
		/* The parser marks both comments and the text that it skipped as extra. */
		if (ts_node_is_named(*child) &&
		    (!ts_node_is_extra(*child) || ts_node_is_error(*child)))
			return true;
	}
	return false;
}

void node_children_clear(NodeChildren *children)
{
	if (children->cursor.tree)
		ts_tree_cursor_delete(&children->cursor);
}

void node_walk(TSNode root, NodeEnter *enter, NodeLeave *leave, void *data)
{
	if (!node_exists(root))
		return;
	g_auto(NodeChildren) walk = node_children(root);

	for (;;) {
		TSNode node = ts_tree_cursor_current_node(&walk.cursor);

		if (ts_node_is_named(node) && enter(node, data)) {
			if (ts_tree_cursor_goto_first_child(&walk.cursor))
				continue;
			if (leave)
				leave(node, data);
		}
		while (!ts_tree_cursor_goto_next_sibling(&walk.cursor)) {
			if (!ts_tree_cursor_goto_parent(&walk.cursor))
				return;
			if (leave)
				leave(ts_tree_cursor_current_node(&walk.cursor), data);
		}
	}
}
