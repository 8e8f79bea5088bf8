#include "inputs/value.h"

#include "base/text.h"

#include <math.h>

enum {
	SECONDS_PER_DAY = 86400,
	SHORT_STRING = 3,
	LOOSE_MARK_COST = 5,
};

Value *value_new(Arena *arena, ValueKind kind)
{
	Value *value = arena_alloc(arena, sizeof *value);

	*value = (Value){ .kind = kind, .name = "" };
	return value;
}

Value *value_atom(Arena *arena, const char *text)
{
	Value *value = value_new(arena, VALUE_ATOM);

	value->text = text;
	return value;
}

Value *value_number(Arena *arena, double number)
{
	Value *value = value_new(arena, VALUE_NUMBER);

	value->number = number + 0.0; /* never -0 */
	return value;
}

Value *value_string(Arena *arena, const char *text)
{
	Value *value = value_new(arena, VALUE_STRING);

	value->text = text;
	return value;
}

Value *value_date(Arena *arena, double seconds)
{
	Value *value = value_new(arena, VALUE_DATE);

	value->number = seconds;
	return value;
}

Value *value_call(Arena *arena, const char *callee, const Value *argument)
{
	Value *value = value_new(arena, VALUE_CALL);

	value->text = arena_printf(arena, "%s(", callee);
	value->after = ")";
	if (argument)
		value_append(arena, value, argument);
	return value;
}

static const Value **copy_items(Arena *arena, const Value *value, guint room)
{
	const Value **items = room ? arena_alloc(arena, room * sizeof(void *)) : nullptr;

	for (guint i = 0; items && i < value->count; i++)
		items[i] = value->items[i];
	return items;
}

Value *value_copy(Arena *arena, const Value *value)
{
	Value *copy = value_new(arena, value->kind);

	*copy = *value;
	copy->items = copy_items(arena, value, value->count);
	return copy;
}

void value_append(Arena *arena, Value *value, const Value *item)
{
	value->items = copy_items(arena, value, value->count + 1);
	value->items[value->count++] = item;
}

const Value *value_item(const Value *object, const char *name)
{
	for (guint i = 0; i < object->count; i++)
		if (text_is(object->items[i]->name, name))
			return object->items[i];
	return nullptr;
}

void value_put(Arena *arena, Value *object, const char *name, const Value *item)
{
	if (value_item(object, name) || text_is(name, "__proto__"))
		return;
	Value *named = value_copy(arena, item);

	named->name = name;
	value_append(arena, object, named);
}

void value_flatten(const Value *value, GPtrArray *list)
{
	g_ptr_array_add(list, (void *)value);
	for (guint i = 0; i < value->count; i++)
		value_flatten(value->items[i], list);
}

static int number_cost(double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	int cost = (number <= 0) + (number < 0) + (fabs(number) > 3);

	g_ascii_formatd(digits, sizeof digits, "%.12g", number);
	for (const char *at = digits + 1; *at; at++)
		cost += *at == '0' ? 1 : 2;
	return cost;
}

/* A mark that does not stand between two words, as in "::45", is what is left of something. */
static int count_loose_marks(const char *text)
{
	int count = 0;

	for (const char *at = text; *at; at++)
		if (g_str_has_prefix(at, "://"))
			at += strlen("//");
		else if (g_ascii_ispunct(*at))
			count += at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
	return count;
}

static int string_cost(const char *text)
{
	if (text_in(text, STRINGS("a", "b", "abc", "failed")))
		return 0;
	int cost = *text ? MAX((int)strlen(text) + 1 - SHORT_STRING, 0) / 2 : 2;

	cost += 1 + LOOSE_MARK_COST * count_loose_marks(text);
	for (; *text; text++)
		cost += !g_ascii_islower(*text);
	return cost;
}

static bool ends_in_any(const char *text, const char *const *endings)
{
	for (; *endings; endings++)
		if (g_str_has_suffix(text, *endings))
			return true;
	return false;
}

/* Where no type says what a place takes, a reader goes by its name: a price is no "a". */
static bool belies_name(const Value *value)
{
	const char *const *numeric =
		STRINGS("price", "amount", "count", "total", "size", "index", "length", "width",
			"height", "qty", "quantity", "rate", "limit");
	const char *const *textual =
		STRINGS("name", "title", "text", "label", "message", "path", "url", "email");

	if (!value->type || value->type->kind != TYPE_UNKNOWN)
		return false;
	g_autofree char *name = g_ascii_strdown(value->name, -1);

	return (value->kind != VALUE_NUMBER && ends_in_any(name, numeric)) ||
	       (value->kind != VALUE_STRING && ends_in_any(name, textual));
}

