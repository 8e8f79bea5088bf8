#include "worker/template.h"

#include "base/error.h"

#include <string.h>

static const char *after_line_end(const char *at)
{
	at += *at == '\r';
	return at + (*at == '\n');
}

/* Act on the tag between `tag` and `end`, and return where the template goes on. */
static const char *expand(GString *out, const char *tag, const char *end, const cJSON *values,
			  GError **error)
{
	bool is_section = *tag == '#' || *tag == '/';
	g_autofree char *name = g_strndup(tag + is_section, (size_t)(end - tag) - is_section);
	g_autofree char *closing = g_strconcat("{{/", name, "}}", nullptr);
	const char *value = json_str(values, name);
	const char *close = *tag == '#' ? strstr(end, closing) : end;

	if (!value || !close) {
		fail(error, REASON_WORKER_FAILED, "the tag '%s' is %s; mend the template", name,
		     value ? "never closed" : "unknown");
		return nullptr;
	}
	if (is_section)
		return after_line_end(*tag == '#' && !*value ? close + strlen(closing) : end + 2);
	g_string_append(out, value);
	return end + 2;
}

char *template_fill(const char *text, const cJSON *values, GError **error)
{
	g_autoptr(GString) out = g_string_new(nullptr);

	for (const char *open, *end; (open = strstr(text, "{{")) && (end = strstr(open, "}}"));) {
		g_string_append_len(out, text, open - text);
		text = expand(out, open + 2, end, values, error);
		if (!text)
			return nullptr;
	}
	return g_strconcat(out->str, text, nullptr);
}
