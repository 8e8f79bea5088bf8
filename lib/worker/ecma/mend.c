#include "worker/mend.h"

#include "base/text.h"
#include "record/record.h"
#include "worker/ecma/outline.h"
#include "worker/ecma/statement.h"

#define FRAMEWORK_NAMES                                                                            \
	"describe", "it", "test", "expect", "beforeEach", "afterEach", "beforeAll", "afterAll"

typedef struct {
	const cJSON *record;
	const Project *project;
	const Source *module; /* the target's */
	Source *source;       /* the code's */
	const GArray *cut_lines;
	Style style;
} Mender;

bool code_has_cases(const char *code)
{
	return g_regex_match_simple("(?<![\\w.$])(it|test)(\\.\\w+)*\\s*[(`<]", code, 0, 0);
}

static bool lists(const GPtrArray *names, const char *name)
{
	return name &&
	       g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, nullptr);
}

static bool holds_line(const Item *item, int line)
{
	return node_line(item->node) <= (uint32_t)line &&
	       (uint32_t)line <= node_end_line(item->node);
}

static bool child_holds_line(const Item *item, int line)
{
	for (guint i = 0; item->children && i < item->children->len; i++)
		if (holds_line(item->children->pdata[i], line))
			return true;
	return false;
}

static bool is_cut(const Mender *mender, const Item *item)
{
	const GArray *lines = mender->cut_lines;

	if (item->kind != ITEM_IMPORT &&
	    lists(item->declares, json_str(mender->record, "task.import.name")))
		return true;
	for (guint i = 0; lines && i < lines->len; i++) {
		int line = g_array_index(lines, int, i);

		if (holds_line(item, line) && !child_holds_line(item, line))
			return true;
	}
	return false;
}

/* Returns whether a case is left. A suite with none goes too. */
static bool make_cuts(const Mender *mender, GPtrArray *items)
{
	bool has_case = false;

	for (guint i = items->len; i-- > 0;) {
		Item *item = items->pdata[i];

		if (is_cut(mender, item) || (item->children && !make_cuts(mender, item->children)))
			g_ptr_array_remove_index(items, i);
		else
			has_case |= item->kind >= ITEM_TEST;
	}
	return has_case;
}

/* Remove the items of a kind from a list, and return them. */
static GPtrArray *take_kind(GPtrArray *items, ItemKind kind)
{
	GPtrArray *taken = g_ptr_array_new();

	for (guint i = 0; i < items->len;)
		if (((Item *)items->pdata[i])->kind == kind)
			g_ptr_array_add(taken, g_ptr_array_remove_index(items, i));
		else
			i++;
	return taken;
}

static bool module_exports(const Mender *mender, const char *name)
{
	g_autofree char *escaped = g_regex_escape_string(name, -1);
	g_autofree char *pattern =
		g_strdup_printf("^export (abstract |async "
				")?(class|const|enum|function|interface|type) %s(?![\\w$])",
				escaped);

	return g_regex_match_simple(pattern, mender->module->text, G_REGEX_MULTILINE | G_REGEX_RAW,
				    0);
}

static bool is_type_of_module(const Mender *mender, const char *name)
{
	g_autofree char *interface = g_strconcat("export interface ", name, " ", nullptr);
	g_autofree char *alias = g_strconcat("export type ", name, " ", nullptr);

	return !source_function((Source *)mender->module, name) &&
	       (strstr(mender->module->text, interface) || strstr(mender->module->text, alias));
}

/* Import a name of the framework or of the target's module from where it really is. */
static bool import_known(const Mender *mender, Preamble *preamble, const char *name)
{
	const char *from = json_str(mender->record, "task.import.from");
	const char *framework = mender->style.framework;
	const char *tools = text_is(framework, "vitest")      ? "vi"
			    : text_is(framework, "node:test") ? "assert"
							      : "jest";

	if (text_is(name, json_str(mender->record, "task.import.name")))
		preamble_add_target(preamble, mender->record);
	else if (text_in(name, STRINGS(FRAMEWORK_NAMES, tools)))
		preamble_add_framework(preamble, name);
	else if (!module_exports(mender, name))
		return false;
	else
		(is_type_of_module(mender, name) ? preamble_add_type : preamble_add)(preamble, from,
										     name, name);
	return true;
}

static bool resolves(const Mender *mender, const char *from, const char *specifier)
{
	g_autofree char *file = project_resolve(mender->project, from, specifier);

	return file != nullptr;
}

