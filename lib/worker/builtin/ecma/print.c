/* Drafts as a test file. */
#include "base/text.h"
#include "worker/builtin/ecma/dialect.h"
#include "worker/builtin/ecma/layout.h"
#include "worker/builtin/ecma/table.h"
#include "worker/builtin/recorded.h"

#include <math.h>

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
			layout_append(printer->out, printer->style, printer->depth, statement,
				      *statement ? ";" : "");
	}
}

/* A blank line, unless a block has just been opened. */
static void separate(Printer *printer)
{
	if (printer->out->len && !g_str_has_suffix(printer->out->str, "{\n"))
		g_string_append_c(printer->out, '\n');
}

static void print_case(Printer *printer, const Draft *draft, const char *title)
{
	Arena *arena = draft->target->arena;

	separate(printer);
	open_block(printer,
		   arena_printf(arena, "%s(%s, %s() => {", printer->style->test_case,
				string_text(arena, title), draft->is_async ? "async " : ""));
	print_statements(printer, draft->statements);
	close_block(printer, "});");
}

static void print_table(Printer *printer, const Table *table, Arena *arena)
{
	const char *title = string_text(arena, table->title);
	const char *whole = arena_printf(arena, "])(%s, (%s) => { %s; })", title, table->parameters,
					 table->statement);

	separate(printer);
	open_block(printer, arena_printf(arena, "%s.each([", printer->style->test_case));
	array_each (char, row, table->rows)
		layout_append(printer->out, printer->style, printer->depth, row, ",");
	printer->depth--;
	layout_append(printer->out, printer->style, printer->depth, whole, ";");
}

static void print_cases(Printer *printer, const GPtrArray *drafts)
{
	const GPtrArray *titles = draft_titles(drafts);
	g_autoptr(GPtrArray) left = g_ptr_array_copy((GPtrArray *)drafts, nullptr, nullptr);

	for (guint i = 0; i < drafts->len; i++) {
		Draft *draft = drafts->pdata[i];

		if (!g_ptr_array_find(left, draft, nullptr))
			continue;
		const Table *table = table_with(draft, left);

		if (!table) {
			print_case(printer, draft, titles->pdata[i]);
			g_ptr_array_remove(left, draft);
			continue;
		}
		print_table(printer, table, draft->target->arena);
		array_each (Draft, row, table->drafts)
			g_ptr_array_remove(left, row);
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
	const char *type_specifier = g_hash_table_lookup(importer->module->type_specifiers, name);
	const Dialect *dialect = dialect_of(style);

	if (imported && text_is(imported->export_name, "module.exports"))
		preamble_add(importer->preamble, imported->specifier,
			     style->commonjs ? "*" : "default", name);
	else if (imported)
		preamble_add(importer->preamble, imported->specifier, imported->export_name, name);
	else if (type_specifier)
		preamble_add_type(importer->preamble, type_specifier, name, name);
	else if (text_in(name, STRINGS("describe", "afterEach", style->test_case, dialect->expect,
				       dialect->tools)))
		preamble_add_framework(importer->preamble, name);
	return nullptr;
}

/* The imports that the code needs. The caller frees them. */
static char *imports_for(const Module *module, const char *code)
{
	g_autoptr(Arena) arena = arena_new();
	g_autoptr(Preamble) preamble = preamble_new(&module->style);

	code_rename(arena, code, note_name, &(Importer){ module, preamble });
	return preamble_print(preamble);
}

/* The number that is all of a case's input, or else infinity. */
static double only_number(const Tryout *tryout)
{
	g_autoptr(GPtrArray) values = script_values(tryout->script);
	const Value *only = nullptr;
	int leaves = 0;

	array_each (Value, value, values)
		if (!value->count && value->kind != VALUE_CALL) {
			only = value;
			leaves++;
		}
	return leaves == 1 && only->kind == VALUE_NUMBER ? only->number : INFINITY;
}

/* The ordinary before the exceptional, numbers in order, and the plain before the involved. */
static int compare_drafts(const void *left, const void *right)
{
	const Tryout *a = (*(Draft **)left)->chosen->tryout;
	const Tryout *b = (*(Draft **)right)->chosen->tryout;
	int order = tryout_threw(a) - tryout_threw(b);

	if (!order)
		order = (only_number(a) > only_number(b)) - (only_number(a) < only_number(b));
	return order ? order : a->cost - b->cost;
}

static void open_suite(Printer *printer, Arena *arena, const char *title)
{
	if (!title)
		return;
	separate(printer);
	open_block(printer, arena_printf(arena, "describe(%s, () => {", string_text(arena, title)));
}

static Heading heading_of(const Draft *draft)
{
	return entry_heading(draft->target, draft->chosen->tryout->script->entry);
}

/* Print the first of the drafts, with all that share its heading, and take them off the list. */
static void print_suite(Printer *printer, GPtrArray *drafts)
{
	g_autoptr(GPtrArray) own = g_ptr_array_new();
	Arena *arena = ((Draft *)drafts->pdata[0])->target->arena;
	Heading heading = heading_of(drafts->pdata[0]);

	for (guint i = 0; i < drafts->len;) {
		Heading other = heading_of(drafts->pdata[i]);

		if (text_is(other.name, heading.name) && !g_strcmp0(other.owner, heading.owner))
			g_ptr_array_add(own, g_ptr_array_steal_index(drafts, i));
		else
			i++;
	}
	open_suite(printer, arena, heading.owner);
	open_suite(printer, arena, heading.name);
	print_cases(printer, own);
	while (printer->depth)
		close_block(printer, "});");
}

char *drafts_print(GPtrArray *drafts)
{
	const Target *target = ((Draft *)drafts->pdata[0])->target;
	g_autoptr(GString) code = g_string_new(nullptr);
	Printer printer = { target->module, &target->module->style, code, 0 };

	g_ptr_array_sort(drafts, compare_drafts);
	print_cleanup(&printer, drafts);
	g_autoptr(GPtrArray) left = g_ptr_array_new();

	g_ptr_array_extend(left, drafts, nullptr, nullptr);
	while (left->len)
		print_suite(&printer, left);
	g_autofree char *imports = imports_for(target->module, code->str);

	return g_strconcat(RECORDED_MARK "\n", imports, "\n", code->str, nullptr);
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
	g_autoptr(GString) code = g_string_new(nullptr);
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
	return g_strconcat(imports, code->str, nullptr);
}
