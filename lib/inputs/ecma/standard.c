#include "inputs/ecma/standard.h"

#include "base/text.h"
#include "inputs/scalars.h"

static Type *argument_of(Generator *generator, Type *type, guint index)
{
	return index < type->of->len ? type->of->pdata[index]
				     : type_new(generator->arena, TYPE_PARAMETER);
}

static Type *compound(Generator *generator, TypeKind kind, Type *first, Type *second)
{
	Type *type = type_new(generator->arena, kind);

	g_ptr_array_add(type->of, first);
	if (second)
		g_ptr_array_add(type->of, second);
	type->required = type->of->len;
	return type;
}

static Value *list_of(Generator *generator, Type *item, const char *name)
{
	return generate(generator, compound(generator, TYPE_ARRAY, item, nullptr), name);
}

static Value *binary(Generator *generator, const char *kind)
{
	Arena *arena = generator->arena;
	bool is_array = g_str_has_suffix(kind, "Array");
	const char *callee = text_is(kind, "Buffer") ? "Buffer.from"
			     : is_array              ? arena_printf(arena, "new %s", kind)
						     : "new Uint8Array";
	Value *bytes = value_call(arena, callee, generate_bytes(generator));

	if (text_in(kind, STRINGS("ArrayBuffer", "DataView")))
		bytes->after = ").buffer";
	return text_is(kind, "DataView") ? value_call(arena, "new DataView", bytes) : bytes;
}

static Value *blob(Generator *generator, const char *kind)
{
	Arena *arena = generator->arena;
	Value *call = value_call(arena, arena_printf(arena, "new %s", kind),
				 value_atom(arena, "[\"a\"]"));
	Value *options = value_new(arena, VALUE_OBJECT);

	if (text_is(kind, "File"))
		value_append(arena, call, value_atom(arena, "\"a.txt\""));
	value_put(arena, options, "type",
		  generate(generator, type_new(arena, TYPE_STRING), "type"));
	value_append(arena, call, options);
	return call;
}

static Value *error_value(Generator *generator)
{
	return value_call(generator->arena, "new Error", value_string(generator->arena, "failed"));
}

static Value *sequence(Generator *generator, Type *type, const char *name)
{
	Value *items = list_of(generator, argument_of(generator, type, 0), name);
	Value *call = value_call(generator->arena, "", items);

	if (text_in(type->standard, STRINGS("Iterable", "ArrayLike", "ReadonlyArray", "Array")))
		return items;
	call->text = g_str_has_prefix(type->standard, "Async") ? "(async function* () { yield* "
							       : "(function* () { yield* ";
	call->after = "; })()";
	return call;
}

static Value *observable(Generator *generator, Type *type, const char *name)
{
	const TypeSupply *supply = type->supply;
	bool fails = chance(generator, 30);
	const char *maker = supply->package_name(supply->data, "rxjs", fails ? "throwError" : "of");

	return value_call(generator->arena, maker,
			  fails ? value_atom(generator->arena, "() => new Error(\"failed\")")
				: generate(generator, argument_of(generator, type, 0), name));
}

/* Only a runner with a DOM has these, so a stub is tried too. nullptr for any other type. */
static Value *dom_value(Generator *generator, const char *kind)
{
	static const char *const tags[][2] = {
		{ "Node", "div" },
		{ "Element", "div" },
		{ "HTMLElement", "div" },
		{ "HTMLDivElement", "div" },
		{ "HTMLInputElement", "input" },
		{ "HTMLButtonElement", "button" },
		{ "HTMLAnchorElement", "a" },
		{ "HTMLImageElement", "img" },
		{ "HTMLFormElement", "form" },
	};

	if (chance(generator, 50))
		return nullptr;
	for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
		if (text_is(kind, tags[i][0]))
			return value_atom(generator->arena,
					  arena_printf(generator->arena,
						       "document.createElement(\"%s\")",
						       tags[i][1]));
	return text_is(kind, "Document") ? value_atom(generator->arena, "document") : nullptr;
}

