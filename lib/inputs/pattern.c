#include "inputs/pattern.h"

#include <stdlib.h>
#include <string.h>

enum {
	MAX_SAMPLE_BYTES = 200,
	MAX_NESTING = 30,
	MAX_REPEATS = 64,
};

typedef struct {
	const char *at;
	GRand *rand;
	int nesting;
} Reader;

typedef struct {
	gunichar first, last;
} Range;

static void sample_alternatives(Reader *reader, GString *out);

static gunichar take(Reader *reader)
{
	gunichar character = g_utf8_get_char(reader->at);

	if (character)
		reader->at = g_utf8_next_char(reader->at);
	return character;
}

static bool skip(Reader *reader, const char *text)
{
	bool found = g_str_has_prefix(reader->at, text);

	reader->at += found ? strlen(text) : 0;
	return found;
}

static void skip_past(Reader *reader, gunichar end)
{
	while (*reader->at && take(reader) != end)
		continue;
}

static Range only(gunichar character)
{
	return (Range){ character, character };
}

static Range read_code(Reader *reader, int max_digits)
{
	gunichar code = 0;
	bool braced = skip(reader, "{");

	for (int i = 0; i < (braced ? 6 : max_digits) && g_ascii_isxdigit(*reader->at); i++)
		code = code * 16 + (gunichar)g_ascii_xdigit_value(*reader->at++);
	if (braced)
		skip(reader, "}");
	return only(code);
}

/* What follows a backslash. A range of 0 stands for no character. */
static Range read_escape(Reader *reader)
{
	static const char letters[] = "nrtsWDS", meanings[] = "\n\r\t -aa";
	gunichar letter = take(reader);
	const char *found = letter && letter < 0x80 ? strchr(letters, (int)letter) : nullptr;

	if (found)
		return only((gunichar)meanings[found - letters]);
	if (letter == 'd')
		return (Range){ '0', '9' };
	if (letter == 'x' || letter == 'u')
		return read_code(reader, letter == 'x' ? 2 : 4);
	if (letter == 'p' || letter == 'P' || letter == 'k')
		skip_past(reader, letter == 'k' ? '>' : '}');
	if (letter == 'w' || letter == 'p')
		return (Range){ 'a', 'z' };
	return only(g_unichar_isalnum(letter) ? 0 : letter);
}

static Range read_member(Reader *reader)
{
	return skip(reader, "\\") ? read_escape(reader) : only(take(reader));
}

/* The start of a range reads best, and its end is where mistakes are made. */
static gunichar pick(Reader *reader, Range range)
{
	if (range.last <= range.first)
		return range.first;
	if (g_rand_int_range(reader->rand, 0, 8) == 0)
		return range.last;
	return range.first + (gunichar)g_rand_int_range(reader->rand, 0,
							(int)MIN(range.last - range.first, 3) + 1);
}

static gunichar first_outside(const GArray *ranges)
{
	for (const char *choice = "a1A- !"; *choice; choice++) {
		bool inside = false;

		for (guint i = 0; i < ranges->len; i++)
			inside |= (gunichar)*choice >= g_array_index(ranges, Range, i).first &&
				  (gunichar)*choice <= g_array_index(ranges, Range, i).last;
		if (!inside)
			return (gunichar)*choice;
	}
	return 0xe9;
}

static gunichar sample_class(Reader *reader)
{
	g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
	bool negated = skip(reader, "^");

	while (*reader->at && !skip(reader, "]")) {
		Range range = read_member(reader);

		if (*reader->at == '-' && reader->at[1] != ']' && skip(reader, "-"))
			range.last = read_member(reader).last;
		g_array_append_val(ranges, range);
	}
	if (negated || !ranges->len)
		return first_outside(ranges);
	return pick(reader, g_array_index(ranges, Range,
					  g_rand_int_range(reader->rand, 0, (int)ranges->len)));
}

static void sample_group(Reader *reader, GString *out)
{
	size_t start = out->len;
	bool looks_around = skip(reader, "?=") || skip(reader, "?!") || skip(reader, "?<=") ||
			    skip(reader, "?<!");

	if (skip(reader, "?<"))
		skip_past(reader, '>');
	skip(reader, "?:");
	if (++reader->nesting < MAX_NESTING)
		sample_alternatives(reader, out);
	reader->nesting--;
	skip(reader, ")");
	if (looks_around)
		g_string_truncate(out, start);
}

static void sample_atom(Reader *reader, GString *out)
{
	gunichar character = 0;

	if (skip(reader, "("))
		sample_group(reader, out);
	else if (skip(reader, "["))
		character = sample_class(reader);
	else if (skip(reader, "."))
		character = 'a';
	else if (!skip(reader, "^") && !skip(reader, "$"))
		character = pick(reader, read_member(reader));
	if (character && g_unichar_validate(character))
		g_string_append_unichar(out, character);
}

static int sample_repeats(Reader *reader)
{
	long least = 0, most = 1;
	char *end;

	if (skip(reader, "*")) {
		most = 2;
	} else if (skip(reader, "+")) {
		least = 1;
		most = 3;
	} else if (*reader->at == '{' && g_ascii_isdigit(reader->at[1])) {
		least = most = MIN(strtol(reader->at + 1, nullptr, 10), MAX_REPEATS);
		end = (char *)reader->at + 1 + strspn(reader->at + 1, "0123456789");
		if (*end == ',')
			most = g_ascii_isdigit(end[1]) ? strtol(end + 1, nullptr, 10) : least + 2;
		skip_past(reader, '}');
	} else if (!skip(reader, "?")) {
		return 1;
	}
	skip(reader, "?");
	return g_rand_int_range(reader->rand, (int)least, (int)CLAMP(most, least, least + 3) + 1);
}

static void sample_sequence(Reader *reader, GString *out)
{
	while (*reader->at && *reader->at != '|' && *reader->at != ')') {
		Reader again = *reader;
		g_autoptr(GString) once = g_string_new(nullptr);

		sample_atom(reader, once);
		for (int left = sample_repeats(reader); left && out->len < MAX_SAMPLE_BYTES;
		     left--) {
			g_string_append(out, once->str);
			/* Reading a group again for each repeat would take exponential time. */
			if (*again.at != '(') {
				Reader repeat = again;

				sample_atom(&repeat, g_string_truncate(once, 0));
			}
		}
	}
}

static void sample_alternatives(Reader *reader, GString *out)
{
	size_t start = out->len;
	int seen = 0;

	do {
		g_autoptr(GString) alternative = g_string_new(nullptr);

		sample_sequence(reader, alternative);
		if (g_rand_int_range(reader->rand, 0, ++seen) == 0)
			g_string_append(g_string_truncate(out, start), alternative->str);
	} while (skip(reader, "|"));
}

char *pattern_sample(const char *pattern, GRand *rand)
{
	g_autofree char *valid = g_utf8_make_valid(pattern, -1);
	GString *out = g_string_new(nullptr);

	sample_alternatives(&(Reader){ valid, rand, 0 }, out);
	return g_string_free(out, false);
}