int value_cost(const Value *value)
{
	int cost = 6 + 18 * value->cast + 20 * value->ill_typed + 10 * belies_name(value);

	if (value->kind == VALUE_NUMBER)
		cost += number_cost(value->number);
	else if (value->kind == VALUE_STRING)
		cost += string_cost(value->text);
	else if (value->kind == VALUE_DATE)
		cost += 2 + 3 * (fmod(value->number, SECONDS_PER_DAY) != 0);
	else if (value->text)
		cost += (int)strlen(value->text) / 4;
	else if (!value->count)
		cost += 2; /* an empty list, where a number would do, looks meant */
	for (guint i = 0; i < value->count; i++)
		cost += value_cost(value->items[i]);
	return cost;
}

static bool fit_fields(Arena *arena, Value *object, Type *type)
{
	for (guint i = 0; i < object->count; i++) {
		const Field *field = type_field(type, object->items[i]->name);
		Type *expected = field ? field->type : type->index;
		Value *item = expected ? value_fit(arena, object->items[i], expected)
				       : value_copy(arena, object->items[i]);

		if (!item || (!expected && type->fields->len))
			return false;
		item->optional = !field || field->optional;
		object->items[i] = item;
	}
	array_each (Field, field, type->fields)
		if (!field->optional && !value_item(object, field->name))
			return false;
	return true;
}

static bool fit_items(Arena *arena, Value *array, Type *type)
{
	bool is_tuple = type->kind == TYPE_TUPLE;

	if (is_tuple && (array->count < type->required || array->count > type->of->len))
		return false;
	for (guint i = 0; i < array->count; i++) {
		Value *item = value_fit(arena, array->items[i], type->of->pdata[is_tuple ? i : 0]);

		if (!item)
			return false;
		item->optional = !is_tuple;
		array->items[i] = item;
	}
	return true;
}

/* True if a call such as `new Set([1])` or `new Uint8Array([1]).buffer` gives that type. */
static bool call_gives(const Value *call, const Type *type)
{
	if (!type->standard)
		return false;
	if (g_str_has_suffix(call->after, ".buffer"))
		return text_is(type->standard, "ArrayBuffer");
	return strstr(call->text, type->standard) != nullptr;
}

static bool fit_shape(Arena *arena, Value *value, Type *type)
{
	switch (type->kind) {
	case TYPE_UNKNOWN:
	case TYPE_PARAMETER:
		return true;
	case TYPE_BOOLEAN:
		return value->kind == VALUE_ATOM && text_in(value->text, STRINGS("true", "false"));
	case TYPE_KEY:
	case TYPE_STRING:
		return value->kind == VALUE_STRING;
	case TYPE_NUMBER:
		return value->kind == VALUE_NUMBER;
	case TYPE_LITERAL:
		value->text = value_text(arena, value, &(Rendering){});
		value->kind = VALUE_ATOM;
		return text_is(value->text, type->literal);
	case TYPE_ARRAY:
	case TYPE_TUPLE:
		return value->kind == VALUE_ARRAY && fit_items(arena, value, type);
	case TYPE_OBJECT:
		if (value->kind == VALUE_DATE)
			return text_is(type->standard, "Date");
		if (value->kind == VALUE_CALL)
			return call_gives(value, type);
		return value->kind == VALUE_OBJECT && !type->calls->len && !type->constructs->len &&
		       fit_fields(arena, value, type);
	default:
		return false;
	}
}

Value *value_fit(Arena *arena, const Value *value, Type *type)
{
	Value *fitted = nullptr;

	if (type_read(type)->kind == TYPE_UNION) {
		for (guint i = 0; i < type->of->len && !fitted; i++)
			fitted = value_fit(arena, value, type->of->pdata[i]);
	} else {
		fitted = value_copy(arena, value);
		fitted->shape = type;
		fitted->cast = type->branded;
		if (!fit_shape(arena, fitted, type))
			return nullptr;
	}
	if (fitted)
		fitted->type = type;
	return fitted;
}

bool value_misfits(const Value *value)
{
	if (!value->type || (value->kind != VALUE_NUMBER && value->kind != VALUE_STRING))
		return false;
	g_autoptr(Arena) arena = arena_new();

	return !value_fit(arena, value, value->type);
}
