#include "worker/answer.h"

#include "base/text.h"

#define TEST_CALL "(describe|suite|it|test)(\\.\\w+)*\\s*[(`<]"
#define DECLARES_TEST "(^|[;{])\\s*(await\\s+|void\\s+)?" TEST_CALL
#define IMPORTS "^import\\b.*[\"'{]|\\brequire\\("
#define FIRST_CODE_LINE                                                                            \
	"^(import\\b.*[\"'{]|(const|let|var|type)\\s.*[=;{]|(async |export )?function\\b.*\\(|"    \
	"(class|interface|enum)\\s.*\\{|(vi|jest)\\.\\w+\\(|[\"']use strict|/[/*]|" TEST_CALL ")"
#define LAST_CODE_LINE "^\\s*[})\\]]|^\\s*" TEST_CALL ".*\\);?\\s*$"

static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0);
}

/* Some servers leave a model's thinking in the answer, without the tag that opened it. */
static const char *after_thinking(const char *answer)
{
	const char *end = strstr(answer, "</think>");

	if (end && (matches("\\A\\s*<think>", answer) || end == answer || end[-1] == '\n'))
		return end + strlen("</think>");
	return matches("\\A\\s*<think>", answer) ? "" : answer;
}

static char *join_lines(char **lines, guint first, guint end, size_t margin)
{
	GString *code = g_string_new(nullptr);

	for (guint i = first; i < end; i++)
		g_string_append_printf(code, "%s\n", lines[i] + MIN(margin, strspn(lines[i], " ")));
	return g_string_free(code, FALSE);
}

/* The number of marks, if the line starts with a fence. */
static size_t fence_length(const char *line)
{
	const char *start = line + strspn(line, " ");
	size_t length = MAX(strspn(start, "`"), strspn(start, "~"));

	return length >= 3 ? length : 0;
}

static bool closes(const char *line, const char *opening)
{
	return fence_length(line) >= fence_length(opening) &&
	       line[strspn(line, " ")] == opening[strspn(opening, " ")] &&
	       !line[strspn(line, " \t`~")];
}

/* The longest fenced block that declares a test, after the imports if those came on their own. */
static char *fenced_code(char **lines)
{
	g_autofree char *best = nullptr;
	g_autofree char *imports = nullptr;

	for (guint at = 0; lines[at]; at += lines[at] != nullptr) {
		if (!fence_length(lines[at]))
			continue;
		guint opening = at++;

		while (lines[at] && !closes(lines[at], lines[opening]))
			at++;
		g_autofree char *block =
			join_lines(lines, opening + 1, at, strspn(lines[opening], " "));
		bool has_test = matches(DECLARES_TEST, block);

		if (has_test && (!best || strlen(block) >= strlen(best))) {
			g_free(best);
			best = g_steal_pointer(&block);
		} else if (!has_test && !best && matches(IMPORTS, block)) {
			g_free(imports);
			imports = g_steal_pointer(&block);
		}
	}
	if (best && imports && !matches(IMPORTS, best))
		return g_strconcat(imports, "\n", best, nullptr);
	return g_steal_pointer(&best);
}

static char *bare_code(char **lines)
{
	guint first = 0, end = g_strv_length(lines);

	while (first < end && !matches(FIRST_CODE_LINE, lines[first]))
		first++;
	while (end > first && !matches(LAST_CODE_LINE, lines[end - 1]))
		end--;
	g_autofree char *code = join_lines(lines, first, end, 0);

	return matches(DECLARES_TEST, code) ? g_steal_pointer(&code) : nullptr;
}

char *answer_code(const char *answer)
{
	g_auto(GStrv) lines = g_regex_split_simple("\r?\n", after_thinking(answer), 0, 0);
	g_autofree char *code = fenced_code(lines);

	if (!code)
		code = bare_code(lines);
	return code ? g_strconcat(g_strstrip(code), "\n", nullptr) : nullptr;
}

char *answer_calls(const char *answer)
{
	const char *said = after_thinking(answer);
	g_auto(GStrv) lines = g_regex_split_simple("\r?\n", said, 0, 0);
	g_autoptr(GString) code = g_string_new(nullptr);
	bool in_code = !matches("^ *(```|~~~)", said);

	if (matches("\\b(expect|assert(\\.\\w+)?)\\(", said))
		return nullptr;
	for (char **line = lines; *line; line++)
		if (fence_length(*line))
			in_code = !in_code;
		else if (in_code)
			g_string_append_printf(code, "%s\n", *line);
	return code->len ? g_strdup(code->str) : nullptr;
}
