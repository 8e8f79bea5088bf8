#include "inputs/vary.h"

#include "base/text.h"
#include "inputs/scalars.h"

#include <math.h>

#define SAMPLE_HOST "example.test"

enum {
	MAX_ITEMS = 40,
	MAX_STRING_CHARS = 120,
	LATEST_SECOND = 2000000000,
	SECONDS_PER_DAY = 86400,
};

/* Appends some replacements for one part to a list. */
typedef void Edit(Generator *generator, const Value *part, GPtrArray *replacements);

/* `value` in the place of `old`. */
static const Value *in_place_of(Generator *generator, const Value *old, const Value *value)
{
	Value *placed = value_copy(generator->arena, value);

	placed->name = old->name;
	placed->type = old->type;
	placed->optional = old->optional;
	return placed;
}

static const Value *with_item(Generator *generator, const Value *value, guint index,
			      const Value *item)
{
	Value *copy = value_copy(generator->arena, value);

	copy->items[index] = item;
	return copy;
}

static const Value *with_number(Generator *generator, const Value *value, double number)
{
	Value *copy = value_copy(generator->arena, value);

	copy->number = (isnan(number) ? 0 : number) + 0.0;
	if (text_is(value->name, BYTE_NAME))
		copy->number = floor(CLAMP(copy->number, 0, G_MAXUINT8));
	if (value->kind == VALUE_DATE)
		copy->number = CLAMP(copy->number, SECONDS_PER_DAY, LATEST_SECOND);
	return copy;
}

/* The string with `removed` characters at `start` giving way to `inserted`. */
static const Value *spliced(Generator *generator, const Value *value, long start, long removed,
			    const char *inserted)
{
	Value *copy = value_copy(generator->arena, value);
	const char *from = g_utf8_offset_to_pointer(value->text, start);

	copy->text = arena_printf(generator->arena, "%.*s%s%s", (int)(from - value->text),
				  value->text, inserted, g_utf8_offset_to_pointer(from, removed));
	return copy;
}

static const Value *without_items(Generator *generator, const Value *value, guint first,
				  guint count)
{
	Value *copy = value_copy(generator->arena, value);
	const Field *field = value->kind == VALUE_OBJECT && value->shape
				     ? type_field(value->shape, value->items[first]->name)
				     : nullptr;

	copy->cast |= field && !field->optional && value->shape->supply;
	copy->count -= count;
	for (guint i = first; i < copy->count; i++)
		copy->items[i] = value->items[i + count];
	return copy;
}

static bool may_leave_out(const Value *value, guint index)
{
	return value->items[index]->optional && value->kind != VALUE_FUNCTION &&
	       (value->kind != VALUE_CALL || index == value->count - 1);
}

static const Value *vary_string(Generator *generator, const Value *value, const Value *relative)
{
	long length = g_utf8_strlen(value->text, -1);
	long at = pick_index(generator, (guint)length + 1);
	const char *other =
		relative ? relative->text : generate_string(generator, value->name)->text;

	if (length > MAX_STRING_CHARS)
		return spliced(generator, value, at, length - at, "");
	switch (pick_index(generator, 6)) {
	case 0:
		return spliced(generator, value, 0, 0, other);
	case 1:
		return spliced(generator, value, length, 0, other);
	case 2:
		return spliced(generator, value, at, 0, other);
	case 3:
		return spliced(generator, value, at, MIN(1, length - at), "");
	default:
		return spliced(
			generator, value, at, MIN(pick_index(generator, 2), length - at),
			pick_text(generator, STRINGS("a", "z", "A", "0", "1", "9", " ", "-", "!")));
	}
}

static const Value *vary_number(Generator *generator, const Value *value, const Value *relative)
{
	static const double seconds[] = { 1,
					  -1,
					  3600,
					  -3600,
					  SECONDS_PER_DAY,
					  -SECONDS_PER_DAY,
					  31 * SECONDS_PER_DAY,
					  366 * SECONDS_PER_DAY };
	double number = value->number, other = relative ? relative->number : 2;
	double choices[] = { number + 1,     number - 1,     -number,   number / 2, number * other,
			     number + other, number - other, other + 1, other - 1,  number * 10 };

	if (value->kind == VALUE_DATE)
		return with_number(generator, value,
				   (relative ? other : number) +
					   seconds[pick_index(generator, G_N_ELEMENTS(seconds))]);
	return with_number(generator, value, choices[pick_index(generator, G_N_ELEMENTS(choices))]);
}

