#include "worker/preamble.h"

#include "base/text.h"

#define ASSERT_MODULE "node:assert/strict"

typedef struct {
	char *specifier, *imported, *local;
	bool is_type;
	int rank; /* of its specifier among the lines */
} Entry;

struct Preamble {
	Style style;
	GPtrArray *entries; /* Entry */
};

static const char *one_of(const char *text, const char *const *choices)
{
	return text_in(text, choices) ? text : choices[0];
}

Style style_of_record(const cJSON *record)
{
	const cJSON *style = json_get(record, "task.style");
	const char *indent = json_str(style, "indent");
	bool is_blank = indent && *indent && !indent[strspn(indent, " \t")];

	return (Style){
		.framework = one_of(json_str(style, "framework"),
				    STRINGS("vitest", "@jest/globals", "node:test")),
		.globals = json_true(style, "globals"),
		.imports_jest = json_true(style, "imports_jest"),
		.commonjs = text_is(json_str(style, "module"), "commonjs"),
		.typescript = json_true(style, "typescript"),
		.test_case = one_of(json_str(style, "case"), STRINGS("it", "test")),
		.quote = text_is(json_str(style, "quote"), "'") ? '\'' : '"',
		.semicolon = cJSON_IsFalse(json_get(style, "semicolons")) ? "" : ";",
		.indent = is_blank ? indent : "  ",
	};
}

static size_t count_char(const char *text, char wanted)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == wanted;
	return count;
}

static void append_escaped(GString *out, gunichar character, char quote)
{
	static const char special[] = "\\\n\r\t", letters[] = "\\nrt";
	const char *found = character < 0x80 ? strchr(special, (int)character) : nullptr;
	bool is_visible =
		character == ' ' || (g_unichar_isprint(character) && !g_unichar_isspace(character));

	if (found)
		g_string_append_printf(out, "\\%c", letters[found - special]);
	else if (character == (gunichar)quote)
		g_string_append_printf(out, "\\%c", quote);
	else if (is_visible)
		g_string_append_unichar(out, character);
	else if (character > 0xffff)
		g_string_append_printf(out, "\\u{%x}", character);
	else
		g_string_append_printf(out, "\\u%04x", character);
}

char *style_quote(const Style *style, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	char quote = style->quote;
	char other = quote == '"' ? '\'' : '"';
	GString *out = g_string_new(nullptr);

	if (count_char(valid, quote) > count_char(valid, other))
		quote = other;
	g_string_append_c(out, quote);
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		append_escaped(out, g_utf8_get_char(at), quote);
	g_string_append_c(out, quote);
	return g_string_free(out, false);
}

static void entry_free(void *data)
{
	Entry *entry = data;

	g_free(entry->specifier);
	g_free(entry->imported);
	g_free(entry->local);
	g_free(entry);
}

Preamble *preamble_new(const Style *style)
{
	Preamble *preamble = g_new(Preamble, 1);

	*preamble = (Preamble){ *style, g_ptr_array_new_with_free_func(entry_free) };
	return preamble;
}

void preamble_free(Preamble *preamble)
{
	if (!preamble)
		return;
	g_ptr_array_unref(preamble->entries);
	g_free(preamble);
}

static int compare_entries(const Entry *a, const Entry *b)
{
	int order = a->rank - b->rank;

	if (!order)
		order = strcmp(a->specifier, b->specifier);
	if (!order)
		order = g_ascii_strcasecmp(a->local, b->local);
	if (!order)
		order = strcmp(a->local, b->local);
	return order ? order : strcmp(a->imported, b->imported);
}

static int rank_of(const Style *style, const char *specifier)
{
	if (text_is(specifier, ASSERT_MODULE) || text_is(specifier, style->framework))
		return 0;
	return specifier[0] == '.' ? 2 : 1;
}

static void insert(Preamble *preamble, const char *specifier, const char *imported,
		   const char *local, bool is_type)
{
	GPtrArray *entries = preamble->entries;
	Entry *entry = g_new(Entry, 1);
	guint at = 0;

	*entry = (Entry){ g_strdup(specifier), g_strdup(imported), g_strdup(local), is_type,
			  rank_of(&preamble->style, specifier) };
	while (at < entries->len && compare_entries(entries->pdata[at], entry) < 0)
		at++;
	if (at < entries->len && compare_entries(entries->pdata[at], entry) == 0) {
		((Entry *)entries->pdata[at])->is_type &= is_type;
		entry_free(entry);
	} else {
		g_ptr_array_insert(entries, (int)at, entry);
	}
}

void preamble_add(Preamble *preamble, const char *specifier, const char *imported,
		  const char *local)
{
	insert(preamble, specifier, imported, local, false);
}

void preamble_add_type(Preamble *preamble, const char *specifier, const char *imported,
		       const char *local)
{
	if (preamble->style.typescript)
		insert(preamble, specifier, imported, local, true);
}

