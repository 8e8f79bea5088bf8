#include "inputs/generator.h"

#include "base/text.h"
#include "inputs/ecma/standard.h"
#include "inputs/scalars.h"

enum {
	MAX_DEPTH = 9,
	ROOMY_DEPTH = 5, /* below this, only what is required is made */
	ROOMY_PARTS = 40,
	MAX_PARTS = 120,
	MAX_WHOLE_FIELDS = 10, /* a type that requires more is given only those that are read */
};

bool chance(Generator *generator, int percent)
{
	return !generator->plain && g_rand_int_range(generator->rand, 0, 100) < percent;
}

guint pick_index(Generator *generator, guint count)
{
	return generator->plain || !count ? 0
					  : (guint)g_rand_int_range(generator->rand, 0, (int)count);
}

void *pick(Generator *generator, const GPtrArray *list)
{
	return list && list->len ? list->pdata[pick_index(generator, list->len)] : nullptr;
}

const char *pick_text(Generator *generator, const char *const *choices)
{
	return choices[pick_index(generator, g_strv_length((char **)choices))];
}

static bool has_room(const Generator *generator)
{
	return generator->depth < ROOMY_DEPTH && generator->parts < ROOMY_PARTS;
}

static bool is_read(const Generator *generator, const Field *field)
{
	return list_has_text(generator->hints->keys, field->name);
}

Value *generate_field(Generator *generator, const Field *field)
{
	Value *value = generate(generator, field->type, field->name);

	value->optional = field->optional;
	return value;
}

/* The next argument's place. The items of a rest parameter are places of their own. */
static bool next_place(const Value *call, Field *place)
{
	const GPtrArray *parameters = call->signature->parameters;

	if (!parameters->len)
		return false;
	*place = *(Field *)parameters->pdata[MIN(call->count, parameters->len - 1)];
	if (!place->rest)
		return call->count < parameters->len;
	Type *list = type_read(place->type);
	guint index = call->count - (parameters->len - 1);

	if (list->kind == TYPE_TUPLE) {
		place->optional = index >= list->required;
		place->type = index < list->of->len ? list->of->pdata[index] : nullptr;
	} else if (list->kind == TYPE_ARRAY) {
		place->type = list->of->pdata[0];
	}
	return place->type && index < 4;
}

bool generate_argument(Generator *generator, Value *call)
{
	Field place;

	if (!call->signature || !next_place(call, &place))
		return false;
	value_append(generator->arena, call, generate_field(generator, &place));
	return true;
}

/* Now and then the very object that went before, which is what identity checks turn on. */
static const Value *maybe_again(Generator *generator, const Value *call, const Value *argument)
{
	const Value *before = call->count ? call->items[call->count - 1] : nullptr;
	bool is_alike = before && before->kind == argument->kind && before->kind >= VALUE_ARRAY &&
			before->optional == argument->optional && before->shape &&
			argument->shape && !g_strcmp0(before->shape->name, argument->shape->name);

	return is_alike && chance(generator, 8) &&
			       value_fit(generator->arena, before, argument->type)
		       ? before
		       : argument;
}

Value *generate_call(Generator *generator, const char *callee, const char *name,
		     const Signature *signature)
{
	Value *call = value_call(generator->arena, callee, nullptr);
	const Value *example =
		chance(generator, 35)
			? pick(generator, g_hash_table_lookup(generator->examples->examples, name))
			: nullptr;

	call->signature = signature;
	for (Field place; next_place(call, &place);) {
		bool is_shown = example && call->count < example->count;
		const Value *shown = is_shown ? example->items[call->count] : nullptr;
		Value *argument = shown ? value_fit(generator->arena, shown, place.type) : nullptr;
		bool is_wanted = example ? is_shown
					 : has_room(generator) &&
						   chance(generator, generator->depth ? 35 : 65);

		if (place.optional && !is_wanted)
			break;
		if (!argument)
			argument = generate_field(generator, &place);
		argument->name = place.name;
		argument->optional = place.optional;
		value_append(generator->arena, call, maybe_again(generator, call, argument));
	}
	return call;
}

static Value *proven_instance(Generator *generator, const Type *type)
{
	const Value *known = chance(generator, 50) ? pick(generator, generator->proven) : nullptr;

	return known && text_is(known->shape->name, type->name)
		       ? value_copy(generator->arena, known)
		       : nullptr;
}