Value *generate_standard(Generator *generator, Type *type, const char *name)
{
	Arena *arena = generator->arena;
	const char *kind = type->standard;

	if (!kind)
		return nullptr;
	if (text_is(kind, "Date"))
		return generate_date(generator);
	if (text_is(kind, "Observable") && type->supply)
		return observable(generator, type, name);
	if (text_is(kind, "RegExp"))
		return value_atom(arena, pick_text(generator, STRINGS("/a/", "/^b/", "/\\d+/g")));
	if (text_is(kind, "Error"))
		return error_value(generator);
	if (text_is(kind, "Function"))
		return generate_function(generator, nullptr, name);
	if (text_is(kind, "URL"))
		return value_call(arena, "new URL",
				  value_string(arena, "https://example.test/a?b=1"));
	if (text_in(kind, STRINGS("URLSearchParams", "Headers")))
		return value_atom(arena, arena_printf(arena, "new %s({ a: \"1\" })", kind));
	if (text_is(kind, "AbortSignal"))
		return value_atom(arena,
				  pick_text(generator, STRINGS("new AbortController().signal",
							       "AbortSignal.abort()")));
	if (text_in(kind, STRINGS("WeakMap", "WeakSet")))
		return value_atom(arena, arena_printf(arena, "new %s()", kind));
	if (text_in(kind, STRINGS("Blob", "File")))
		return blob(generator, kind);
	if (text_in(kind, STRINGS("Set", "ReadonlySet")))
		return value_call(arena, "new Set",
				  list_of(generator, argument_of(generator, type, 0), name));
	if (text_in(kind, STRINGS("Map", "ReadonlyMap")))
		return value_call(
			arena, "new Map",
			list_of(generator,
				compound(generator, TYPE_TUPLE, argument_of(generator, type, 0),
					 argument_of(generator, type, 1)),
				name));
	if (text_in(kind, STRINGS("Promise", "PromiseLike")))
		return chance(generator, 15)
			       ? value_call(arena, "Promise.reject", error_value(generator))
			       : value_call(arena, "Promise.resolve",
					    generate(generator, argument_of(generator, type, 0),
						     name));
	if (text_in(kind,
		    STRINGS("Buffer", "ArrayBuffer", "DataView", "ArrayBufferView", "Uint8Array",
			    "Uint8ClampedArray", "Int8Array", "Uint16Array", "Int16Array",
			    "Uint32Array", "Int32Array", "Float32Array", "Float64Array")))
		return binary(generator, kind);
	if (text_in(kind, STRINGS("Iterable", "ArrayLike", "ReadonlyArray", "Array", "Iterator",
				  "IterableIterator", "Generator", "AsyncIterable", "AsyncIterator",
				  "AsyncIterableIterator", "AsyncGenerator")))
		return sequence(generator, type, name);
	return dom_value(generator, kind);
}

Type *flavoured(Generator *generator, Type *type)
{
	Arena *arena = generator->arena;

	if (type_read(type)->kind != TYPE_PARAMETER)
		return type;
	Type *scalar =
		type_new(arena, generator->flavour == FLAVOUR_STRING ? TYPE_STRING : TYPE_NUMBER);

	if (generator->flavour == FLAVOUR_NULLABLE) {
		Type *absent = type_new(arena, TYPE_LITERAL);

		absent->literal = pick_text(generator, STRINGS("undefined", "null"));
		return compound(generator, TYPE_UNION, scalar, absent);
	}
	if (generator->flavour != FLAVOUR_RECORD)
		return scalar;
	Type *record = type_new(arena, TYPE_OBJECT);
	Field *id = arena_alloc(arena, sizeof *id);

	*id = (Field){ .name = "id", .type = scalar };
	g_ptr_array_add(record->fields, id);
	return record;
}

