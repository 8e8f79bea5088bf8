/* Every mutation is local to one token, so a scanner is enough: groups need not be matched up. */
#include "mutant/ecma/regex.h"

#include <string.h>

#define DIGITS "0123456789"

typedef struct {
	const char *pattern;
	const char *at;
	bool unicode;           /* the u or v flag */
	bool sets;              /* the v flag */
	int class_depth;        /* above 1 only with the v flag */
	bool seen_plain_brace;  /* a { that is not part of a quantifier */
	const char *number_end; /* of the latest escape that ends in digits, such as \1 */
	GPtrArray *mutants;
} Scanner;

static void offer(Scanner *scanner, const char *start, size_t length, const char *text)
{
	char *mutant = g_strdup_printf("%.*s%s%s", (int)(start - scanner->pattern),
				       scanner->pattern, text, start + length);

	if (*mutant)
		g_ptr_array_add(scanner->mutants, mutant);
	else
		g_free(mutant);
}

/* Not if its neighbours would join into something else, as in \1+2 or {+3}. */
static void remove_token(Scanner *scanner, size_t length)
{
	const char *start = scanner->at;
	char next = start[length];
	bool joins = (scanner->number_end == start && g_ascii_isdigit(next)) ||
		     (scanner->seen_plain_brace && next && strchr(DIGITS ",}", next));

	if (!joins)
		offer(scanner, start, length, "");
	scanner->at += length;
}

/* `at` is at a backslash. Sets that may hold strings cannot be negated. */
static bool may_match_strings(const char *at)
{
	static const char *const starts[] = { "\\q{", "\\p{RGI_", "\\p{Basic_Emoji}",
					      "\\p{Emoji_Keycap_Sequence}" };

	for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
		if (strncmp(at, starts[i], strlen(starts[i])) == 0)
			return true;
	return false;
}

static bool class_may_match_strings(const char *at)
{
	for (int depth = 0; *at; at++) {
		if (may_match_strings(at))
			return true;
		if (*at == '\\' && at[1])
			at++;
		else if (*at == '[')
			depth++;
		else if (*at == ']' && --depth == 0)
			break;
	}
	return false;
}

static const char *past(const char *at, char closer)
{
	const char *found = strchr(at, closer);

	return found ? found + 1 : at + strlen(at);
}

static void scan_escape(Scanner *scanner)
{
	const char *at = scanner->at;
	char letter = at[1];

	if (!letter) {
		scanner->at++;
		return;
	}
	if (strchr(scanner->unicode ? "dDsSwWpP" : "dDsSwW", letter) && !may_match_strings(at))
		offer(scanner, at + 1, 1,
		      (char[]){ g_ascii_islower(letter) ? g_ascii_toupper(letter)
							: g_ascii_tolower(letter),
				0 });
	scanner->at += 2;
	if (g_ascii_isdigit(letter))
		scanner->number_end = scanner->at += strspn(scanner->at, DIGITS);
	else if (scanner->unicode && at[2] == '{' && strchr("pPuq", letter))
		scanner->at = past(at, '}');
	else if (letter == 'k' && at[2] == '<' && !scanner->class_depth &&
		 strstr(scanner->pattern, "(?<"))
		scanner->at += strcspn(scanner->at, ">()[]\\"); /* a name may hold a $ */
}

static void open_class(Scanner *scanner)
{
	const char *at = scanner->at++;

	scanner->class_depth++;
	if (at[1] == '^' && at[2] != '^') /* a second ^ would take the place of the first */
		offer(scanner, at + 1, 1, "");
	else if (at[1] != '^' && !(scanner->sets && class_may_match_strings(at)))
		offer(scanner, at + 1, 0, "^");
}

static void open_group(Scanner *scanner)
{
	const char *at = ++scanner->at;

	if (*at != '?')
		return;
	const char *sign = at + 1 + (at[1] == '<');

	scanner->at = sign;
	if (*sign == '=' || *sign == '!')
		offer(scanner, sign, 1, *sign == '=' ? "!" : "=");
	else if (at[1] == '<')
		scanner->at = past(at, '>');
}

/* 0 if none starts here. */
static size_t quantifier_length(const char *at)
{
	const char *end = at + 1;

	if (*at == '{') {
		if (!g_ascii_isdigit(*end))
			return 0;
		end += strspn(end, DIGITS);
		if (*end == ',')
			end += 1 + strspn(end + 1, DIGITS);
		if (*end++ != '}')
			return 0;
	} else if (!strchr("*+?", *at)) {
		return 0;
	}
	return end - at + (*end == '?');
}

static void scan_token(Scanner *scanner)
{
	char next = *scanner->at;

	if (next == '\\') {
		scan_escape(scanner);
	} else if (next == '[' && (scanner->sets || !scanner->class_depth)) {
		open_class(scanner);
	} else if (scanner->class_depth) {
		scanner->class_depth -= next == ']';
		scanner->at++;
	} else if (next == '(') {
		open_group(scanner);
	} else if (next == '^' || next == '$') {
		remove_token(scanner, 1);
	} else if (quantifier_length(scanner->at)) {
		remove_token(scanner, quantifier_length(scanner->at));
	} else {
		scanner->seen_plain_brace |= next == '{';
		scanner->at++;
	}
}

GPtrArray *regex_mutants(const char *pattern, const char *flags)
{
	Scanner scanner = {
		.pattern = pattern,
		.at = pattern,
		.unicode = flags && strpbrk(flags, "uv"),
		.sets = flags && strchr(flags, 'v'),
		.mutants = g_ptr_array_new_with_free_func(g_free),
	};

	while (*scanner.at)
		scan_token(&scanner);
	return scanner.mutants;
}
