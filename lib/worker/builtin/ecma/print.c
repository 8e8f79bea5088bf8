/* Drafts as a test file. */
#include "base/text.h"
#include "worker/builtin/ecma/assertion.h"
#include "worker/builtin/ecma/layout.h"

enum {
	MIN_TABLE_ROWS = 3,
	MAX_TABLE_COLUMNS = 3,
};

typedef struct {
	const Module *module;
	const Style *style;
	GString *out;
	int depth;
} Printer;

static void open_block(Printer *printer, const char *head)
{
	layout_line(printer->out, printer->style, printer->depth++, head);
}

static void close_block(Printer *printer, const char *tail)
{
	layout_line(printer->out, printer->style, --printer->depth, tail);
}

static void print_statements(Printer *printer, const GPtrArray *statements)
{
	for (guint i = 0; i < statements->len; i++) {
		const char *statement = statements->pdata[i];

		if (*statement || i < statements->len - 1)
			layout_append(printer->out, printer->style, printer->depth, statement, *statement ? ";" : "");
	}
}

/* A blank line, unless a block has just been opened. */
static void separate(Printer *printer)
{
	if (!g_str_has_suffix(printer->out->str, "{\n"))
		g_string_append_c(printer->out, '\n');
}

static void print_case(Printer *printer, const Draft *draft, const char *title)
{
	Arena *arena = draft->target->arena;

	separate(printer);
	open_block(printer, arena_printf(arena, "%s(%s, %s() => {", printer->style->test_case,
					 string_text(arena, title), draft->is_async ? "async " : ""));
	print_statements(printer, draft->statements);
	close_block(printer, "});");
}

static const Value *call_of(const Draft *draft)
{
	return draft->chosen->tryout->script->steps[0].value;
}

/* A table loses the types of its literals, so it holds only what is declared as a plain primitive. */
static bool is_cell(const Module *module, const Value *argument)
{
	TypeKind kind = argument->type ? type_present(argument->type)->kind : TYPE_UNKNOWN;
	bool is_primitive = argument->kind == VALUE_NUMBER || argument->kind == VALUE_STRING;

	return is_primitive && !argument->cast && !name_is_reserved(argument->name) &&
	       !text_is(argument->name, "expected") && !module_imported(module, argument->name) &&
	       (kind == TYPE_NUMBER || kind == TYPE_STRING || !module->style.typescript);
}

static bool is_row(const Draft *draft)
{
	const Module *module = draft->target->module;
	const Dialect *dialect = dialect_of(&module->style);
	const Tryout *tryout = draft->chosen->tryout;
	const Claim *claim = &g_array_index(draft->claims, Claim, 0);
	const Value *call = call_of(draft);

	if (!dialect->matches || draft->statements->len != 1 || draft->is_async || tryout_threw(tryout) ||
	    !tryout->script->entry->is_direct || !claim->is_whole || comparison_for(dialect, claim->shot) != dialect->is ||
	    !call->count || call->count > MAX_TABLE_COLUMNS)
		return false;
	for (guint i = 0; i < call->count; i++)
		if (!is_cell(module, call->items[i]) || value_item(call, call->items[i]->name) != call->items[i])
			return false;
	return true;
}

static bool share_table(const Draft *a, const Draft *b)
{
	return is_row(a) && is_row(b) && call_of(a)->signature == call_of(b)->signature &&
	       call_of(a)->count == call_of(b)->count;
}

static void print_row(Printer *printer, const Draft *draft)
{
	Arena *arena = draft->target->arena;
	Value *row = value_copy(arena, call_of(draft));

	row->kind = VALUE_OBJECT;
	value_put(arena, row, "expected", value_atom(arena, json_str(g_array_index(draft->claims, Claim, 0).shot, "text")));
	layout_append(printer->out, printer->style, printer->depth, value_text(arena, row, &(Rendering){ 0 }), ",");
}

static void print_table(Printer *printer, const GPtrArray *rows)
{
	const Draft *first = rows->pdata[0];
	const Value *call = call_of(first);
	Arena *arena = first->target->arena;
	g_autoptr(GString) names = g_string_new(NULL);
	g_autoptr(GString) facts = g_string_new(NULL);

	for (guint i = 0; i < call->count; i++) {
		const char *name = call->items[i]->name;

		g_string_append_printf(names, "%s%s", i ? ", " : "", name);
		g_string_append_printf(facts, "%s%s is $%s", i ? " and " : "", name, name);
	}
	separate(printer);
	open_block(printer, arena_printf(arena, "%s.each([", printer->style->test_case));
	array_each (Draft, row, rows)
		print_row(printer, row);
	printer->depth--;
	open_block(printer, arena_printf(arena, "])(\"returns $expected when %s\", ({ %s, expected }) => {", facts->str, names->str));
	layout_append(printer->out, printer->style, printer->depth,
		      arena_printf(arena, "expect(%s%s)).toBe(expected)", call->text, names->str), ";");
	close_block(printer, "});");
}

