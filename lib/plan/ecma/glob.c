#include "plan/ecma/glob.h"

#include "base/text.h"

/* `closers` is a stack of what each open group began with. */
static void open_group(GString *regex, GString *closers, char opener)
{
	g_string_append(regex, opener == '!' ? "(?:(?!(?:" : "(?:");
	g_string_append_c(closers, opener);
}

static void close_group(GString *regex, GString *closers)
{
	char opener = closers->str[closers->len - 1];

	g_string_truncate(closers, closers->len - 1);
	g_string_append(regex, opener == '!' ? ")(?:[./]|$))[^/]*)" : ")");
	if (strchr("?*+", opener))
		g_string_append_c(regex, opener);
}

/* Returns how much of the glob it used. */
static size_t translate(const char *glob, GString *regex, GString *closers)
{
	const char *class_end = *glob == '[' ? strchr(glob, ']') : nullptr;

	if (strchr("?*+@!", *glob) && glob[1] == '(') {
		open_group(regex, closers, *glob);
		return 2;
	}
	if (g_str_has_prefix(glob, "**")) {
		g_string_append(regex, glob[2] == '/' ? "(?:.*/)?" : glob[2] ? "[^/]*" : ".*");
		return glob[2] == '/' ? 3 : 2;
	}
	if (class_end) {
		g_string_append_len(regex, glob, class_end + 1 - glob);
		return (size_t)(class_end + 1 - glob);
	}
	if (*glob == '{' || *glob == '(')
		open_group(regex, closers, *glob);
	else if (closers->len && (*glob == '}' || *glob == ')'))
		close_group(regex, closers);
	else if (closers->len && (*glob == ',' || *glob == '|'))
		g_string_append_c(regex, '|');
	else if (*glob == '*' || *glob == '?')
		g_string_append(regex, *glob == '*' ? "[^/]*" : "[^/]");
	else
		g_string_append_printf(regex, g_ascii_ispunct(*glob) ? "\\%c" : "%c", *glob);
	return 1;
}

char *glob_to_regex(const char *glob)
{
	GString *regex = g_string_new("^");
	g_autoptr(GString) closers = g_string_new(nullptr);

	while (*glob)
		glob += translate(glob, regex, closers);
	return g_string_free(g_string_append_c(regex, '$'), FALSE);
}
