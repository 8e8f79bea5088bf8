#include "worker/ecma/outline.h"

#include "base/text.h"
#include "worker/ecma/statement.h"

/* Stands for a line break inside a literal, where a change of margin would change the value. */
#define LITERAL_BREAK '\r'

enum {
	MAX_SUITE_DEPTH = 8
};

typedef struct {
	GPtrArray *store;
	const Source *source;
	char *text; /* the source's, with each LITERAL_BREAK in place */
	bool by_require, has_semicolons;
} Reader;

static void item_free(void *data)
{
	Item *item = data;

	g_string_free(item->above, TRUE);
	g_string_free(item->text, TRUE);
	g_string_free(item->tail, TRUE);
	g_free(item->title);
	g_ptr_array_unref(item->declares);
	g_ptr_array_unref(item->mentions);
	g_clear_pointer(&item->children, g_ptr_array_unref);
	g_free(item);
}

GPtrArray *outline_store_new(void)
{
	return g_ptr_array_new_with_free_func(item_free);
}

static Item *item_new(GPtrArray *store, ItemKind kind, const Source *source, TSNode node)
{
	Item *item = g_new(Item, 1);

	*item = (Item){ .kind = kind,
			.node = node,
			.above = g_string_new(nullptr),
			.text = g_string_new(nullptr),
			.tail = g_string_new(nullptr),
			.declares = source ? statement_declares(source, node) : g_ptr_array_new(),
			.mentions = source ? statement_mentions(source, node) : g_ptr_array_new() };
	g_ptr_array_add(store, item);
	return item;
}

Item *outline_wrap(GPtrArray *store, const Style *style, const char *title, GPtrArray *children)
{
	Item *suite = item_new(store, ITEM_SUITE, nullptr, NO_NODE);
	g_autofree char *quoted = style_quote(style, title);

	g_string_printf(suite->text, "describe(%s, () => {", quoted);
	g_string_printf(suite->tail, "})%s", style->semicolon);
	suite->children = children;
	return suite;
}

static bool mark_literal_breaks(TSNode node, void *data)
{
	char *text = data;

	if (!node_in(node, STRINGS("template_string", "string")))
		return true;
	for (uint32_t at = ts_node_start_byte(node); at < ts_node_end_byte(node); at++)
		if (text[at] == '\n')
			text[at] = LITERAL_BREAK;
	return false;
}

/* Append part of a statement's text, taking the statement's margin off each further line. */
static void append_range(GString *out, const Reader *reader, TSNode statement, uint32_t start,
			 uint32_t end)
{
	const char *text = reader->text;
	size_t margin =
		strspn(text + ts_node_start_byte(statement) - ts_node_start_point(statement).column,
		       " \t");

	for (size_t at = start; at < end; at++) {
		g_string_append_c(out, text[at]);
		if (text[at] == '\n')
			at += MIN(margin, strspn(text + at + 1, " \t"));
	}
}

static void append_node(GString *out, const Reader *reader, TSNode node)
{
	append_range(out, reader, node, ts_node_start_byte(node), ts_node_end_byte(node));
}

/* The name that a chain of calls starts from: `it` in `await it.each(rows)(...)`. */
static TSNode chain_start(TSNode node)
{
	while (node_in(node, STRINGS("expression_statement", "await_expression", "unary_expression",
				     "call_expression", "member_expression")))
		node = node_child(node, 0);
	return node;
}

static bool calls_module_mock(const Source *source, TSNode call)
{
	TSNode callee = node_field(call, "function");

	return node_text_in(source, node_field(callee, "object"), STRINGS("vi", "jest")) &&
	       node_text_in(source, node_field(callee, "property"),
			    STRINGS("mock", "unmock", "doMock", "hoisted", "unstable_mockModule"));
}

