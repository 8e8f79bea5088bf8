#include "inputs/type.h"

#include "base/text.h"
#include "inputs/value.h"

enum {
	BEHAVIOUR_DEPTH = 2
};

static const char *const kind_words[] = {
	"unknown", "never",   "boolean", "symbol", "parameter", "key",      "string", "number",
	"bigint",  "literal", "union",   "array",  "tuple",     "template", "object",
};

Type *type_numbered(const TypeSupply *supply, int number)
{
	Type *type = arena_alloc(supply->arena, sizeof *type);

	*type = (Type){ .supply = supply, .number = number };
	return type;
}

static void begin(Arena *arena, Type *type)
{
	type->is_read = true;
	type->of = arena_list(arena);
	type->texts = arena_list(arena);
	type->fields = arena_list(arena);
	type->calls = arena_list(arena);
	type->constructs = arena_list(arena);
}

Type *type_new(Arena *arena, TypeKind kind)
{
	Type *type = arena_alloc(arena, sizeof *type);

	begin(arena, type);
	type->kind = kind;
	type->makers = arena_list(arena);
	return type;
}

static void read_fields(const TypeSupply *supply, const cJSON *list, GPtrArray *fields)
{
	json_each (item, list) {
		Field *field = arena_alloc(supply->arena, sizeof *field);

		*field = (Field){
			.name = arena_text(supply->arena, json_str(item, "name")),
			.type = type_numbered(supply, json_int(item, "type", -1)),
			.optional = json_true(item, "optional"),
			.rest = json_true(item, "rest"),
			.method = json_true(item, "method"),
			.hidden = json_true(item, "hidden"),
		};
		if (field->name)
			g_ptr_array_add(fields, field);
	}
}

static Signature *read_signature(const TypeSupply *supply, const cJSON *json)
{
	Signature *signature = arena_alloc(supply->arena, sizeof *signature);

	signature->parameters = arena_list(supply->arena);
	signature->returns = type_numbered(supply, json_int(json, "returns", -1));
	read_fields(supply, json_get(json, "parameters"), signature->parameters);
	return signature;
}

/* "Color.Red" for {file, export, member}; nullptr if it names no export. */
static const char *read_reference(const TypeSupply *supply, const cJSON *json)
{
	const char *file = json_str(json, "file"), *name = json_str(json, "export");
	const char *member = json_str(json, "member");

	if (!file || !name)
		return nullptr;
	const char *local = supply->local_name(supply->data, file, name);

	return arena_printf(supply->arena, "%s%s", local,
			    member ? member_text(supply->arena, member) : "");
}

static const char *read_literal(const TypeSupply *supply, const cJSON *json)
{
	const cJSON *value = json_get(json, "value");
	const char *reference = read_reference(supply, json);

	if (reference)
		return reference;
	if (cJSON_IsString(value))
		return string_text(supply->arena, value->valuestring);
	if (cJSON_IsNumber(value))
		return number_text(supply->arena, value->valuedouble);
	return arena_text(supply->arena, json_str(json, "text") ? json_str(json, "text") : "null");
}

/* A compiler orders literals by when it first met them, which depends on earlier questions. */
static int compare_alternatives(const void *left, const void *right)
{
	Type *a = type_read(*(Type **)left), *b = type_read(*(Type **)right);

	if (type_is_nullish(a) != type_is_nullish(b))
		return type_is_nullish(a) ? 1 : -1;
	return g_strcmp0(a->literal, b->literal);
}

