#include "worker/merge.h"

#include "base/text.h"
#include "record/record.h"
#include "syntax/splice.h"
#include "worker/cases.h"
#include "worker/ecma/join.h"
#include "worker/ecma/statement.h"

typedef struct {
	Style style;
	GPtrArray *store;      /* Item */
	GPtrArray *header;     /* Item */
	GArray *shares;        /* Share */
	GStringChunk *strings; /* holds what the tables point to */
	Preamble *preamble;
	GHashTable *bound;      /* an imported local name -> what it is bound to */
	GHashTable *specifiers; /* a specifier without its ending -> its first spelling */
	Item *cleanup;          /* the one hook of all recorded parts */
} Merge;

typedef struct {
	const Source *source;
	GHashTable *new_names;
	Splice *splice;
} Renamer;

static char *replace_all(const char *pattern, const char *text, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, nullptr);

	return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, nullptr);
}

/* The language reads every line ending as "\n", even in a template literal. */
static Source *parse_part(const char *path, const char *text)
{
	g_autofree char *unmarked = replace_all("\\A\\x{feff}", text, "");
	g_autofree char *plain = replace_all("\r\n?", unmarked, "\n");

	return source_parse(path, plain);
}

static char *keep(Merge *merge, const char *text)
{
	return g_string_chunk_insert_const(merge->strings, text);
}

/* "./a" and "./a.js" are one module. */
static const char *usual_spelling(Merge *merge, const char *specifier)
{
	g_autofree char *stem = specifier[0] == '.' ? replace_all("\\.[jt]sx?$", specifier, "")
						    : g_strdup(specifier);

	if (!g_hash_table_contains(merge->specifiers, stem))
		g_hash_table_insert(merge->specifiers, keep(merge, stem), keep(merge, specifier));
	return g_hash_table_lookup(merge->specifiers, stem);
}

static bool is_bound_otherwise(const Merge *merge, const char *local, const char *meaning)
{
	const char *earlier = g_hash_table_lookup(merge->bound, local);

	return earlier && !text_is(earlier, meaning);
}

/* An import cannot be scoped, so one whose name is taken gets a number. */
static void unite_import(Merge *merge, const ImportedName *name, Renamer *renamer)
{
	const char *specifier = usual_spelling(merge, name->specifier);
	g_autofree char *meaning = g_strconcat(specifier, "\n", name->imported, nullptr);
	g_autoptr(GString) local = g_string_new(name->local);

	for (int number = 2; is_bound_otherwise(merge, local->str, meaning) ||
			     (number > 2 && strstr(renamer->source->text, local->str));
	     number++)
		g_string_printf(local, "%s%d", name->local, number);
	if (!text_is(local->str, name->local))
		g_hash_table_insert(renamer->new_names, keep(merge, name->local),
				    keep(merge, local->str));
	g_hash_table_insert(merge->bound, keep(merge, local->str), keep(merge, meaning));
	(name->is_type ? preamble_add_type : preamble_add)(merge->preamble, specifier,
							   name->imported, local->str);
}

/* Inner declarations of the name are renamed with it, which changes nothing. */
static bool rename_in(TSNode node, void *data)
{
	const Renamer *renamer = data;
	g_autofree char *name = node_is_name(node) ? node_text(renamer->source, node) : nullptr;
	const char *new_name = name ? g_hash_table_lookup(renamer->new_names, name) : nullptr;

	if (new_name) {
		g_autofree char *text = g_str_has_prefix(node_kind(node), "shorthand")
						? g_strconcat(name, ": ", new_name, nullptr)
						: g_strdup(new_name);

		splice_replace(renamer->splice, ts_node_start_byte(node), ts_node_end_byte(node),
			       text);
	}
	return true;
}

static bool is_used(const GPtrArray *items, const char *name)
{
	array_each (Item, item, items)
		if (item->kind != ITEM_IMPORT &&
		    g_ptr_array_find_with_equal_func(item->mentions, name, g_str_equal, nullptr))
			return true;
	return false;
}

/* Add the part's imports to the preamble, and return it with the names that they got there. */
static Source *take_imports(Merge *merge, Source *source)
{
	g_autoptr(GPtrArray) items = outline_read(merge->store, source, &merge->style);
	g_autoptr(GHashTable) new_names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Splice) splice = splice_new(source->text, source->length);
	Renamer renamer = { source, new_names, splice };

	array_each (Item, item, items) {
		if (item->kind != ITEM_IMPORT)
			continue;
		g_autoptr(GPtrArray) names = statement_imports(source, item->node);

		/* Other files may need a name that they never spell, as JSX does. */
		array_each (ImportedName, name, names)
			if (!cases_are_recorded(source->text) || is_used(items, name->local))
				unite_import(merge, name, &renamer);
	}
	node_walk(ts_tree_root_node(source->tree), rename_in, nullptr, &renamer);
	g_autofree char *text = splice_apply(splice);

	return source_parse(source->path, text);
}

/* The first part's comments stand for all, but for those that instruct a tool. */
static void take_header(Merge *merge, Item *item)
{
	array_each (Item, earlier, merge->header)
		if (g_string_equal(earlier->text, item->text))
			return;
	if (!merge->shares->len || cases_are_recorded(item->text->str) ||
	    g_regex_match_simple("@(vitest|jest|jsx)|eslint-|^/// *<|^[^/]", item->text->str, 0, 0))
		g_ptr_array_add(merge->header, item);
}