static bool is_plain_require(const Reader *reader, TSNode declaration)
{
	g_autofree char *text = node_text(reader->source, declaration);

	return g_regex_match_simple("^const\\s+([\\w$]+|\\{[\\w$\\s,:]*[\\w$][\\s,]*\\})\\s*=\\s*"
				    "require\\((\"[^\"]*\"|'[^']*')\\);?\\z",
				    text, 0, 0);
}

/* A constant may hold state too: an instance, a spy, or an empty container that tests fill. */
static bool holds_state(TSNode value)
{
	value = node_unwrap(value);
	return node_in(value, STRINGS("new_expression", "call_expression")) ||
	       (node_in(value, STRINGS("array", "object")) && node_child_count(value) == 0);
}

static ItemKind classify_variables(const Reader *reader, TSNode declaration, bool at_top)
{
	bool is_state = !node_exists(node_token(declaration, "const"));

	if (is_plain_require(reader, declaration))
		return at_top && reader->by_require ? ITEM_IMPORT : ITEM_HELPER;
	node_each_child (declarator, declaration) {
		TSNode value = node_field(declarator, "value");

		if (calls_module_mock(reader->source, value) || node_is(value, "await_expression"))
			return ITEM_PINNED;
		is_state |= holds_state(value);
	}
	return is_state ? ITEM_STATE : ITEM_HELPER;
}

static ItemKind classify_import(const Reader *reader, TSNode statement)
{
	TSNode clause = node_child(statement, 0);
	g_autoptr(GPtrArray) names = statement_mentions(reader->source, clause);

	/* A third child holds attributes, as in `with { type: "json" }`. */
	return node_is(clause, "import_clause") && names->len && node_child_count(statement) == 2
		       ? ITEM_IMPORT
		       : ITEM_HEADER;
}

static bool names_tests(const Source *source, TSNode name)
{
	return node_text_in(source, name, STRINGS("describe", "suite", "it", "test"));
}

static ItemKind classify(const Reader *reader, TSNode node, bool at_top)
{
	if (node_is(node, "import_statement"))
		return classify_import(reader, node);
	if (node_in(node, STRINGS("export_statement", "ambient_declaration")))
		return ITEM_PINNED;
	if (node_in(node, STRINGS("lexical_declaration", "variable_declaration")))
		return classify_variables(reader, node, at_top);
	if (node_exists(node_field(node, "name")))
		return ITEM_HELPER;
	if (!node_is(node, "expression_statement"))
		return node_is(node, "for_in_statement") ? ITEM_TEST : ITEM_SETUP;
	if (at_top && calls_module_mock(reader->source, node_child(node, 0)))
		return ITEM_PINNED;
	return names_tests(reader->source, chain_start(node)) ? ITEM_TEST : ITEM_SETUP;
}

/* The block of `describe("title", () => {...})`, or a null node for any other statement. */
static TSNode suite_body(const Source *source, TSNode statement, char **title)
{
	TSNode call = node_child(statement, 0), arguments = node_field(call, "arguments");
	TSNode callback = node_child(arguments, 1), body = node_field(callback, "body");

	if (!node_text_is(source, node_field(call, "function"), "describe") ||
	    node_child_count(arguments) != 2 || !node_is(body, "statement_block") ||
	    node_exists(node_token(callback, "async")) ||
	    !node_text_is(source, node_field(callback, "parameters"), "()"))
		return NO_NODE;
	*title = node_string_value(source, node_child(arguments, 0));
	return *title ? body : NO_NODE;
}

static GPtrArray *read_block(const Reader *reader, TSNode block, int depth);

static Item *read_statement(const Reader *reader, TSNode node, int depth)
{
	Item *item =
		item_new(reader->store, classify(reader, node, depth == 0), reader->source, node);
	TSNode body = item->kind == ITEM_TEST && depth < MAX_SUITE_DEPTH
			      ? suite_body(reader->source, node, &item->title)
			      : NO_NODE;

	if (!node_exists(body)) {
		/* Where semicolons are left out, it would continue whatever comes to precede it. */
		if (strchr("([`", reader->text[ts_node_start_byte(node)]) &&
		    !reader->has_semicolons)
			g_string_append_c(item->text, ';');
		append_node(item->text, reader, node);
		return item;
	}
	item->kind = ITEM_SUITE;
	item->children = read_block(reader, body, depth + 1);
	append_range(item->text, reader, node, ts_node_start_byte(node),
		     ts_node_start_byte(body) + 1);
	append_range(item->tail, reader, node, ts_node_end_byte(body) - 1, ts_node_end_byte(node));
	return item;
}