Type *type_read(Type *type)
{
	if (type->is_read)
		return type;
	const TypeSupply *supply = type->supply;
	Arena *arena = supply->arena;
	g_autoptr(cJSON) json = supply->ask(supply->data, "describe", type->number);

	begin(arena, type);
	for (size_t i = 0; i < G_N_ELEMENTS(kind_words); i++)
		if (text_is(json_str(json, "kind"), kind_words[i]))
			type->kind = (TypeKind)i;
	type->name = arena_text(arena, json_str(json, "name"));
	type->standard = arena_text(arena, json_str(json, "standard"));
	type->home_file = arena_text(arena, json_str(json, "home.file"));
	type->home_export = arena_text(arena, json_str(json, "home.export"));
	type->branded = json_true(json, "branded");
	type->is_class = json_true(json, "class");
	type->required = (guint)json_int(json, "required", 0);
	if (type->kind == TYPE_LITERAL)
		type->literal = read_literal(supply, json);
	if (json_get(json, "index"))
		type->index = type_numbered(supply, json_int(json, "index", -1));
	json_each (item, json_get(json, "of"))
		g_ptr_array_add(type->of, type_numbered(supply, item->valueint));
	json_each (item, json_get(json, "texts"))
		if (cJSON_IsString(item))
			g_ptr_array_add(type->texts, (void *)arena_text(arena, item->valuestring));
	json_each (item, json_get(json, "calls"))
		g_ptr_array_add(type->calls, read_signature(supply, item));
	json_each (item, json_get(json, "constructs"))
		g_ptr_array_add(type->constructs, read_signature(supply, item));
	read_fields(supply, json_get(json, "fields"), type->fields);
	if (!type->of->len && (type->kind == TYPE_UNION || type->kind == TYPE_ARRAY))
		type->kind = TYPE_UNKNOWN;
	if (type->kind == TYPE_UNION)
		g_ptr_array_sort(type->of, compare_alternatives);
	return type;
}

const GPtrArray *type_makers(Type *type)
{
	if (type->makers)
		return type->makers;
	const TypeSupply *supply = type->supply;
	g_autoptr(cJSON) json = supply->ask(supply->data, "makers", type->number);

	type->makers = arena_list(supply->arena);
	json_each (item, json_get(json, "makers")) {
		Maker *maker = arena_alloc(supply->arena, sizeof *maker);
		const char *reference = read_reference(supply, item);
		const char *name = json_str(item, json_str(item, "member") ? "member" : "export");

		if (!reference)
			continue;
		maker->name = arena_text(supply->arena, name);
		maker->callee =
			arena_printf(supply->arena, "%s%s",
				     json_true(item, "constructs") ? "new " : "", reference);
		maker->exact = json_true(item, "exact");
		if (json_get(item, "signature"))
			maker->signature = read_signature(supply, json_get(item, "signature"));
		g_ptr_array_add(type->makers, maker);
	}
	return type->makers;
}

const Field *type_field(Type *type, const char *name)
{
	array_each (Field, field, type_read(type)->fields)
		if (text_is(field->name, name))
			return field;
	return nullptr;
}

bool type_is_nullish(Type *type)
{
	return text_in(type_read(type)->literal, STRINGS("null", "undefined"));
}

Type *type_present(Type *type)
{
	if (type_read(type)->kind != TYPE_UNION)
		return type;
	return type->of->len == 1 || type_is_nullish(type->of->pdata[1]) ? type->of->pdata[0]
									 : type;
}

Type *type_awaited(Type *type)
{
	bool is_promise = text_in(type_read(type)->standard, STRINGS("Promise", "PromiseLike"));

	return is_promise && type->of->len ? type_read(type->of->pdata[0]) : type;
}

bool type_is_function(Type *type)
{
	return type_read(type_present(type))->calls->len > 0;
}

static bool has_behaviour(Type *type, int depth)
{
	if (type_read(type)->kind != TYPE_OBJECT || (type->standard && !type->is_class))
		return false;
	if (type->is_class || type->constructs->len)
		return true;
	array_each (Field, field, type->fields) {
		if (field->optional)
			continue;
		if (field->method || type_is_function(field->type) ||
		    (depth > 1 && has_behaviour(field->type, depth - 1)))
			return true;
	}
	return false;
}

bool type_has_behaviour(Type *type)
{
	return has_behaviour(type, BEHAVIOUR_DEPTH);
}
