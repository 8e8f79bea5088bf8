#include "base/text.h"

bool text_is(const char *text, const char *other)
{
	return text && other && strcmp(text, other) == 0;
}

bool text_in(const char *text, const char *const *choices)
{
	return text && g_strv_contains(choices, text);
}

/* The length of the colour code at the start of text, or 0. */
static size_t colour_code_length(const char *text)
{
	if (text[0] != '\033' || text[1] != '[')
		return 0;
	size_t end = 2 + strspn(text + 2, "0123456789;");

	return text[end] == 'm' ? end + 1 : 0;
}

static bool reorders_text(gunichar c)
{
	return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *text_one_line(const char *text, int max_chars)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *line = g_string_new(nullptr);
	const char *at = g_strstrip(valid);

	for (int shown = 0; *at && shown < max_chars;) {
		gunichar c = g_utf8_get_char(at);
		size_t colour = colour_code_length(at);

		at = colour ? at + colour : g_utf8_next_char(at);
		if (colour ||
		    (g_unichar_isspace(c) && line->len && line->str[line->len - 1] == ' '))
			continue;
		if (g_unichar_isspace(c))
			g_string_append_c(line, ' ');
		else if (g_unichar_iscntrl(c) || reorders_text(c))
			g_string_append_printf(line, "\\u%04x", c);
		else
			g_string_append_unichar(line, c);
		shown++;
	}
	if (*at)
		g_string_append(line, "…");
	return g_string_free(line, FALSE);
}

char *text_last_line(const char *text, int max_chars)
{
	g_autofree char *trimmed = g_strchomp(g_strdup(text));
	const char *newline = strrchr(trimmed, '\n');

	return text_one_line(newline ? newline + 1 : trimmed, max_chars);
}

char *text_hash(const char *text, size_t length)
{
	return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, length);
}
