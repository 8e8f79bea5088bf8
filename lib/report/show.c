#include "report/show.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>

static bool gap_is_due;

static bool acts_on_terminal(gunichar c)
{
	return (g_unichar_iscntrl(c) && c != '\t') || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

void show(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *raw = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *text = g_utf8_make_valid(raw, -1);

	for (const char *at = text; *at; at = g_utf8_next_char(at))
		if (acts_on_terminal(g_utf8_get_char(at)))
			printf("\\u%04x", g_utf8_get_char(at));
		else
			fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stdout);
	putchar('\n');
	gap_is_due = true;
}

void show_block(const char *indent, const char *text)
{
	g_autofree char *trimmed = g_strchomp(g_strdup(text ? text : ""));
	g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);

	for (char **line = lines; *line; line++)
		show("%s%s", *g_strchomp(*line) ? indent : "", *line);
}

void show_gap(void)
{
	if (gap_is_due)
		putchar('\n');
	gap_is_due = false;
}

char *shown_path(const char *root, const char *file)
{
	static char *here;
	g_autofree char *joined = g_build_filename("/", root, file, nullptr);
	g_autofree char *path = g_canonicalize_filename(joined, nullptr);

	if (!here)
		here = realpath(".", nullptr);
	return path_relative(path, here ? here : "/");
}

char *shown_in(const cJSON *record, const char *file)
{
	return shown_path(field(record, "project.root"), file);
}

const char *field(const cJSON *object, const char *path)
{
	const char *text = json_str(object, path);

	return text ? text : "";
}

const char *plural(int count)
{
	return count == 1 ? "" : "s";
}
