#include "worker/builtin/ecma/layout.h"

#include "base/text.h"

enum {
	TAB_WIDTH = 2,
	MIN_BROKEN_CHARS = 12, /* shorter contents stay with their brackets */
};

typedef struct {
	const char *open, *close;
} Group;

static bool is_name_char(char character)
{
	return g_ascii_isalnum(character) || character == '_' || character == '$';
}

/* Past the string or the bracketed group that starts here, or else past one byte. */
static const char *skip_item(const char *at)
{
	char first = *at++;

	if (first == '"' || first == '\'') {
		while (*at && *at != first)
			at += *at == '\\' && at[1] ? 2 : 1;
	} else if (strchr("([{", first)) {
		while (*at && !strchr(")]}", *at))
			at = skip_item(at);
	} else {
		return at;
	}
	return *at ? at + 1 : at;
}

const char *code_rename(Arena *arena, const char *code,
			const char *(*rename)(const char *name, void *data), void *data)
{
	GString *out = g_string_new(nullptr);

	for (const char *at = code, *end; *at; at = end) {
		end = *at == '"' || *at == '\'' ? skip_item(at) : at + 1;
		while (is_name_char(*at) && is_name_char(*end))
			end++;
		bool is_free = is_name_char(*at) && *end != ':' && (at == code || at[-1] != '.');
		g_autofree char *token = g_strndup(at, (size_t)(end - at));
		const char *replacement = is_free ? rename(token, data) : nullptr;

		g_string_append(out, replacement ? replacement : token);
	}
	return arena_keep(arena, g_string_free(out, false));
}

const char *code_shorten(Arena *arena, const char *code)
{
	g_autoptr(GRegex) repeated =
		g_regex_new("\"(?:[^\"\\\\]|\\\\.)*\"(*SKIP)(*FAIL)|(?<=[{,] "
			    ")(?!(?:null|true|false)\\b)([A-Za-z_]\\w*): \\1(?=,| })",
			    0, 0, nullptr);

	return arena_keep(arena, g_regex_replace(repeated, code, -1, 0, "\\1", 0, nullptr));
}

/* The string that starts here, in the quotes that need the fewest escapes. */
static void append_string(GString *out, const Style *style, const char *start, const char *end)
{
	int doubles = 0, singles = 0;

	for (const char *at = start + 1; at < end - 1; at++) {
		doubles += *at == '"';
		singles += *at == '\'';
	}
	char quote = doubles == singles ? style->quote : doubles > singles ? '\'' : '"';

	g_string_append_c(out, quote);
	for (const char *at = start + 1; at < end - 1; at++) {
		bool is_escape = *at == '\\';

		at += is_escape;
		if (*at == quote || (is_escape && *at != '"'))
			g_string_append_c(out, '\\');
		g_string_append_c(out, *at);
	}
	g_string_append_c(out, quote);
}

void layout_line(GString *out, const Style *style, int depth, const char *code)
{
	for (int i = 0; *code && i < depth; i++)
		g_string_append(out, style->indent);
	for (const char *at = code; *at; at++) {
		if (*at == '"') {
			append_string(out, style, at, skip_item(at));
			at = skip_item(at) - 1;
		} else if (*at != ';' || *style->semicolon) {
			g_string_append_c(out, *at);
		}
	}
	g_string_append_c(out, '\n');
}

static long room_at(const Style *style, int depth)
{
	size_t indent = style->indent[0] == '\t' ? TAB_WIDTH : strlen(style->indent);

	return LINE_WIDTH - depth * (long)indent;
}

/* A block's statements stand on lines of their own, however short. */
static bool holds_block(const char *start, const char *end)
{
	for (const char *at = start; at < end; at = *at == '"' ? skip_item(at) : at + 1)
		if (g_str_has_prefix(at, "; }"))
			return true;
	return false;
}

static bool fits(const Style *style, int depth, const char *start, const char *end)
{
	bool loses_semicolon = end > start && end[-1] == ';' && !*style->semicolon;

	return g_utf8_strlen(start, end - start) - loses_semicolon <= room_at(style, depth) &&
	       !holds_block(start, end);
}

/* Brackets whose contents are a list: not those round an expression, an index or parameters. */
static bool holds_list(const char *code, Group group)
{
	bool follows_value = group.open > code &&
			     (is_name_char(group.open[-1]) || strchr(")].", group.open[-1]));

	return *group.open == '{' || (*group.open == '(') == follows_value;
}

/* The first brackets from `at` on that hold enough to be worth breaking; `open` is nullptr if none
 * do.
 */
static Group next_group(const char *at, const char *end)
{
	for (; at < end; at = skip_item(at))
		if (strchr("([{", *at) && skip_item(at) - 1 - at >= MIN_BROKEN_CHARS)
			return (Group){ at, skip_item(at) - 1 };
	return (Group){};
}