Value *generate_instance(Generator *generator, Type *type)
{
	const GPtrArray *makers = type_makers(type_read(type));
	const Maker *maker = pick(generator, makers);
	Value *value = proven_instance(generator, type);

	if (!maker)
		return nullptr;
	if (!has_room(generator) || (!maker->exact && ((Maker *)makers->pdata[0])->exact))
		maker = makers->pdata[0];
	generator->depth++;
	if (!value)
		value = maker->signature ? generate_call(generator, maker->callee, maker->name,
							 maker->signature)
					 : value_atom(generator->arena, maker->callee);
	generator->depth--;
	value->type = value->shape = type;
	return value;
}

static Type *pick_alternative(Generator *generator, Type *type)
{
	Type *last = type->of->pdata[type->of->len - 1];
	Type *chosen = pick(generator, type->of);

	if (!has_room(generator) && type_is_nullish(last))
		return last;
	for (int tries = 0; tries < 2 && type_is_nullish(chosen); tries++)
		chosen = pick(generator, type->of);
	return chosen;
}

static Value *generate_union(Generator *generator, Type *type, const char *name)
{
	const Use *use = hints_use(generator->hints, name);
	const Value *hint = use && chance(generator, 30) ? pick(generator, use->values) : nullptr;
	Value *value = hint ? value_fit(generator->arena, hint, type) : nullptr;

	return value ? value : generate(generator, pick_alternative(generator, type), name);
}

static Value *generate_list(Generator *generator, Type *type, const char *name)
{
	static const guint lengths[] = { 1, 2, 2, 3, 0, 1, 3, 4 };
	Value *list = value_new(generator->arena, VALUE_ARRAY);
	bool is_tuple = type->kind == TYPE_TUPLE;
	guint length =
		has_room(generator) ? lengths[pick_index(generator, G_N_ELEMENTS(lengths))] : 0;

	if (is_tuple)
		length = CLAMP(length, type->required, type->of->len);
	else if (type_read(type->of->pdata[0])->kind == TYPE_NEVER)
		length = 0;
	for (guint i = 0; i < length && i < type->of->len + 4; i++) {
		Value *item = generate(generator, type->of->pdata[is_tuple ? i : 0], name);

		item->optional = !is_tuple;
		value_append(generator->arena, list, item);
	}
	return list;
}

static Value *generate_template(Generator *generator, Type *type, const char *name)
{
	GString *text = g_string_new(nullptr);

	for (guint i = 0; i < type->texts->len; i++) {
		g_string_append(text, type->texts->pdata[i]);
		if (i < type->of->len)
			g_string_append(text, type_read(type->of->pdata[i])->kind == TYPE_STRING
						      ? generate_string(generator, name)->text
						      : "1");
	}
	arena_keep(generator->arena, text->str);
	return value_atom(generator->arena,
			  string_text(generator->arena, g_string_free(text, false)));
}

void generate_entry(Generator *generator, Value *object)
{
	Type *type = object->shape;
	const Field *field = type ? pick(generator, type->fields) : nullptr;

	for (int tries = 0; field && tries < 8 && !is_read(generator, field); tries++)
		field = pick(generator, type->fields);
	if (field && !field->hidden && !(type->index && chance(generator, 30))) {
		value_put(generator->arena, object, field->name, generate_field(generator, field));
	} else if (!field || type->index) {
		const Use *use = hints_use(generator->hints, object->name);
		const char *read =
			use && chance(generator, 50) ? pick(generator, use->members) : nullptr;
		Field entry = { read && is_own_member(read) ? read : generate_key(generator),
				type && type->index ? type->index
						    : type_new(generator->arena, TYPE_UNKNOWN),
				.optional = true };

		value_put(generator->arena, object, entry.name, generate_field(generator, &entry));
	}
}

/* A literal. Of a large type, or one with behaviour, it has only what the code reads. */
static Value *generate_record(Generator *generator, Type *type, const char *name)
{
	Value *object = value_new(generator->arena, VALUE_OBJECT);
	guint required = 0;

	array_each (Field, field, type->fields)
		required += !field->optional;
	bool is_partial = required > MAX_WHOLE_FIELDS ||
			  (type_has_behaviour(type) && (required > 3 || generator->depth > 2));

	object->shape = type;
	object->name = name;
	array_each (Field, field, type->fields) {
		bool is_used = is_read(generator, field);
		int odds = is_used ? 55 : 50 / (int)(type->fields->len + 1);
		bool is_wanted = field->optional ? has_room(generator) && chance(generator, odds)
						 : is_used || !is_partial;

		if (is_wanted && !field->hidden && type_read(field->type)->kind != TYPE_NEVER) {
			Value *item = generate_field(generator, field);

			item->optional |= is_partial;
			value_put(generator->arena, object, field->name, item);
		} else {
			object->cast |= !field->optional;
		}
	}
	if (has_room(generator) && (type->index || !type->fields->len))
		for (guint left = pick_index(generator, 3) + !chance(generator, 30); left; left--)
			generate_entry(generator, object);
	return object;
}

