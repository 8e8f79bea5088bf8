/* Choosing a grammar, and hiding from it what it does not know. */
#include "base/text.h"
#include "syntax/ecma/names.h"
#include "syntax/language.h"

const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static bool ends_in(const char *path, const char *const *endings)
{
	return text_in(strrchr(path, '.'), endings);
}

/* Only these allow the cast `<T>x`, and only the others allow JSX. */
static bool is_typescript_without_jsx(const char *path)
{
	return ends_in(path, STRINGS(".ts", ".mts", ".cts"));
}

bool source_is_supported(const char *path)
{
	if (is_typescript_without_jsx(path))
		return !g_str_has_suffix(path, ".d.ts") && !g_str_has_suffix(path, ".d.mts") &&
		       !g_str_has_suffix(path, ".d.cts");
	return ends_in(path, STRINGS(".tsx", ".js", ".jsx", ".mjs", ".cjs"));
}

static bool word_at(const char *at, const char *word)
{
	size_t length = strlen(word);

	return strncmp(at, word, length) == 0 && !is_word_byte(at[length]);
}

/* True if a name follows on the same line: not a keyword that may follow a variable. */
static bool name_follows(const char *at)
{
	static const char *const keywords[] = { "as", "extends",    "from",      "implements",
						"in", "instanceof", "satisfies", "of" };

	at += strspn(at, " \t");
	for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
		if (word_at(at, keywords[i]))
			return false;
	return is_word_byte(*at);
}

/*
 * Blank the `in` and `out` of `<in out T>`. Outside a list of type parameters, valid code never has
 * either between `<` or `,` and a name. Strings are not told from code: the tree only gives
 * offsets, so blanking a word inside one does no harm.
 */
static void blank_variance_marks(char *text)
{
	bool parameter_may_start = false;

	for (char *at = text; *at; at++) {
		if (*at == '<' || *at == ',') {
			parameter_may_start = true;
		} else if (!parameter_may_start || g_ascii_isspace(*at)) {
			continue;
		} else if (at[0] == '/' && at[1] == '/') {
			at += strcspn(at, "\n") - 1;
		} else if (at[0] == '/' && at[1] == '*') {
			char *end = strstr(at + 2, "*/");

			if (!end)
				return;
			at = end + 1;
		} else if (word_at(at, "in") && name_follows(at + 2)) {
			memset(at, ' ', 2);
		} else if (word_at(at, "out") && name_follows(at + 3)) {
			memset(at, ' ', 3);
		} else {
			parameter_may_start = false;
		}
	}
}

/* True for an expression that ends in an operand, to which a mark that follows it belongs. */
static bool ends_in_operand(TSNode node)
{
	return node_in(node, STRINGS("binary_expression", "unary_expression", "await_expression",
				     "type_assertion")) ||
	       (node_is(node, "update_expression") &&
		node_start(node_child(node, 0)) > node_start(node));
}

static bool binds_looser_than_as(TSNode node)
{
	return node_is(node, "binary_expression") &&
	       node_in(node_field(node, "operator"),
		       STRINGS("&&", "||", "??", "&", "|", "^", "==", "!=", "===", "!=="));
}

typedef struct {
	char *text;
	GArray *edits;         /* TSInputEdit */
	const char *next_mark; /* see holds_mark() */
} Repair;

static void blank(Repair *repair, TSNode first, TSNode last)
{
	TSInputEdit edit = { node_start(first),       ts_node_end_byte(last),
			     ts_node_end_byte(last),  ts_node_start_point(first),
			     ts_node_end_point(last), ts_node_end_point(last) };
	bool changed = false; /* not so for a mark that the parser made up to get past an error */

	for (uint32_t at = edit.start_byte; at < edit.old_end_byte; at++)
		if (!g_ascii_isspace(repair->text[at])) {
			repair->text[at] = ' ';
			changed = true;
		}
	if (changed)
		g_array_append_val(repair->edits, edit);
}

/* The next `!`, `as`, `satisfies` or end of a call's type arguments, or what looks like one. */
static const char *find_mark(const char *text)
{
	for (; *text; text++)
		if ((text[0] == '!' && text[1] != '=') ||
		    (text[0] == 'a' && text[1] == 's' && !g_ascii_isalnum(text[2])) ||
		    (text[0] == 's' && text[1] == 'a' && g_str_has_prefix(text, "satisfies")) ||
		    (text[0] == '>' && strchr("(`/", text[1 + strspn(text + 1, " \t\r\n")])))
			break;
	return text;
}

