#include "worker/builtin/ecma/layout.h"

#include "base/text.h"

enum {
	WIDTH = 80,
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
	GString *out = g_string_new(NULL);

	for (const char *at = code, *end; *at; at = end) {
		end = *at == '"' || *at == '\'' ? skip_item(at) : at + 1;
		while (is_name_char(*at) && is_name_char(*end))
			end++;
		bool is_free = is_name_char(*at) && *end != ':' && (at == code || at[-1] != '.');
		g_autofree char *token = g_strndup(at, (size_t)(end - at));
		const char *replacement = is_free ? rename(token, data) : NULL;

		g_string_append(out, replacement ? replacement : token);
	}
	return arena_keep(arena, g_string_free(out, false));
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

static bool fits(const Style *style, int depth, const char *code)
{
	size_t indent = style->indent[0] == '\t' ? TAB_WIDTH : strlen(style->indent);

	return depth * (long)indent + g_utf8_strlen(code, -1) <= WIDTH;
}

/* Brackets whose contents are a list: not those round an expression, an index or parameters. */
static bool holds_list(const char *code, Group group)
{
	bool follows_value = group.open > code && (is_name_char(group.open[-1]) || strchr(")].", group.open[-1]));

	return *group.open == '{' || (*group.open == '(') == follows_value;
}

static Group widest_group(const char *start, const char *end)
{
	Group widest = { start, start };

	for (const char *at = start; at < end; at = skip_item(at))
		if (strchr("([{", *at) && skip_item(at) - 1 - at >= widest.close - widest.open)
			widest = (Group){ at, skip_item(at) - 1 };
	return widest;
}

/* Where to break: an object or array that ends a call's arguments stays against the brackets. */
static Group group_to_break(const Style *style, int depth, const char *code)
{
	Group group = widest_group(code, code + strlen(code));

	while (*group.open == '(' && group.close > group.open) {
		Group inner = widest_group(group.open + 1, group.close);
		g_autofree char *head = g_strndup(code, (size_t)(inner.open + 1 - code));
		bool hugs = inner.close == group.close - 1 && inner.close > inner.open &&
			    (*inner.open != '(' || !holds_list(code, inner)) && fits(style, depth, head);

		if (holds_list(code, group) && !hugs)
			break;
		group = inner;
	}
	return group;
}

static void append_items(GString *out, const Style *style, int depth, Group group)
{
	const char *start = group.open + 1;

	for (const char *at = start; at <= group.close; at = at < group.close ? skip_item(at) : at + 1) {
		if (*at != ',' && at < group.close)
			continue;
		g_autofree char *item = g_strstrip(g_strndup(start, (size_t)(at - start)));

		layout_append(out, style, depth, item, g_str_has_suffix(item, ";") ? "" : ",");
		start = at + 1;
	}
}

void layout_append(GString *out, const Style *style, int depth, const char *code, const char *ending)
{
	g_autofree char *line = g_strconcat(code, ending, NULL);
	Group group = group_to_break(style, depth, line);

	if (fits(style, depth, line) || group.close - group.open < MIN_BROKEN_CHARS || !holds_list(line, group)) {
		layout_line(out, style, depth, line);
		return;
	}
	g_autofree char *head = g_strndup(line, (size_t)(group.open + 1 - line));

	layout_line(out, style, depth, head);
	append_items(out, style, depth + 1, group);
	layout_append(out, style, depth, group.close, "");
}