/* A stub shows how it was called, which the real thing does not. */
static bool is_worth_stubbing(const Type *type)
{
	bool has_methods = !type->is_class;

	array_each (Field, field, type->fields)
		has_methods |= !field->hidden && (field->method || type_is_function(field->type));
	return has_methods && !type->constructs->len;
}

static Value *generate_object(Generator *generator, Type *type, const char *name)
{
	Value *value = generate_standard(generator, type, name);

	if (value)
		return value;
	if (type->calls->len && !type->constructs->len)
		return generate_function(generator, pick(generator, type->calls), name);
	if (type_has_behaviour(type) && !chance(generator, is_worth_stubbing(type) ? 25 : 0))
		value = generate_instance(generator, type);
	if (value)
		return value;
	if (type->constructs->len) {
		value = value_atom(generator->arena, "Error");
		value->cast = true;
		return value;
	}
	value = generate_record(generator, type, name);
	if (value->cast && type->name && !generator->lacked)
		generator->lacked = type->name;
	return value;
}

static Value *generate_parameter(Generator *generator, Type *type, const char *name)
{
	const Value *compared =
		chance(generator, 20) ? hinted_value(generator, name, VALUE_ATOM) : nullptr;

	return compared ? value_copy(generator->arena, compared)
			: generate(generator, flavoured(generator, type), name);
}

static Value *impossible(Generator *generator, const char *text)
{
	Value *value = value_atom(generator->arena, text);

	value->cast = true;
	return value;
}

static Value *generate_shape(Generator *generator, Type *type, const char *name)
{
	Arena *arena = generator->arena;

	switch (type->kind) {
	case TYPE_UNKNOWN:
		return generate_untyped(generator, name);
	case TYPE_PARAMETER:
		return generate_parameter(generator, type, name);
	case TYPE_NEVER:
		return chance(generator, 40) ? impossible(generator, "{ a: \"b\" }")
					     : impossible(generator, "\"a\"");
	case TYPE_BOOLEAN:
		return value_atom(arena, chance(generator, 50) ? "false" : "true");
	case TYPE_SYMBOL:
		return value_atom(arena, "Symbol.iterator");
	case TYPE_KEY:
		return value_string(arena,
				    generator->flavour == FLAVOUR_RECORD && !chance(generator, 30)
					    ? "id"
					    : generate_key(generator));
	case TYPE_STRING:
		return generate_string(generator, name);
	case TYPE_NUMBER:
		return generate_number(generator, name);
	case TYPE_BIGINT:
		return value_call(
			arena, "BigInt",
			value_atom(arena, pick_text(generator, STRINGS("1", "2", "0", "-1", "5"))));
	case TYPE_LITERAL:
		return value_atom(arena, type->literal);
	case TYPE_UNION:
		return generate_union(generator, type, name);
	case TYPE_ARRAY:
	case TYPE_TUPLE:
		return generate_list(generator, type, name);
	case TYPE_TEMPLATE:
		return generate_template(generator, type, name);
	default:
		return generate_object(generator, type, name);
	}
}

Value *generate(Generator *generator, Type *type, const char *name)
{
	/* These only stand for another type, and add no level to the value. */
	int level = type_read(type)->kind != TYPE_UNION && type->kind != TYPE_PARAMETER &&
		    type->kind != TYPE_UNKNOWN;

	generator->parts = generator->depth ? generator->parts + level : 0;
	generator->depth += level;
	bool is_too_large = generator->depth > MAX_DEPTH || generator->parts > MAX_PARTS;
	Value *value =
		is_too_large ? impossible(generator, "{}") : generate_shape(generator, type, name);

	generator->depth -= level;
	value->name = name;
	value->type = type;
	value->cast |= type->branded;
	if (!value->shape)
		value->shape = type;
	return value;
}