/* A model often copies a path from the target's own file, which may stand in another folder. */
static char *right_specifier(const Mender *mender, const char *specifier)
{
	const char *target = json_str(mender->record, "task.import.from");

	if (specifier[0] != '.' || resolves(mender, mender->source->path, specifier))
		return g_strdup(specifier);
	if (target[0] != '.' || !resolves(mender, mender->module->path, specifier))
		return nullptr;
	g_autofree char *folder = g_path_get_dirname(target);

	return g_strconcat(folder, "/", specifier + (g_str_has_prefix(specifier, "./") ? 2 : 0),
			   nullptr);
}

static void import_as_written(const Mender *mender, Preamble *preamble, const GPtrArray *imports,
			      const char *local)
{
	array_each (Item, item, imports) {
		g_autoptr(GPtrArray) names = statement_imports(mender->source, item->node);

		array_each (ImportedName, name, names) {
			g_autofree char *specifier =
				text_is(name->local, local)
					? right_specifier(mender, name->specifier)
					: nullptr;

			if (specifier)
				(name->is_type ? preamble_add_type : preamble_add)(
					preamble, specifier, name->imported, local);
		}
	}
}

static char *imports_for(const Mender *mender, const char *body, const GPtrArray *items,
			 const GPtrArray *imports)
{
	g_autoptr(Source) source = source_parse(mender->source->path, body);
	g_autoptr(GPtrArray) used = statement_mentions(source, ts_tree_root_node(source->tree));
	g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Preamble) preamble = preamble_new(&mender->style);

	array_each (Item, item, items)
		array_each (char, name, item->declares)
			g_hash_table_add(settled, name);
	array_each (char, name, used)
		if (g_hash_table_add(settled, name) && !import_known(mender, preamble, name))
			import_as_written(mender, preamble, imports, name);
	return preamble_print(preamble);
}

/* The two frameworks' tools differ in little but their name. */
static char *with_own_tools(const Style *style, const char *code)
{
	g_autoptr(GRegex) tools = g_regex_new("(?<![\\w.$])(jest|vi)(?=\\.(fn|spyOn|mock|\\w+"
					      "Timers|advance\\w+|\\w+AllMocks|setSystemTime)\\()",
					      0, 0, nullptr);

	return g_regex_replace_literal(tools, code, -1, 0,
				       text_is(style->framework, "vitest") ? "vi" : "jest", 0,
				       nullptr);
}

char *mend_code(const cJSON *record, const Subject *subject, const char *code,
		const GArray *cut_lines)
{
	Style style = style_of_record(record);
	g_autofree char *text = with_own_tools(&style, code);
	g_autoptr(Source) source = source_parse(json_str(record, "task.test_path"), text);
	Mender mender = { record, subject->project, subject->sources->pdata[0],
			  source, cut_lines,        style };
	g_autoptr(GPtrArray) store = outline_store_new();
	g_autoptr(GString) body = g_string_new(nullptr);
	GString *out = g_string_new(nullptr);

	/* A require() is an import to be written anew, whatever the project's own style. */
	style.commonjs = true;
	g_autoptr(GPtrArray) items = outline_read(store, source, &style);

	make_cuts(&mender, items);
	g_autoptr(GPtrArray) header = take_kind(items, ITEM_HEADER);
	g_autoptr(GPtrArray) imports = take_kind(items, ITEM_IMPORT);

	outline_print(body, items, style.indent);
	g_autofree char *preamble = imports_for(&mender, body->str, items, imports);

	array_each (Item, item, header)
		g_string_append_printf(out, "%s\n", item->text->str);
	g_string_append_printf(out, "%s%s%s", preamble, *preamble ? "\n" : "", body->str);
	return g_string_free(out, FALSE);
}

typedef struct {
	const Source *source;
	const char *name;
	uint32_t line;
	TSNode call;
} CallSearch;

static bool note_call(TSNode node, void *data)
{
	CallSearch *search = data;
	TSNode callee = node_field(node, "function");
	TSNode name =
		node_is(callee, "member_expression") ? node_field(callee, "property") : callee;

	if (node_line(node) > search->line)
		return false;
	if (node_text_is(search->source, name, search->name))
		search->call = node;
	return true;
}

char *code_last_call(const cJSON *record, const Function *target, int line)
{
	g_autoptr(Source) source = source_parse(record_test_path(record), record_test_text(record));
	CallSearch search = { .source = source,
			      .name = target->owner ? target->member
						    : json_str(record, "task.import.name"),
			      .line = (uint32_t)line };

	node_walk(ts_tree_root_node(source->tree), note_call, nullptr, &search);
	return node_text(source, search.call);
}
