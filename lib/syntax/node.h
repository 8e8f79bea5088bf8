/*
 * Reading a syntax tree. Every function accepts a null node, and then answers false, nullptr or a
 * null node, so that calls can be chained. A "child" is a named child that is not a comment.
 */
#pragma once

#include "syntax/source.h"

#define NO_NODE ((TSNode){})

static inline bool node_exists(TSNode node)
{
	return node.id != nullptr;
}

/* The grammar's name for it, such as "call_expression"; "" for a null node. */
const char *node_kind(TSNode node);

bool node_is(TSNode node, const char *kind);

/* True if its kind is one of a nullptr-terminated list: see STRINGS(). */
bool node_in(TSNode node, const char *const *kinds);

TSNode node_field(TSNode node, const char *field);

/* The child at index, from 0. To visit them all, node_each_child() is faster. */
TSNode node_child(TSNode node, unsigned index);

unsigned node_child_count(TSNode node);

/* This searches down from the root: in a walk, keep the ancestors instead. */
TSNode node_parent(TSNode node);

/* The keyword or punctuation mark of that spelling directly inside node, such as "async". */
TSNode node_token(TSNode node, const char *token);

static inline uint32_t node_start(TSNode node)
{
	return node_exists(node) ? ts_node_start_byte(node) : 0;
}

/* Where its last token ends. The parser's own end may take in a comment that follows. */
uint32_t node_end(TSNode node);

/* The caller frees it. */
char *node_text(const Source *source, TSNode node);

bool node_text_is(const Source *source, TSNode node, const char *text);
bool node_text_in(const Source *source, TSNode node, const char *const *choices);

/* These count from 1, and columns count UTF-16 units, as JavaScript tools do. */
uint32_t node_line(TSNode node);
uint32_t node_end_line(TSNode node);
uint32_t node_column(const Source *source, TSNode node);

/* Loop over the children of a node. `break`, `continue` and `return` work as usual. */
#define node_each_child(child, node)                                                               \
	for (g_auto(NodeChildren) child##_loop = node_children(node); !child##_loop.done;          \
	     child##_loop.done = true)                                                             \
		for (TSNode child; node_children_next(&child##_loop, &child);)

typedef struct {
	TSTreeCursor cursor;
	bool started, done;
} NodeChildren;

NodeChildren node_children(TSNode node);
bool node_children_next(NodeChildren *children, TSNode *child);
void node_children_clear(NodeChildren *children);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NodeChildren, node_children_clear)

/* Answers whether to go on into the node's children. */
typedef bool NodeEnter(TSNode node, void *data);
typedef void NodeLeave(TSNode node, void *data);

/*
 * Visit root and every named node below it, comments included, in the order of the text. `leave`,
 * which may be nullptr, is called after the children of each node for which `enter` said true. It
 * does not recurse, so any depth is safe.
 */
void node_walk(TSNode root, NodeEnter *enter, NodeLeave *leave, void *data);

/*
 * The value of a string literal, or of a template without substitutions, with escapes decoded;
 * nullptr for anything else. A NUL or half a surrogate pair becomes U+FFFD. The caller frees it.
 */
char *node_string_value(const Source *source, TSNode node);

/* The expression inside any parentheses and marks that only concern types (`as`, `!`). */
TSNode node_unwrap(TSNode node);

/* True for a function, arrow, method or accessor that has a body. */
bool node_is_function(TSNode node);