/* Spares the walk most of the tree. Nodes must be asked about in the order of the text. */
static bool holds_mark(Repair *repair, TSNode node)
{
	if (!repair->next_mark || repair->next_mark < repair->text + node_start(node))
		repair->next_mark = find_mark(repair->text + node_start(node));
	return repair->next_mark < repair->text + ts_node_end_byte(node);
}

/*
 * The grammar groups `a && b!.c` as `(a && b)!.c`, `!f<T>(x)` as `(!f)<T>(x)`, and `a || b as T &&
 * c` as `((a || b) as T) && c`, and reports no error. Without the mark it groups each as it should.
 */
static bool blank_misplaced_mark(TSNode node, void *data)
{
	if (!holds_mark(data, node))
		return false;
	if (!node_in(node, STRINGS("member_expression", "call_expression", "subscript_expression",
				   "binary_expression")))
		return true;
	TSNode first = ts_node_child(node, 0);

	if (node_is(first, "non_null_expression") && ends_in_operand(node_child(first, 0)))
		blank(data, node_token(first, "!"), first);
	else if (node_in(first, STRINGS("as_expression", "satisfies_expression")) &&
		 binds_looser_than_as(node_child(first, 0)))
		blank(data, ts_node_child(first, 1), first);
	else if (ends_in_operand(first) && node_exists(node_field(node, "type_arguments")))
		blank(data, node_field(node, "type_arguments"), node_field(node, "type_arguments"));
	return true;
}

typedef struct {
	const char *text;
	uint32_t length;
	uint32_t furthest; /* offset that the parser has reached */
	uint32_t idle;     /* its reports, one for each 100 steps, since it got there */
} Progress;

static const char *read_rest(void *data, uint32_t at, [[maybe_unused]] TSPoint point,
			     uint32_t *count)
{
	const Progress *progress = data;

	at = MIN(at, progress->length);
	*count = progress->length - at;
	return progress->text + at;
}

/* Balancing the finished tree is idle too, and takes longer for a longer text. */
static bool is_stuck(TSParseState *state)
{
	enum {
		IDLE_ALLOWANCE = 1000,
		BYTES_PER_IDLE_REPORT = 10,
	};
	Progress *progress = state->payload;

	progress->idle = state->current_byte_offset > progress->furthest ? 0 : progress->idle + 1;
	progress->furthest = MAX(progress->furthest, state->current_byte_offset);
	return progress->idle > IDLE_ALLOWANCE + progress->length / BYTES_PER_IDLE_REPORT;
}

/*
 * After some syntax errors the parser never recovers. The text is then blanked but for one error
 * where it got stuck, so that the file is reported as unreadable.
 */
static TSTree *parse(TSParser *parser, const TSTree *old, char *text, size_t length)
{
	Progress progress = { .text = text, .length = (uint32_t)length };
	TSInput input = { .payload = &progress,
			  .read = read_rest,
			  .encoding = TSInputEncodingUTF8 };
	TSTree *tree = ts_parser_parse_with_options(parser, old, input,
						    (TSParseOptions){ &progress, is_stuck });
	size_t stuck_at = 0;

	if (tree)
		return tree;
	for (size_t at = 0; at < length; at++)
		if (!g_ascii_isspace(text[at])) {
			text[at] = ' ';
			stuck_at = at <= progress.furthest ? at : stuck_at;
		}
	text[stuck_at] = ')';
	ts_parser_reset(parser);
	return ts_parser_parse_string(parser, nullptr, text, length);
}

/* Each round blanks at least one mark, and parses again only what is near it. */
static TSTree *regroup(TSParser *parser, TSTree *tree, char *text, size_t length)
{
	for (;;) {
		g_autoptr(GArray) edits = g_array_new(false, false, sizeof(TSInputEdit));

		node_walk(ts_tree_root_node(tree), blank_misplaced_mark, nullptr,
			  &(Repair){ text, edits, nullptr });
		if (edits->len == 0)
			return tree;
		for (guint i = 0; i < edits->len; i++)
			ts_tree_edit(tree, &g_array_index(edits, TSInputEdit, i));
		TSTree *regrouped = parse(parser, tree, text, length);

		ts_tree_delete(tree);
		tree = regrouped;
	}
}

TSTree *language_parse(const char *path, const char *text, size_t length)
{
	g_autofree char *readable = g_strndup(text, length);
	TSParser *parser = ts_parser_new();

	blank_variance_marks(readable);
	ts_parser_set_language(parser, is_typescript_without_jsx(path) ? tree_sitter_typescript()
								       : tree_sitter_tsx());
	TSTree *tree = parse(parser, nullptr, readable, length);

	tree = regroup(parser, tree, readable, length);
	ts_parser_delete(parser);
	return tree;
}