static const Value *vary_container(Generator *generator, const Value *value)
{
	Value *copy = value_copy(generator->arena, value);
	guint index = pick_index(generator, value->count);
	const Value *item = value->count ? value->items[index] : nullptr;

	if (item && may_leave_out(value, index) && chance(generator, 35))
		return without_items(generator, value, index, 1);
	if (value->kind == VALUE_OBJECT)
		generate_entry(generator, copy);
	else if (value->kind == VALUE_CALL)
		generate_argument(generator, copy);
	else if (value->kind == VALUE_ARRAY && item && item->optional && value->count < MAX_ITEMS)
		value_append(generator->arena, copy,
			     item->type && chance(generator, 60)
				     ? in_place_of(generator, item,
						   generate(generator, item->type, item->name))
				     : value_copy(generator->arena, item));
	return copy;
}

/* Another value of the test that could stand where this one does. */
static const Value *relative_of(Generator *generator, const Value *value,
				const GPtrArray *relatives)
{
	g_autoptr(GPtrArray) alike = g_ptr_array_new();
	bool is_scalar = value->kind == VALUE_NUMBER || value->kind == VALUE_STRING ||
			 value->kind == VALUE_DATE;

	array_each (Value, other, relatives)
		if (other != value && other->kind == value->kind && other->kind != VALUE_ATOM &&
		    (is_scalar || (other->shape && value->shape &&
				   !g_strcmp0(other->shape->name, value->shape->name))))
			g_ptr_array_add(alike, other);
	return pick(generator, alike);
}

static const Value *vary_part(Generator *generator, const Value *value, const GPtrArray *relatives,
			      bool is_argument)
{
	const Value *relative = relative_of(generator, value, relatives);
	bool is_editable = value->kind != VALUE_ATOM && value->kind != VALUE_FUNCTION;

	/* The very same object twice: what caches and identity checks turn on. */
	if (relative && is_argument && value->kind >= VALUE_ARRAY && chance(generator, 15))
		return relative;
	if (relative && (!value->count || value->type) && chance(generator, 25))
		return in_place_of(generator, value, relative);
	if (value->type && (!is_editable || chance(generator, 45)))
		return in_place_of(generator, value, generate(generator, value->type, value->name));
	if (chance(generator, 50))
		relative = nullptr;
	if (value->kind == VALUE_STRING)
		return vary_string(generator, value, relative);
	if (value->kind == VALUE_NUMBER || value->kind == VALUE_DATE)
		return vary_number(generator, value, relative);
	return is_editable ? vary_container(generator, value) : value;
}

static guint size_of(const Value *value)
{
	guint size = 1;

	for (guint i = 0; i < value->count; i++)
		size += size_of(value->items[i]);
	return size;
}

/* Parts are numbered parents first, from 0. */
static const Value *vary_at(Generator *generator, const Value *value, guint part,
			    const GPtrArray *relatives, bool is_argument)
{
	for (guint i = 0; part && i < value->count; i++) {
		guint size = size_of(value->items[i]);

		if (part <= size)
			return with_item(generator, value, i,
					 vary_at(generator, value->items[i], part - 1, relatives,
						 value->kind == VALUE_CALL));
		part -= size;
	}
	return vary_part(generator, value, relatives, is_argument);
}

const Value *value_vary(Generator *generator, const Value *value, const GPtrArray *relatives)
{
	return vary_at(generator, value, pick_index(generator, size_of(value)), relatives, false);
}