/* The body of a callback that uses its first argument, `item`, or nullptr. */
static const char *unary_body(Generator *generator, Type *takes, Type *gives)
{
	const char *number = takes->kind == TYPE_NUMBER   ? "item"
			     : takes->kind == TYPE_STRING ? "item.length"
			     : type_field(takes, "id")    ? "item.id"
							  : nullptr;

	if (gives->kind == TYPE_STRING)
		return takes->kind == TYPE_STRING ? "item.toUpperCase()" : "String(item)";
	if (!number)
		return nullptr;
	if (gives->kind == TYPE_BOOLEAN)
		return arena_printf(generator->arena, "%s > 1", number);
	if (gives->kind == TYPE_NUMBER || gives->kind == TYPE_UNKNOWN)
		return arena_printf(generator->arena, "%s * 2", number);
	return nullptr;
}

static Value *responsive_function(Generator *generator, const Signature *signature)
{
	const Field *first = signature->parameters->pdata[0];
	Type *returns = type_present(signature->returns);
	Type *gives = type_present(flavoured(generator, type_awaited(returns)));
	Type *takes = flavoured(generator, first->type);
	const char *prefix = type_awaited(returns) == returns ? "" : "async ";
	const char *body = unary_body(generator, takes, gives);

	if (signature->parameters->len == 2 && gives->kind == TYPE_BOOLEAN && chance(generator, 60))
		return value_atom(generator->arena, "(a, b) => a === b");
	if (signature->parameters->len == 2 && gives->kind == TYPE_NUMBER &&
	    takes->kind == TYPE_NUMBER && chance(generator, 60))
		return value_atom(generator->arena, "(a, b) => a - b");
	if (!body)
		return nullptr;
	return value_atom(generator->arena,
			  arena_printf(generator->arena, "%s(item) => %s", prefix, body));
}

Value *generate_function(Generator *generator, const Signature *signature, const char *name)
{
	Value *function = nullptr;

	if (signature && signature->parameters->len && generator->depth < 3 &&
	    chance(generator, 50))
		function = responsive_function(generator, signature);
	if (function)
		return function;
	function = value_new(generator->arena, VALUE_FUNCTION);
	if (!chance(generator, 6))
		value_append(generator->arena, function,
			     generate(generator,
				      signature ? signature->returns
						: type_new(generator->arena, TYPE_PARAMETER),
				      name));
	return function;
}

static bool uses_any(const Use *use, const char *const *members)
{
	for (; use && *members; members++)
		if (list_has_text(use->members, *members))
			return true;
	return false;
}

#define LIST_MEMBERS                                                                               \
	STRINGS("map", "filter", "forEach", "reduce", "push", "pop", "shift", "unshift", "join",   \
		"some", "every", "find", "findIndex", "sort", "splice", "flat", "flatMap",         \
		"reverse")
#define TEXT_MEMBERS                                                                               \
	STRINGS("trim", "split", "replace", "replaceAll", "toLowerCase", "toUpperCase", "match",   \
		"startsWith", "endsWith", "charAt", "charCodeAt", "substring", "padStart",         \
		"padEnd")
#define SHARED_MEMBERS STRINGS("length", "slice", "includes", "indexOf", "concat", "at", "toString")

bool is_own_member(const char *member)
{
	return !text_in(member, LIST_MEMBERS) && !text_in(member, TEXT_MEMBERS) &&
	       !text_in(member, SHARED_MEMBERS) &&
	       !text_in(member, STRINGS("constructor", "prototype", "call", "apply", "bind", "then",
					"hasOwnProperty"));
}

/* An object with the members that the code reads from it; nullptr if it reads none. */
static Type *record_by_use(Generator *generator, const Use *use)
{
	Type *record = type_new(generator->arena, TYPE_OBJECT);

	array_each (char, member, use->members) {
		Field *field = arena_alloc(generator->arena, sizeof *field);

		*field = (Field){ member, type_new(generator->arena, TYPE_UNKNOWN),
				  .optional = chance(generator, 30) };
		if (is_own_member(member))
			g_ptr_array_add(record->fields, field);
	}
	return record->fields->len ? record : nullptr;
}

