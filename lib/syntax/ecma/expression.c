/* The part of node.h that knows the language. */
#include "base/text.h"
#include "syntax/node.h"

enum {
	REPLACEMENT_CHARACTER = 0xfffd
};

/* Reads at most `digits` of them. */
static gunichar read_hex(const char **at, int digits)
{
	gunichar value = 0;

	for (; digits > 0 && g_ascii_isxdigit(**at); digits--)
		value = value << 4 | g_ascii_xdigit_value(*(*at)++);
	return value;
}

/* Reads what follows \u, and the second half of a surrogate pair. */
static gunichar read_unicode(const char **at)
{
	if (**at == '{') {
		++*at;
		gunichar value = read_hex(at, G_MAXINT);

		*at += **at == '}';
		return value;
	}
	gunichar high = read_hex(at, 4);

	if ((high & 0xfc00) != 0xd800 || !g_str_has_prefix(*at, "\\u"))
		return high;
	const char *after = *at + 2;
	gunichar low = read_hex(&after, 4);

	if ((low & 0xfc00) != 0xdc00)
		return high;
	*at = after;
	return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

/* `at` follows a backslash. Returns the end of the escape. */
static const char *append_escape(GString *value, const char *at)
{
	static const char letters[] = "bfnrtv", controls[] = "\b\f\n\r\t\v";
	char letter = *at++;
	const char *known = strchr(letters, letter);

	if (known) {
		g_string_append_c(value, controls[known - letters]);
	} else if (letter == 'u' || letter == 'x' || letter == '0') {
		gunichar code = letter == 'u'   ? read_unicode(&at)
				: letter == 'x' ? read_hex(&at, 2)
						: 0;

		g_string_append_unichar(
			value, code && g_unichar_validate(code) ? code : REPLACEMENT_CHARACTER);
	} else if (letter == '\r') {
		at += *at == '\n';
	} else if (letter != '\n') {
		g_string_append_c(value, letter);
	}
	return at;
}

char *node_string_value(const Source *source, TSNode node)
{
	if (!node_in(node, STRINGS("string", "template_string")) || ts_node_has_error(node))
		return nullptr;
	node_each_child (part, node)
		if (node_is(part, "template_substitution"))
			return nullptr;
	GString *value = g_string_new(nullptr);
	const char *end = source->text + ts_node_end_byte(node) - 1;

	for (const char *at = source->text + ts_node_start_byte(node) + 1; at < end;) {
		char byte = *at++;

		if (byte == '\\')
			at = append_escape(value, at);
		else if (byte != '\r' || *at != '\n') /* a template reads CRLF as LF */
			g_string_append_c(value, byte);
	}
	return g_string_free(value, false);
}

TSNode node_unwrap(TSNode node)
{
	for (;;) {
		if (node_in(node, STRINGS("parenthesized_expression", "as_expression",
					  "satisfies_expression", "non_null_expression")))
			node = node_child(node, 0);
		else if (node_is(node, "type_assertion"))
			node = node_child(node, 1);
		else
			return node;
	}
}

bool node_is_function(TSNode node)
{
	return node_in(node, STRINGS("arrow_function", "function_expression",
				     "function_declaration", "method_definition",
				     "generator_function", "generator_function_declaration"));
}