const Value *value_misuse(Generator *generator, const Value *call)
{
	if (call->kind != VALUE_CALL || !call->count)
		return call;
	guint index = pick_index(generator, call->count);
	const Value *old = call->items[index];
	const Value *choices[] = { value_string(generator->arena, "a"),
				   value_number(generator->arena, 1),
				   value_atom(generator->arena, "null") };
	const Value *chosen = choices[pick_index(generator, G_N_ELEMENTS(choices))];

	if (!old->type || value_fit(generator->arena, chosen, old->type))
		return call;
	Value *wrong = value_copy(generator->arena, chosen);

	wrong->name = old->name;
	wrong->cast = wrong->ill_typed = true;
	return with_item(generator, call, index, wrong);
}

static void edit_each_part(Generator *generator, const Value *value, Edit *edit, GPtrArray *edited)
{
	edit(generator, value, edited);
	for (guint i = 0; i < value->count; i++) {
		g_autoptr(GPtrArray) items = g_ptr_array_new();

		edit_each_part(generator, value->items[i], edit, items);
		array_each (Value, item, items)
			g_ptr_array_add(edited, (void *)with_item(generator, value, i, item));
	}
}

static void offer(GPtrArray *simpler, const Value *old, const Value *value)
{
	if (value_cost(value) < value_cost(old))
		g_ptr_array_add(simpler, (void *)value);
}

/* In characters: a word, or one mark. Half a word, or half an address, would be gibberish. */
static long token_length(const char *text)
{
	long length = 0;

	if (g_str_has_prefix(text, SAMPLE_HOST))
		return (long)strlen(SAMPLE_HOST);
	while (g_ascii_isalnum(text[length]))
		length++;
	return MAX(length, 1);
}

/* Plain words in the place of `size` characters: numbers, in a string that has any. */
static void offer_words(Generator *generator, const Value *value, long at, long size,
			GPtrArray *simpler)
{
	const char *const *words =
		strpbrk(value->text, "0123456789") ? STRINGS("1", "2", "a") : STRINGS("a", "b");

	for (; *words; words++)
		offer(simpler, value, spliced(generator, value, at, size, *words));
}

static void simplify_string(Generator *generator, const Value *value, GPtrArray *simpler)
{
	long length = g_utf8_strlen(value->text, -1);

	for (const char *const *plain = STRINGS("a", "b", "abc"); *plain; plain++)
		offer(simpler, value, spliced(generator, value, 0, length, *plain));
	for (long at = 0, size; at < length; at += size) {
		const char *token = g_utf8_offset_to_pointer(value->text, at);
		const char *host = strstr(token, "://" SAMPLE_HOST);

		size = token_length(token);
		if (host && host <= token + size) {
			size = host - token + (long)strlen("://" SAMPLE_HOST);
			continue;
		}
		offer(simpler, value, spliced(generator, value, at, size, ""));
		if (at + size < length && at > 0)
			offer(simpler, value, spliced(generator, value, at, length - at, ""));
		if (at + size < length)
			offer(simpler, value,
			      spliced(generator, value, at,
				      size + token_length(g_utf8_offset_to_pointer(token, size)),
				      ""));
		if (size > 1 && size < length)
			offer_words(generator, value, at, size, simpler);
		if (g_ascii_ispunct(*token) && (at == 0 || g_ascii_ispunct(token[-1])))
			offer_words(generator, value, at, 0, simpler);
	}
}

static void simplify_number(Generator *generator, const Value *value, GPtrArray *simpler)
{
	double number = value->number;
	double unit = pow(10, floor(log10(fabs(number) + 1)));
	double choices[] = {
		1, 2, 3, 0, 5, 10, -1, 0.5, round(number), round(number / unit) * unit
	};

	for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
		offer(simpler, value, with_number(generator, value, choices[i]));
	/* As plain, and better where it tells two arguments apart. */
	if (number == 1)
		g_ptr_array_add(simpler, (void *)with_number(generator, value, 2));
}

static bool are_alike(const Value *a, const Value *b)
{
	return a->kind == b->kind && a->count == b->count &&
	       (a->kind == VALUE_ARRAY || a->kind == VALUE_OBJECT);
}

/* Where any value will do, one of its parts may do as well. */
static bool may_give_way(const Value *value, const Value *part)
{
	return value->type && (value->type->kind == TYPE_UNKNOWN || value->type == part->type);
}

