#include "project/dotenv.h"

#include <string.h>

static size_t name_length(const char *text)
{
	size_t length = 0;

	while (g_ascii_isalpha(text[length]) || text[length] == '_' ||
	       (length && g_ascii_isdigit(text[length])))
		length++;
	return length;
}

size_t env_name_length(const char *word)
{
	size_t length = name_length(word);

	return word[length] == '=' ? length : 0;
}

/* Append the value of the reference whose `$` is at `at`, and return what follows it. */
static const char *expand_one(char **env, const char *at, GString *out, bool *unknown)
{
	const char *close = at[1] == '{' ? strchr(at, '}') : nullptr;
	const char *start = at + (close ? 2 : 1);
	const char *end = start + name_length(start);
	g_autofree char *name = g_strndup(start, (gsize)(end - start));
	const char *value = g_environ_getenv(env, name);
	const char *dash = end + (*end == ':');

	if (end == start) {
		g_string_append_c(out, '$');
		return at + 1;
	}
	if (value)
		g_string_append(out, value);
	else if (close && *dash == '-')
		g_string_append_len(out, dash + 1, close - dash - 1);
	else if (strcmp(name, "NODE_OPTIONS") != 0) /* scripts add to it, and need nothing in it */
		*unknown = true;
	return close ? close + 1 : end;
}

char *env_expand(char **env, const char *text, bool *unknown)
{
	enum {
		MAX_BYTES = 1 << 17 /* values that double each other must not fill the memory */
	};
	GString *out = g_string_new(nullptr);

	while (*text && out->len < MAX_BYTES) {
		if (*text == '$') {
			text = expand_one(env, text, out, unknown);
			continue;
		}
		text += g_str_has_prefix(text, "\\$");
		g_string_append_c(out, *text++);
	}
	return g_string_free(out, FALSE);
}

/* Read the value at *at, which may be quoted and then span lines, and step past it. */
static char *take_value(const char **at)
{
	const char *start = *at + strspn(*at, " \t");
	const char *close = *start && strchr("\"'`", *start) ? strchr(start + 1, *start) : nullptr;

	while (close && close[-1] == '\\' && strchr(close + 1, *start))
		close = strchr(close + 1, *start);
	if (!close) {
		*at = start + strcspn(start, "#\r\n");
		return g_strchomp(g_strndup(start, (gsize)(*at - start)));
	}
	GString *value = g_string_new_len(start + 1, close - start - 1);

	g_string_replace(value, "\r\n", "\n", 0);
	if (*start == '"') {
		g_string_replace(value, "\\n", "\n", 0);
		g_string_replace(value, "\\r", "\r", 0);
	}
	*at = close + 1;
	return g_string_free(value, FALSE);
}

void dotenv_apply(char ***env, const char *text, DotenvRules rules)
{
	g_auto(GStrv) before = g_strdupv(*env);
	const char *at = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0);

	for (; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\r\n")) {
		if (g_str_has_prefix(at, "export "))
			at += strlen("export ");
		g_autofree char *name = g_strndup(at, name_length(at));
		bool unknown = false;

		at += strlen(name);
		at += strspn(at, " \t");
		if (!*name || *at != '=')
			continue;
		at++;
		g_autofree char *value = take_value(&at);
		g_autofree char *expanded =
			rules.expand ? env_expand(*env, value, &unknown) : nullptr;

		if (rules.override || !g_environ_getenv(before, name))
			*env = g_environ_setenv(*env, name, expanded ? expanded : value, TRUE);
	}
}