static Item *read_verbatim(const Reader *reader, ItemKind kind, TSNode node)
{
	Item *item = item_new(reader->store, kind, nullptr, node);

	append_node(item->text, reader, node);
	return item;
}

static bool is_header(TSNode node)
{
	return node_is(node, "comment") ||
	       (node_is(node, "expression_statement") && node_is(node_child(node, 0), "string"));
}

/* Comments go with the statement whose line they end, or else with the next one. */
static GPtrArray *read_block(const Reader *reader, TSNode block, int depth)
{
	GPtrArray *items = g_ptr_array_new();
	g_autoptr(GString) above = g_string_new(nullptr);
	Item *last = nullptr;
	uint32_t last_line = node_line(block);
	bool spaced = false;

	for (TSNode node = ts_node_named_child(block, 0); node_exists(node);
	     last_line = node_end_line(node), node = ts_node_next_named_sibling(node)) {
		if (node_is(node, "empty_statement"))
			continue;
		if (!above->len)
			spaced = node_line(node) > last_line + 1;
		if (!depth && !last && is_header(node)) {
			g_ptr_array_add(items, read_verbatim(reader, ITEM_HEADER, node));
		} else if (!node_is(node, "comment")) {
			g_ptr_array_add(items, last = read_statement(reader, node, depth));
			last->spaced = spaced;
			g_string_assign(last->above, above->str);
			g_string_truncate(above, 0);
		} else if (last && !above->len && node_line(node) == last_line) {
			append_node(g_string_append_c(last->tail, ' '), reader, node);
		} else {
			append_node(above, reader, node);
			g_string_append_c(above, '\n');
		}
	}
	if (last && above->len)
		g_string_append_len(g_string_append_c(last->tail, '\n'), above->str,
				    (gssize)above->len - 1);
	return items;
}

GPtrArray *outline_read(GPtrArray *store, const Source *source, const Style *style)
{
	g_autofree char *text = g_strdup(source->text);
	TSNode root = ts_tree_root_node(source->tree);

	node_walk(root, mark_literal_breaks, nullptr, text);
	return read_block(
		&(Reader){ store, source, text, style->commonjs, *style->semicolon != '\0' }, root,
		0);
}

static void print_text(GString *out, const char *text, const char *margin)
{
	for (const char *at = text; *at; at++) {
		if (*at != '\n' && (!out->len || out->str[out->len - 1] == '\n'))
			g_string_append(out, margin);
		g_string_append_c(out, *at);
	}
}

static bool is_block(const Item *item)
{
	return item->kind >= ITEM_TEST || strchr(item->text->str, '\n');
}

static void print_items(GString *out, const GPtrArray *items, const char *indent,
			const char *margin)
{
	g_autofree char *inner = g_strconcat(margin, indent, nullptr);
	const Item *last = nullptr;

	array_each (Item, item, items) {
		if (last && (item->spaced || is_block(item) || is_block(last)))
			g_string_append_c(out, '\n');
		print_text(out, item->above->str, margin);
		print_text(out, item->text->str, margin);
		if (item->children)
			print_items(g_string_append_c(out, '\n'), item->children, indent, inner);
		print_text(out, item->tail->str, margin);
		g_string_append_c(out, '\n');
		last = item;
	}
}

void outline_print(GString *out, const GPtrArray *items, const char *indent)
{
	size_t start = out->len;

	print_items(out, items, indent, "");
	g_strdelimit(out->str + start, (const char[]){ LITERAL_BREAK, '\0' }, '\n');
}