static void print_cases(Printer *printer, const GPtrArray *drafts)
{
	const GPtrArray *titles = draft_titles(drafts);

	for (guint i = 0; i < drafts->len; i++) {
		g_autoptr(GPtrArray) rows = g_ptr_array_new();

		array_each (Draft, other, drafts)
			if (share_table(drafts->pdata[i], other))
				g_ptr_array_add(rows, other);
		if (rows->len < MIN_TABLE_ROWS)
			print_case(printer, drafts->pdata[i], titles->pdata[i]);
		else if (rows->pdata[0] == drafts->pdata[i])
			print_table(printer, rows);
	}
}

static void print_cleanup(Printer *printer, const GPtrArray *drafts)
{
	g_autoptr(GPtrArray) cleanup = g_ptr_array_new();

	array_each (Draft, draft, drafts)
		array_each (char, statement, draft->cleanup)
			list_add_text(cleanup, statement);
	if (!cleanup->len)
		return;
	open_block(printer, "afterEach(() => {");
	print_statements(printer, cleanup);
	close_block(printer, "});");
}

typedef struct {
	const Module *module;
	Preamble *preamble;
} Importer;

static const char *note_name(const char *name, void *data)
{
	const Importer *importer = data;
	const Style *style = &importer->module->style;
	const Imported *imported = module_imported(importer->module, name);
	const Dialect *dialect = dialect_of(style);

	if (imported && text_is(imported->export_name, "module.exports"))
		preamble_add(importer->preamble, imported->specifier, style->commonjs ? "*" : "default", name);
	else if (imported)
		preamble_add(importer->preamble, imported->specifier, imported->export_name, name);
	else if (text_in(name, STRINGS("describe", "afterEach", style->test_case, dialect->expect, dialect->tools)))
		preamble_add_framework(importer->preamble, name);
	return NULL;
}

/* The imports that the code needs. The caller frees them. */
static char *imports_for(const Module *module, const char *code)
{
	g_autoptr(Arena) arena = arena_new();
	g_autoptr(Preamble) preamble = preamble_new(&module->style);

	code_rename(arena, code, note_name, &(Importer){ module, preamble });
	return preamble_print(preamble);
}

/* The ordinary before the exceptional; the rows of a table by their numbers; else the plain first. */
static int compare_drafts(const void *left, const void *right)
{
	const Draft *a = *(Draft **)left, *b = *(Draft **)right;
	int order = tryout_threw(a->chosen->tryout) - tryout_threw(b->chosen->tryout);

	if (!order)
		order = is_row(b) - is_row(a);
	if (!order && is_row(a))
		order = (call_of(a)->items[0]->number > call_of(b)->items[0]->number) -
			(call_of(a)->items[0]->number < call_of(b)->items[0]->number);
	return order ? order : a->chosen->tryout->cost - b->chosen->tryout->cost;
}

char *drafts_print(GPtrArray *drafts)
{
	const Target *target = ((Draft *)drafts->pdata[0])->target;
	const char *titles[] = { target->function->owner, target_title(target) };
	g_autoptr(GString) code = g_string_new(NULL);
	Printer printer = { target->module, &target->module->style, code, 0 };

	g_ptr_array_sort(drafts, compare_drafts);
	for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
		if (titles[i])
			open_block(&printer, arena_printf(target->arena, "describe(%s, () => {", string_text(target->arena, titles[i])));
	print_cleanup(&printer, drafts);
	print_cases(&printer, drafts);
	while (printer.depth)
		close_block(&printer, "});");
	g_autofree char *imports = imports_for(target->module, code->str);

	return g_strconcat(RECORDED_MARK "\n", imports, "\n", code->str, NULL);
}

static int count_lines(const char *text)
{
	int lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

char *drafts_print_for_check(const GPtrArray *drafts, GArray *first_lines)
{
	const Module *module = ((Draft *)drafts->pdata[0])->target->module;
	g_autoptr(GString) code = g_string_new(NULL);
	Printer printer = { module, &module->style, code, 0 };
	int line = 1;

	array_each (Draft, draft, drafts) {
		size_t start = code->len;

		g_array_append_val(first_lines, line);
		print_case(&printer, draft, "");
		line += count_lines(code->str + start);
	}
	g_autofree char *imports = imports_for(module, code->str);

	for (guint i = 0; i < first_lines->len; i++)
		g_array_index(first_lines, int, i) += count_lines(imports);
	return g_strconcat(imports, code->str, NULL);
}