/* Append pairs. What a comparison of two structures turns on survives only the same cut in both. */
static void simplify_alike(Generator *generator, const Value *a, const Value *b, GPtrArray *pairs)
{
	for (guint i = 0; are_alike(a, b) && i < a->count; i++) {
		g_autoptr(GPtrArray) inner = g_ptr_array_new();

		if (may_leave_out(a, i) && may_leave_out(b, i)) {
			g_ptr_array_add(pairs, (void *)without_items(generator, a, i, 1));
			g_ptr_array_add(pairs, (void *)without_items(generator, b, i, 1));
		}
		if (may_give_way(a, a->items[i]) && may_give_way(b, b->items[i])) {
			g_ptr_array_add(pairs, (void *)in_place_of(generator, a, a->items[i]));
			g_ptr_array_add(pairs, (void *)in_place_of(generator, b, b->items[i]));
		}
		simplify_alike(generator, a->items[i], b->items[i], inner);
		for (guint k = 0; k < inner->len; k++)
			g_ptr_array_add(pairs, (void *)with_item(generator, k % 2 ? b : a, i,
								 inner->pdata[k]));
	}
}

static void simplify_first_two(Generator *generator, const Value *call, GPtrArray *simpler)
{
	g_autoptr(GPtrArray) pairs = g_ptr_array_new();

	simplify_alike(generator, call->items[0], call->items[1], pairs);
	for (guint k = 0; k < pairs->len; k += 2)
		offer(simpler, call,
		      with_item(generator, with_item(generator, call, 0, pairs->pdata[k]), 1,
				pairs->pdata[k + 1]));
}

static void simplify_part(Generator *generator, const Value *value, GPtrArray *simpler)
{
	const Value *plain = value->type ? generate(generator, value->type, value->name) : nullptr;
	bool is_scalar = value->kind == VALUE_NUMBER || value->kind == VALUE_STRING;

	/* What is customary under its name, such as 2024 for a year, is as plain as it gets. */
	if (plain && is_scalar && value->type->kind != TYPE_UNKNOWN && plain->kind == value->kind &&
	    plain->number == value->number && !g_strcmp0(plain->text, value->text))
		return;
	if (plain)
		offer(simpler, value, in_place_of(generator, value, plain));
	if (value->kind == VALUE_ARRAY && value->count > 3 && value->items[0]->optional)
		offer(simpler, value,
		      without_items(generator, value, value->count / 2, value->count / 2));
	for (guint i = value->count; i-- > 0;) {
		if (may_leave_out(value, i))
			offer(simpler, value, without_items(generator, value, i, 1));
		if (value->kind == VALUE_CHAIN && i > 0)
			offer(simpler, value,
			      value->count > 2 ? without_items(generator, value, i, 1)
					       : in_place_of(generator, value, value->items[0]));
		if (may_give_way(value, value->items[i]))
			offer(simpler, value, in_place_of(generator, value, value->items[i]));
	}
	if (value->kind == VALUE_CALL && value->count >= 2)
		simplify_first_two(generator, value, simpler);
	if (value->type && value->type->kind == TYPE_UNKNOWN) {
		offer(simpler, value,
		      in_place_of(generator, value, value_number(generator->arena, 2)));
		offer(simpler, value,
		      in_place_of(generator, value, value_string(generator->arena, "a")));
	}
	if (value->kind == VALUE_STRING)
		simplify_string(generator, value, simpler);
	else if (value->kind == VALUE_NUMBER)
		simplify_number(generator, value, simpler);
}

void value_simplify(Generator *generator, const Value *value, GPtrArray *simpler)
{
	generator->plain = true;
	edit_each_part(generator, value, simplify_part, simpler);
	generator->plain = false;
}

static void step_number(Generator *generator, const Value *value, GPtrArray *neighbours)
{
	if (value->kind != VALUE_NUMBER)
		return;
	g_ptr_array_add(neighbours, (void *)with_number(generator, value, value->number - 1));
	g_ptr_array_add(neighbours, (void *)with_number(generator, value, value->number + 1));
}

void value_step_numbers(Generator *generator, const Value *value, GPtrArray *neighbours)
{
	edit_each_part(generator, value, step_number, neighbours);
}
