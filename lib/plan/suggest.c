#include "plan/suggest.h"

#include "base/text.h"

enum {
	MAX_SUGGESTIONS = 3,
	MAX_NAME_BYTES = 128,
};

/* Levenshtein's, ignoring case. */
static size_t edit_distance(const char *from, const char *to)
{
	size_t length = strlen(to);
	size_t row[MAX_NAME_BYTES + 1];

	if (length > MAX_NAME_BYTES)
		return G_MAXSIZE;
	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *from; from++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t replaced =
				diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[i - 1]));

			diagonal = row[i];
			row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

/* "total" and "Cart" are both near "Cart.total", and "text" is near "text.ts". */
static size_t distance(const char *wanted, const char *name)
{
	g_auto(GStrv) parts = g_strsplit(name, ".", -1);

	return text_in(wanted, (const char *const *)parts) ? 1 : edit_distance(wanted, name);
}

char *suggest_names(const char *wanted, const GPtrArray *names)
{
	GString *list = g_string_new(nullptr);
	size_t furthest = MIN(strlen(wanted) / 4 + 1, 4);
	int count = 0;

	for (size_t steps = 0; steps <= furthest && count == 0; steps++)
		array_each (char, name, names)
			if (count < MAX_SUGGESTIONS && distance(wanted, name) == steps)
				g_string_append_printf(list, "%s'%s'", count++ ? " or " : "", name);
	return g_string_free(list, count == 0);
}