/* A word as `typeof` and `instanceof` have them. */
static const char *likely_kind(Generator *generator, const Use *use, bool as_item)
{
	const Value *compared = pick(generator, use->values);

	if (use->kinds->len && chance(generator, 60))
		return pick(generator, use->kinds);
	if (!as_item && (use->iterated || uses_any(use, LIST_MEMBERS)))
		return uses_any(use, TEXT_MEMBERS) && chance(generator, 50) ? "string" : "Array";
	if (uses_any(use, TEXT_MEMBERS))
		return "string";
	if (uses_any(use, STRINGS("getTime", "getFullYear", "getMonth", "getDate", "toISOString")))
		return "Date";
	if (uses_any(use, STRINGS("has")) && !chance(generator, 30))
		return uses_any(use, STRINGS("get", "set")) ? "Map" : "Set";
	if (use->called && !as_item)
		return "function";
	if (record_by_use(generator, use))
		return "object";
	if (!as_item && uses_any(use, SHARED_MEMBERS))
		return pick_text(generator, STRINGS("string", "Array"));
	if (compared && compared->kind == VALUE_STRING)
		return "string";
	if (compared && text_in(compared->text, STRINGS("true", "false")))
		return "boolean";
	return use->counted || uses_any(use, STRINGS("toFixed")) ? "number" : nullptr;
}

static Type *type_of_kind(Generator *generator, const char *kind, const Use *use, bool as_item)
{
	static const char *const words[] = { [TYPE_BOOLEAN] = "boolean",
					     [TYPE_SYMBOL] = "symbol",
					     [TYPE_STRING] = "string",
					     [TYPE_NUMBER] = "number",
					     [TYPE_BIGINT] = "bigint" };
	Type *type = use && text_is(kind, "object") ? record_by_use(generator, use)
						    : g_hash_table_lookup(generator->classes, kind);

	if (type)
		return type;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (text_is(kind, words[i]))
			return type_new(generator->arena, (TypeKind)i);
	if (text_is(kind, "Array") && !as_item) {
		const char *item = use ? likely_kind(generator, use, true) : nullptr;

		return compound(generator, TYPE_ARRAY,
				item ? type_of_kind(generator, item, use, true)
				     : type_new(generator->arena, TYPE_PARAMETER),
				nullptr);
	}
	type = type_new(generator->arena, TYPE_OBJECT);
	type->standard = text_is(kind, "function") ? "Function" : kind;
	if (text_in(kind, STRINGS("null", "undefined"))) {
		type->kind = TYPE_LITERAL;
		type->literal = kind;
	}
	return type;
}

Value *generate_untyped(Generator *generator, const char *name)
{
	const Use *use = hints_use(generator->hints, name);
	const char *kind =
		use && !chance(generator, 15) ? likely_kind(generator, use, false) : nullptr;
	const Value *compared =
		chance(generator, 15) ? hinted_value(generator, name, VALUE_ATOM) : nullptr;

	if (compared)
		return value_copy(generator->arena, compared);
	if (name_suggests_text(generator, name) &&
	    (kind ? chance(generator, 30) : !chance(generator, 30)))
		kind = "string";
	if (!kind && g_regex_match_simple("^(e|err|error|exception|reason|cause)s?$", name, 0, 0) &&
	    !chance(generator, 40))
		kind = "Error";
	if (!kind && generator->depth > 2)
		kind = pick_text(generator, STRINGS("number", "string"));
	if (!kind)
		kind = pick_text(generator,
				 STRINGS("string", "number", "string", "number", "object", "object",
					 "Array", "boolean", "null", "undefined"));
	return generate(generator, type_of_kind(generator, kind, use, false), name);
}

Value *generate_data(Generator *generator, const char *name)
{
	const Use *use = hints_use(generator->hints, name);
	bool is_list = use && (use->iterated || uses_any(use, LIST_MEMBERS));

	return generate(generator,
			type_of_kind(generator, is_list ? "Array" : "object", use, false), name);
}
