#include "worker/builtin/ecma/table.h"

#include "base/text.h"
#include "worker/builtin/ecma/assertion.h"

enum {
	MIN_ROWS = 3,
	MAX_COLUMNS = 3,
};

static const Value *call_of(const Draft *draft)
{
	return draft->chosen->tryout->script->steps[0].value;
}

static const cJSON *expected_of(const Draft *draft)
{
	return g_array_index(draft->claims, Claim, 0).shot;
}

static bool is_row(const Draft *draft)
{
	const Dialect *dialect = dialect_of(&draft->target->module->style);
	const Tryout *tryout = draft->chosen->tryout;

	return dialect->has_tables && draft->statements->len == 1 && !draft->cleanup->len &&
	       !draft->is_async && !tryout_threw(tryout) && tryout->script->entry->is_direct &&
	       tryout->script->entry->kind == ENTRY_CALL &&
	       text_is(tryout_manner(tryout, 0), "plain") &&
	       g_array_index(draft->claims, Claim, 0).is_whole &&
	       comparison_for(dialect, expected_of(draft)) == dialect->is;
}

static bool admits_any(Type *type, TypeKind kind)
{
	type_read(type);
	for (guint i = 0; type->kind == TYPE_UNION && i < type->of->len; i++)
		if (admits_any(type->of->pdata[i], kind))
			return true;
	return (type->kind == kind && !type->branded) || type->kind == TYPE_UNKNOWN;
}

/* A table loses the types of its literals, so it holds only those whose place takes all their kind.
 */
static bool is_cell(const Module *module, const Value *value)
{
	const char *atom = value->kind == VALUE_ATOM ? value->text : nullptr;
	TypeKind kind = value->kind == VALUE_NUMBER               ? TYPE_NUMBER
			: value->kind == VALUE_STRING             ? TYPE_STRING
			: text_in(atom, STRINGS("true", "false")) ? TYPE_BOOLEAN
								  : TYPE_NEVER;

	if (value->cast)
		return false;
	if (kind == TYPE_NEVER)
		return text_in(atom, STRINGS("null", "undefined"));
	return !module->style.typescript || (value->type && admits_any(value->type, kind));
}

static bool are_equal(const Value *a, const Value *b)
{
	return a->kind == b->kind && a->number == b->number && !g_strcmp0(a->text, b->text) &&
	       a->count == b->count && a->cast == b->cast && a->signature == b->signature;
}

static bool have_one_shape(const Module *module, const Value *a, const Value *b)
{
	if (!text_is(a->name, b->name) || a->kind == VALUE_DATE)
		return false;
	if (!are_equal(a, b))
		return is_cell(module, a) && is_cell(module, b) &&
		       (a->type == b->type || a->kind == b->kind);
	for (guint i = 0; i < a->count; i++)
		if (!have_one_shape(module, a->items[i], b->items[i]))
			return false;
	return true;
}

/* The part of a draft's call at that place, counting parents first. */
static const Value *part_of(const Draft *draft, guint place)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new();

	value_flatten(call_of(draft), parts);
	return place < parts->len ? parts->pdata[place] : nullptr;
}

static bool may_name_column(const Module *module, const char *name)
{
	return text_is_identifier(name) && !strchr(name, '$') && !name_is_reserved(name) &&
	       !text_is(name, "expected") && !module_imported(module, name);
}

/* The places at which the rows differ; none if they cannot be the columns of a table. */
static GArray *find_columns(const GPtrArray *rows)
{
	const Draft *first = rows->pdata[0];
	GPtrArray *names = arena_list(first->target->arena);
	GArray *columns = g_array_new(false, false, sizeof(guint));
	const Value *part;

	for (guint place = 0; (part = part_of(first, place)); place++) {
		bool varies = false;

		array_each (Draft, row, rows)
			varies |= !are_equal(part, part_of(row, place));
		if (!varies)
			continue;
		if (columns->len == MAX_COLUMNS ||
		    !may_name_column(first->target->module, part->name) ||
		    list_has_text(names, part->name))
			return g_array_set_size(columns, 0);
		g_ptr_array_add(names, (void *)part->name);
		g_array_append_val(columns, place);
	}
	return columns;
}

static int compare_rows(const void *left, const void *right, void *data)
{
	const GArray *columns = data;

	for (guint i = 0; i < columns->len; i++) {
		const Value *a = part_of(*(Draft **)left, g_array_index(columns, guint, i));
		const Value *b = part_of(*(Draft **)right, g_array_index(columns, guint, i));
		int order = a->kind != b->kind ? (int)b->kind - (int)a->kind
					       : (a->number > b->number) - (a->number < b->number);

		if (order || (order = g_strcmp0(a->text, b->text)))
			return order;
	}
	return 0;
}

/* An object of the draft's values in those columns. */
static Value *cells_of(const Draft *draft, const GArray *columns)
{
	Value *cells = value_new(draft->target->arena, VALUE_OBJECT);

	for (guint i = 0; i < columns->len; i++)
		value_append(draft->target->arena, cells,
			     part_of(draft, g_array_index(columns, guint, i)));
	return cells;
}

static const char *name_of_cell(const Value *value, const void *data)
{
	return value_item(data, value->name) == value ? value->name : nullptr;
}

static void write_body(Table *table, const Draft *first, const Value *cells)
{
	Arena *arena = first->target->arena;
	Rendering rendering = { first->chosen->tryout->script->utc,
				first->target->module->style.typescript, name_of_cell, cells,
				nullptr };
	g_autoptr(GString) names = g_string_new(nullptr);
	g_autoptr(GString) facts = g_string_new(nullptr);

	for (guint i = 0; i < cells->count; i++) {
		const char *name = cells->items[i]->name;

		g_string_append_printf(names, "%s, ", name);
		g_string_append_printf(facts, "%s%s is $%s",
				       !i                     ? ""
				       : i + 1 < cells->count ? ", "
							      : " and ",
				       name, name);
	}
	table->title = arena_printf(arena, "returns $expected when %s", facts->str);
	table->parameters = arena_printf(arena, "{ %sexpected }", names->str);
	table->statement =
		phrase(arena, dialect_of(&first->target->module->style)->is,
		       STRINGS(value_definition(arena, call_of(first), &rendering), "expected"));
}

static const Table *table_of(GPtrArray *rows, GArray *columns)
{
	const Draft *first = rows->pdata[0];
	Arena *arena = first->target->arena;
	Table *table = arena_alloc(arena, sizeof *table);

	*table = (Table){ .drafts = rows, .rows = arena_list(arena) };
	g_ptr_array_sort_with_data(rows, compare_rows, columns);
	array_each (Draft, row, rows) {
		Value *cells = cells_of(row, columns);

		value_put(arena, cells, "expected",
			  value_atom(arena, json_str(expected_of(row), "text")));
		g_ptr_array_add(table->rows, (void *)value_text(arena, cells, &(Rendering){}));
	}
	write_body(table, first, cells_of(first, columns));
	return table;
}

const Table *table_with(const Draft *draft, const GPtrArray *drafts)
{
	GPtrArray *rows = arena_list(draft->target->arena);

	array_each (Draft, other, drafts)
		if (is_row(draft) && is_row(other) &&
		    have_one_shape(draft->target->module, call_of(draft), call_of(other)))
			g_ptr_array_add(rows, other);
	g_autoptr(GArray) columns = rows->len >= MIN_ROWS ? find_columns(rows) : nullptr;

	return columns && columns->len ? table_of(rows, columns) : nullptr;
}
