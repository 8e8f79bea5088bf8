#include "worker/builtin/ambient.h"

#include "base/text.h"
#include "inputs/ecma/standard.h"
#include "inputs/scalars.h"
#include "syntax/node.h"

#define FIXED_UUID "00000000-0000-4000-8000-000000000000"

enum {
	MAX_AMBIENT = 6,
};

static const char *text_of(const Target *target, TSNode node)
{
	return arena_keep(target->arena, node_text(target->function->source, node));
}

/* What a test calls the object whose methods it may stand in for: a global, a logger or a package.
 */
static const char *owner_named(Target *target, const char *name)
{
	Module *module = target->module;
	Source *source = module->outline->source;
	const Import *import = nullptr;
	const Binding *binding = source_binding(source, name, &import);

	if (!binding)
		return text_in(name, STRINGS("console", "crypto")) ? name : nullptr;
	g_autofree char *file = project_resolve(module->project, source->path, import->specifier);
	bool is_logger = g_regex_match_simple("^log(ger)?$", name, G_REGEX_CASELESS, 0);

	if (file)
		return is_logger ? module_import(module, file, binding->imported) : nullptr;
	if (import->specifier[0] == '.' || strstr(import->specifier, "assert"))
		return nullptr;
	return module_import_package(module, import->specifier, binding->imported, name);
}

/* "Logger.prototype" for `super` in a class that extends a package's Logger. */
static const char *owner_above(Target *target, TSNode node)
{
	while (node_exists(node) && !node_is(node, "class_body"))
		node = node_parent(node);
	node_each_child (part, node_parent(node)) {
		TSNode base = node_field(node_child(part, 0), "value");
		const char *owner = node_is(part, "class_heritage") && node_is(base, "identifier")
					    ? owner_named(target, text_of(target, base))
					    : nullptr;

		if (owner)
			return arena_printf(target->arena, "%s.prototype", owner);
	}
	return nullptr;
}

static void add_ambient(Target *target, const char *owner, const char *member)
{
	array_each (Ambient, known, target->ambient)
		if (text_is(known->owner, owner) && text_is(known->member, member))
			return;
	if (!owner || target->ambient->len == MAX_AMBIENT)
		return;
	Ambient *ambient = arena_alloc(target->arena, sizeof *ambient);

	*ambient = (Ambient){ owner, member };
	g_ptr_array_add(target->ambient, ambient);
}

static void note_method(Target *target, TSNode callee)
{
	TSNode object = node_field(callee, "object");
	const char *member = text_of(target, node_field(callee, "property"));

	if (member && node_is(object, "identifier"))
		add_ambient(target, owner_named(target, text_of(target, object)), member);
	else if (member && node_is(object, "super"))
		add_ambient(target, owner_above(target, object), member);
}

/* An expression whose value nobody uses. */
static void note_effect(Target *target, TSNode node)
{
	TSNode callee = node_field(node, "function");

	if (node_in(node, STRINGS("await_expression", "parenthesized_expression")))
		note_effect(target, node_child(node, 0));
	if (node_is(node, "ternary_expression")) {
		note_effect(target, node_field(node, "consequence"));
		note_effect(target, node_field(node, "alternative"));
	}
	/* Randomness cannot be asserted on, and code that asks for it needs it. */
	if (!node_text_is(target->function->source, node_field(callee, "object"), "crypto"))
		note_method(target, callee);
}

void ambient_note(Target *target, TSNode node)
{
	Source *source = target->module->outline->source;
	TSNode callee = node_is(node, "call_expression") ? node_field(node, "function") : NO_NODE;

	if (node_is(node, "expression_statement"))
		note_effect(target, node_child(node, 0));
	else if (node_text_is(source, node_field(callee, "property"), "randomUUID"))
		note_method(target, callee);
	else if (node_text_in(source, callee, STRINGS("fetch", "globalThis.fetch", "window.fetch")))
		add_ambient(target, "globalThis", "fetch");
}

static bool is_fetch(const Ambient *ambient)
{
	return text_is(ambient->owner, "globalThis") && text_is(ambient->member, "fetch");
}

static Value *failed_response(Target *target)
{
	Generator *generator = &target->generator;
	Arena *arena = target->arena;
	const Value *status = hinted_value(generator, "status", VALUE_NUMBER);
	Value *response = value_call(arena, "new Response", value_atom(arena, "null"));
	Value *options = value_new(arena, VALUE_OBJECT);

	value_put(arena, options, "status",
		  value_atom(arena, status && chance(generator, 70)
					    ? number_text(arena, status->number)
					    : "500"));
	value_append(arena, response, options);
	return response;
}

static Value *response(Target *target)
{
	Generator *generator = &target->generator;
	Arena *arena = target->arena;

	if (chance(generator, 35))
		return failed_response(target);
	if (!list_has_text(generator->hints->keys, "json"))
		return value_call(arena, "new Response", value_string(arena, "hello"));
	Value *body = generate_data(generator, "json");

	return value_call(arena, "new Response", value_call(arena, "JSON.stringify", body));
}

const Value *ambient_response(Target *target)
{
	Arena *arena = target->arena;
	bool fetches = false;

	array_each (Ambient, ambient, target->ambient)
		fetches |= is_fetch(ambient);
	if (!fetches)
		return nullptr;
	Value *function = value_new(arena, VALUE_FUNCTION);

	value_append(arena, function,
		     chance(&target->generator, 10)
			     ? value_atom(arena, "Promise.reject(new Error(\"failed\"))")
			     : value_call(arena, "Promise.resolve", response(target)));
	return function;
}

const char *ambient_answer(Arena *arena, const Ambient *ambient, const Script *script)
{
	if (text_is(ambient->member, "randomUUID"))
		return "() => \"" FIXED_UUID "\"";
	if (!is_fetch(ambient))
		return nullptr;
	return script->response ? value_definition(arena, script->response, &(Rendering){})
				: "() => Promise.resolve(new Response())";
}