/* A recorded hook only puts things back, a line for each, so one can serve the whole file. */
static void take_cleanup(Merge *merge, Share *share, Item *hook)
{
	g_auto(GStrv) lines = g_strsplit(hook->text->str, "\n", -1);

	if (!merge->cleanup) {
		hook->kind = ITEM_PINNED;
		g_ptr_array_add(share->items, merge->cleanup = hook);
	}
	GString *text = merge->cleanup->text;

	for (char **line = lines; *line; line++) {
		g_autofree char *addition = g_strconcat("\n", *line, nullptr);

		if (!strstr(text->str, *line))
			g_string_insert(text, strrchr(text->str, '\n') - text->str, addition);
	}
}

static bool is_recorded_cleanup(const Source *source, const Item *item)
{
	return cases_are_recorded(source->text) &&
	       g_str_has_prefix(item->text->str, "afterEach(() => {\n");
}

static void add_part(Merge *merge, Source *original, const char *id)
{
	g_autoptr(Source) source = take_imports(merge, original);
	g_autoptr(GPtrArray) items = outline_read(merge->store, source, &merge->style);
	g_autofree char *name = replace_all("^.*#|(~\\d+)?(:\\w+)?$", id ? id : source->path, "");
	Share share = { keep(merge, name), g_ptr_array_new() };

	array_each (Item, item, items)
		if (item->kind == ITEM_HEADER)
			take_header(merge, item);
		else if (is_recorded_cleanup(source, item))
			take_cleanup(merge, &share, item);
		else if (item->kind != ITEM_IMPORT)
			g_ptr_array_add(share.items, item);
	g_array_append_val(merge->shares, share);
}

static char *print_merged(Merge *merge)
{
	Joiner joiner = { .store = merge->store, .style = &merge->style };
	g_autoptr(GPtrArray) items = join_shares(&joiner, merge->shares);
	GString *out = g_string_new(nullptr);

	if (joiner.made_suite && !g_hash_table_contains(merge->bound, "describe"))
		preamble_add_framework(merge->preamble, "describe");
	g_autofree char *imports = preamble_print(merge->preamble);

	array_each (Item, item, merge->header)
		g_string_append_printf(out, "%s\n", item->text->str);
	g_string_append(out, imports);
	if (out->len)
		g_string_append_c(out, '\n');
	outline_print(out, items, merge->style.indent);
	return g_string_free(out, FALSE);
}

static bool has_import_statement(const GPtrArray *sources)
{
	array_each (Source, source, sources) {
		const GPtrArray *imports = source_imports(source);

		array_each (Import, import, imports)
			if (node_is(import->node, "import_statement"))
				return true;
	}
	return false;
}

static void share_clear(void *data)
{
	g_ptr_array_unref(((Share *)data)->items);
}

static char *merge_sources(const cJSON *record, const cJSON *parts, const GPtrArray *sources)
{
	Style style = style_of_record(record);

	/* Imports are written back in the syntax that they came in. */
	style.commonjs = !style.typescript && !has_import_statement(sources);
	g_autoptr(GPtrArray) store = outline_store_new();
	g_autoptr(GPtrArray) header = g_ptr_array_new();
	g_autoptr(GArray) shares = g_array_new(false, false, sizeof(Share));
	g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
	g_autoptr(Preamble) preamble = preamble_new(&style);
	g_autoptr(GHashTable) bound = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) specifiers = g_hash_table_new(g_str_hash, g_str_equal);
	Merge merge = {
		style, store, header, shares, strings, preamble, bound, specifiers, nullptr
	};

	g_array_set_clear_func(shares, share_clear);
	json_each (part, parts)
		add_part(&merge, sources->pdata[shares->len], json_str(part, "id"));
	return print_merged(&merge);
}

static char *merged_text(const cJSON *record, const cJSON *parts, GError **error)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
	const char *path = json_str(record, "task.test_path");

	if (!path || !cJSON_IsArray(parts) || !json_first(parts)) {
		fail(error, REASON_BAD_TASK,
		     "a merge needs test_path and parts; make it with sc-plan");
		return nullptr;
	}
	json_each (part, parts) {
		const char *text = json_str(part, "text");
		Source *source = text ? parse_part(path, text) : nullptr;

		if (source)
			g_ptr_array_add(sources, source);
		if (!source || source_first_error(source)) {
			fail(error, source ? REASON_SYNTAX_ERROR : REASON_BAD_TASK,
			     "part %u of the merge %s; merge only tests that survived",
			     sources->len + !source, source ? "does not parse" : "has no text");
			return nullptr;
		}
	}
	return merge_sources(record, parts, sources);
}

static void merge_into(cJSON *record, const cJSON *parts)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *text = merged_text(record, parts, &error);

	if (text)
		record_set_test(record, text, "merge");
	else
		record_stop_error(record, error);
}

char *merge_two(const cJSON *record, const char *first, const char *second)
{
	g_autoptr(cJSON) parts = cJSON_CreateArray();

	for (const char *const *text = STRINGS(first, second); *text; text++) {
		cJSON *part = json_append_object(parts);

		json_set_str(part, "id", json_str(record, "id"));
		json_set_str(part, "text", *text);
	}
	return merged_text(record, parts, nullptr);
}

void merge_parts(cJSON *record)
{
	merge_into(record, json_get(record, "task.parts"));
}

void merge_revise(cJSON *record, const char *text)
{
	g_autoptr(cJSON) parts = cJSON_CreateArray();

	json_set_str(json_append_object(parts), "text", text);
	merge_into(record, parts);
}
