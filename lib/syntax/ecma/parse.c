/* Choosing a grammar, and hiding from it what it does not know. */
#include "base/text.h"
#include "syntax/language.h"

const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

static bool ends_in(const char *path, const char *const *endings)
{
	return text_in(strrchr(path, '.'), endings);
}

/* Only these allow the cast `<T>x`, and only the others allow JSX. */
static bool is_typescript_without_jsx(const char *path)
{
	return ends_in(path, STRINGS(".ts", ".mts", ".cts"));
}

bool source_is_supported(const char *path)
{
	if (is_typescript_without_jsx(path))
		return !g_str_has_suffix(path, ".d.ts") && !g_str_has_suffix(path, ".d.mts") &&
		       !g_str_has_suffix(path, ".d.cts");
	return ends_in(path, STRINGS(".tsx", ".js", ".jsx", ".mjs", ".cjs"));
}

static bool is_word_byte(char byte)
{
	return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static bool word_at(const char *at, const char *word)
{
	size_t length = strlen(word);

	return strncmp(at, word, length) == 0 && !is_word_byte(at[length]);
}

/* True if a name follows on the same line: not a keyword that may follow a variable. */
static bool name_follows(const char *at)
{
	static const char *const keywords[] = { "as", "extends",    "from",      "implements",
						"in", "instanceof", "satisfies", "of" };

	at += strspn(at, " \t");
	for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
		if (word_at(at, keywords[i]))
			return false;
	return is_word_byte(*at);
}

/*
 * Blank the `in` and `out` of `<in out T>`. Outside a list of type parameters, valid code never has
 * either between `<` or `,` and a name. Strings are not told from code: the tree only gives
 * offsets, so blanking a word inside one does no harm.
 */
static void blank_variance_marks(char *text)
{
	bool parameter_may_start = false;

	for (char *at = text; *at; at++) {
		if (*at == '<' || *at == ',') {
			parameter_may_start = true;
		} else if (!parameter_may_start || g_ascii_isspace(*at)) {
			continue;
		} else if (at[0] == '/' && at[1] == '/') {
			at += strcspn(at, "\n") - 1;
		} else if (at[0] == '/' && at[1] == '*') {
			char *end = strstr(at + 2, "*/");

			if (!end)
				return;
			at = end + 1;
		} else if (word_at(at, "in") && name_follows(at + 2)) {
			memset(at, ' ', 2);
		} else if (word_at(at, "out") && name_follows(at + 3)) {
			memset(at, ' ', 3);
		} else {
			parameter_may_start = false;
		}
	}
}

TSTree *language_parse(const char *path, const char *text, size_t length)
{
	g_autofree char *readable = g_strndup(text, length);
	TSParser *parser = ts_parser_new();

	blank_variance_marks(readable);
	ts_parser_set_language(parser, is_typescript_without_jsx(path) ? tree_sitter_typescript()
								       : tree_sitter_tsx());
	TSTree *tree = ts_parser_parse_string(parser, NULL, readable, length);

	ts_parser_delete(parser);
	return tree;
}
