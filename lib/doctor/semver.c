#include "doctor/semver.h"

#include "base/text.h"

typedef struct {
	guint64 parts[3];
	int given; /* how many are numbers: 1 in "20.x" */
} Version;

static bool parse_version(const char *text, Version *version)
{
	bool wild = false;

	*version = (Version){};
	text += *text == 'v';
	for (int i = 0; i < 3; i++) {
		if (g_ascii_isdigit(*text)) {
			char *end;
			guint64 number = g_ascii_strtoull(text, &end, 10);

			if (!wild)
				version->parts[version->given++] = number;
			text = end;
		} else if (*text && strchr("xX*", *text)) {
			wild = true;
			text++;
		} else {
			return false;
		}
		if (*text != '.')
			break;
		text++;
	}
	return !*text || *text == '-' || *text == '+';
}

/* The order of two versions by their first `count` parts. */
static int compare(const Version *a, const Version *b, int count)
{
	for (int i = 0; i < count; i++)
		if (a->parts[i] != b->parts[i])
			return a->parts[i] < b->parts[i] ? -1 : 1;
	return 0;
}

/* A caret fixes everything up to the first part that is not zero. */
static int caret_width(const Version *bound)
{
	for (int i = 0; i < bound->given; i++)
		if (bound->parts[i] != 0)
			return i + 1;
	return bound->given;
}

static bool holds(const Version *version, const char *sign, const Version *bound)
{
	int order = compare(version, bound, bound->given);

	if (text_is(sign, "^"))
		return order >= 0 && compare(version, bound, caret_width(bound)) == 0;
	if (sign[0] == '~')
		return order >= 0 && compare(version, bound, MIN(bound->given, 2)) == 0;
	if (order == 0)
		return !*sign || strchr(sign, '=');
	return sign[0] == (order < 0 ? '<' : '>');
}

static char *rewritten(const char *text, const char *pattern, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, nullptr);

	return g_regex_replace(regex, text, -1, 0, replacement, 0, nullptr);
}

/* A range without "||": comparators that must all hold. */
static RangeAnswer in_all(const Version *version, const char *range)
{
	g_autofree char *spans = rewritten(range, "(\\S+)\\s+-\\s+(\\S+)", ">=\\1 <=\\2");
	g_autofree char *tight = rewritten(spans, "([<>=~^])\\s+", "\\1");
	g_auto(GStrv) comparators = g_strsplit_set(tight, " \t", -1);
	RangeAnswer answer = RANGE_HOLDS;

	for (char **comparator = comparators; *comparator; comparator++) {
		g_autofree char *sign = g_strndup(*comparator, strspn(*comparator, "<>=~^"));
		Version bound;

		if (!**comparator)
			continue;
		if (!text_in(sign, STRINGS("", "=", "<", "<=", ">", ">=", "^", "~", "~>")) ||
		    !parse_version(*comparator + strlen(sign), &bound))
			return RANGE_UNREADABLE;
		if (!holds(version, sign, &bound))
			answer = RANGE_EXCLUDES;
	}
	return answer;
}

RangeAnswer semver_in_range(const char *version, const char *range)
{
	g_auto(GStrv) choices = g_strsplit(range, "||", -1);
	RangeAnswer answer = *choices ? RANGE_EXCLUDES : RANGE_HOLDS;
	Version parsed;

	if (!parse_version(version, &parsed))
		return RANGE_UNREADABLE;
	for (char **choice = choices; *choice && answer != RANGE_HOLDS; choice++) {
		RangeAnswer own = in_all(&parsed, *choice);

		if (own != RANGE_EXCLUDES)
			answer = own;
	}
	return answer;
}