void preamble_add_framework(Preamble *preamble, const char *name)
{
	if (text_is(name, "assert"))
		preamble_add(preamble, ASSERT_MODULE, preamble->style.commonjs ? "*" : "default",
			     name);
	else if (!preamble->style.globals ||
		 (preamble->style.imports_jest && text_is(name, "jest")))
		preamble_add(preamble, preamble->style.framework, name, name);
}

static bool is_identifier(const char *name)
{
	return g_regex_match_simple("^[\\pL\\p{Nl}_$][\\pL\\pN\\pM_$]*\\z", name, 0, 0);
}

bool preamble_add_target(Preamble *preamble, const cJSON *record)
{
	const char *from = json_str(record, "task.import.from");
	const char *name = json_str(record, "task.import.name");
	const char *form = json_str(record, "task.import.form");
	const char *whole = preamble->style.commonjs ? "*" : "default"; /* module.exports */

	if (!from || !name || !is_identifier(name))
		return false;
	if (text_is(form, "module"))
		preamble_add(preamble, from, whole, name);
	else
		preamble_add(preamble, from, text_is(form, "default") ? "default" : name, name);
	return true;
}

/* One statement that binds `names`, which is a name or a list in braces. */
static void print_line(GString *out, const Style *style, const Entry *entry, const char *names)
{
	g_autofree char *from = style_quote(style, entry->specifier);

	if (style->commonjs && !style->typescript)
		g_string_append_printf(out, "const %s = require(%s)", names, from);
	else if (style->commonjs && !entry->is_type && text_is(entry->imported, "*"))
		g_string_append_printf(out, "import %s = require(%s)", names, from);
	else
		g_string_append_printf(out, "import %s%s%s from %s", entry->is_type ? "type " : "",
				       text_is(entry->imported, "*") ? "* as " : "", names, from);
	g_string_append_printf(out, "%s\n", style->semicolon);
}

/* As Prettier has it: several names that overflow the line stand on one each. */
static void print_within_width(GString *out, const Style *style, const Entry *entry, GString *names)
{
	size_t start = out->len;
	const char *brace = strchr(names->str, '{');

	print_line(out, style, entry, names->str);
	if (out->len - start <= LINE_WIDTH + 1 || !brace || !strchr(brace, ','))
		return;
	g_autofree char *inside = g_strndup(brace + 2, strlen(brace) - strlen("{  }"));
	g_auto(GStrv) items = g_strsplit(inside, ", ", -1);

	g_string_truncate(names, (size_t)(brace + 1 - names->str));
	for (char **item = items; *item; item++)
		g_string_append_printf(names, "\n%s%s,", style->indent, *item);
	print_line(g_string_truncate(out, start), style, entry, g_string_append(names, "\n}")->str);
}

static void append_named(GString *list, const Style *style, const Entry *entry)
{
	g_string_append(list, list->len ? ", " : "{ ");
	if (!text_is(entry->imported, entry->local)) {
		g_autofree char *quoted = style_quote(style, entry->imported);

		g_string_append(list, is_identifier(entry->imported) ? entry->imported : quoted);
		g_string_append(list, style->commonjs && !style->typescript ? ": " : " as ");
	}
	g_string_append(list, entry->local);
}

/* The value imports, or the type imports, among `count` entries of one specifier. */
static void print_specifier(GString *out, const Style *style, Entry *const *entries, guint count,
			    bool types)
{
	bool by_require = style->commonjs && !style->typescript;
	g_autoptr(GString) list = g_string_new(nullptr);
	const Entry *named = nullptr, *leading = nullptr;

	for (guint i = 0; i < count; i++) {
		const Entry *entry = entries[i];
		bool is_default = text_is(entry->imported, "default") && !by_require;

		if (entry->is_type != types)
			continue;
		if (is_default && !types && !leading)
			leading = entry;
		else if (is_default || text_is(entry->imported, "*"))
			print_line(out, style, entry, entry->local);
		else
			append_named(list, style, named = entry);
	}
	if (named)
		g_string_append(list, " }");
	if (leading)
		g_string_prepend(g_string_prepend(list, named ? ", " : ""), leading->local);
	if (named || leading)
		print_within_width(out, style, named ? named : leading, list);
}

char *preamble_print(const Preamble *preamble)
{
	Entry *const *entries = (Entry *const *)preamble->entries->pdata;
	GString *out = g_string_new(nullptr);

	for (guint first = 0, end = 0; first < preamble->entries->len; first = end) {
		while (end < preamble->entries->len &&
		       text_is(entries[end]->specifier, entries[first]->specifier))
			end++;
		print_specifier(out, &preamble->style, entries + first, end - first, false);
		print_specifier(out, &preamble->style, entries + first, end - first, true);
	}
	return g_string_free(out, false);
}