/* As Prettier chooses: the first group that cannot stay whole up to the next chance to break. */
static Group first_overflow(const Style *style, int depth, const char *code, const char *start,
			    const char *end)
{
	Group group = next_group(start, end);

	while (group.open) {
		Group next = next_group(group.close + 1, end);

		if (!next.open || !fits(style, depth, code, next.open + 1))
			break;
		group = next;
	}
	return group;
}

/* An object, array or block that ends a call's arguments, unless the one before is of its kind. */
static Group hugged_group(const char *code, Group call)
{
	Group last = {};
	char previous = 0, current = call.open[1];

	for (const char *at = call.open + 1; at < call.close; at = skip_item(at)) {
		if (*at == ',') {
			previous = current;
			current = at[2];
		}
		if (strchr("([{", *at) && skip_item(at) == call.close)
			last = (Group){ at, call.close - 1 };
	}
	if (!last.open || last.close - last.open < MIN_BROKEN_CHARS ||
	    (*last.open == '(' && holds_list(code, last)) ||
	    (previous == current && strchr("[{", current)))
		return (Group){};
	return last;
}

static Group group_to_break(const Style *style, int depth, const char *code)
{
	Group group = first_overflow(style, depth, code, code, code + strlen(code));

	while (group.open && *group.open == '(') {
		bool is_call = holds_list(code, group);
		Group inner =
			is_call ? hugged_group(code, group)
				: first_overflow(style, depth, code, group.open + 1, group.close);

		if (is_call && (!inner.open || !fits(style, depth, code, inner.open + 1)))
			break;
		group = inner;
	}
	return group;
}

/* Numbers are filled into lines like words. */
static void append_numbers(GString *out, const Style *style, int depth, Group group)
{
	for (const char *start = group.open + 1, *end; start < group.close; start = end + 2) {
		end = start + strcspn(start, ",]");
		while (end < group.close &&
		       end + 1 + strcspn(end + 1, ",]") - start < room_at(style, depth))
			end += 1 + strcspn(end + 1, ",]");
		g_autofree char *line = g_strdup_printf("%.*s,", (int)(end - start), start);

		layout_line(out, style, depth, line);
	}
}

static void append_items(GString *out, const Style *style, int depth, Group group)
{
	const char *start = group.open + 1;

	if (*group.open == '[' && start + strspn(start, "0123456789-., ") == group.close) {
		append_numbers(out, style, depth, group);
		return;
	}
	for (const char *at = start; at <= group.close;
	     at = at < group.close ? skip_item(at) : at + 1) {
		if (*at != ',' && *at != ';' && at < group.close)
			continue;
		g_autofree char *item = g_strstrip(g_strndup(start, (size_t)(at - start)));

		if (*item)
			layout_append(out, style, depth, item, *at == ';' ? ";" : ",");
		start = at + 1;
	}
}

/* `vi.spyOn(a, "b").mockReturnValue(c)` breaks before each dot, but not after one indent's worth.
 */
static void append_chain(GString *out, const Style *style, int depth, const char *code,
			 const char *spy)
{
	const char *rest = skip_item(strchr(spy, '('));
	g_autofree char *head = g_strndup(code, (size_t)(spy - code));
	g_autofree char *call = g_strndup(spy, (size_t)(rest - spy));

	if (spy - code <= room_at(style, 0) - room_at(style, 1)) {
		layout_append(out, style, depth, head, call);
	} else {
		layout_line(out, style, depth, head);
		layout_append(out, style, depth + 1, call, "");
	}
	layout_append(out, style, depth + 1, rest, "");
}

static const char *find_spy(const char *code)
{
	for (const char *at = code; *at; at = skip_item(at))
		if (at > code && g_str_has_prefix(at, ".spyOn(") &&
		    *skip_item(strchr(at, '(')) == '.')
			return at;
	return nullptr;
}

void layout_append(GString *out, const Style *style, int depth, const char *code,
		   const char *ending)
{
	g_autofree char *line = g_strconcat(code, ending, nullptr);
	bool is_whole = fits(style, depth, line, line + strlen(line));
	Group group = is_whole ? (Group){} : group_to_break(style, depth, line);

	if (!is_whole && find_spy(line)) {
		append_chain(out, style, depth, line, find_spy(line));
		return;
	}
	if (!group.open || !holds_list(line, group)) {
		layout_line(out, style, depth, line);
		return;
	}
	/* The only argument of `expect(() => f())` keeps its arrow on the first line. */
	if (g_str_has_prefix(line, "expect(() => ") && group.open == strchr(line, '('))
		group.open += strlen("() =>");
	g_autofree char *head = g_strndup(line, (size_t)(group.open + 1 - line));

	layout_line(out, style, depth, head);
	append_items(out, style, depth + 1, group);
	layout_append(out, style, depth, group.close, "");
}
