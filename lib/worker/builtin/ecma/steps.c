#include "worker/builtin/steps.h"

#include "base/text.h"

const Value *use_entry(Target *target, const Entry *entry, Type **result)
{
	Generator *generator = &target->generator;
	Type *type = entry->type;
	bool is_new = entry->kind == ENTRY_NEW;
	const Signature *signature = pick(generator, is_new ? type->constructs : type->calls);

	*result = entry->kind == ENTRY_READ ? type : nullptr;
	if (entry->kind == ENTRY_READ)
		return value_atom(target->arena, entry->path);
	if (entry->kind == ENTRY_WRITE) {
		Value *assignment =
			value_call(target->arena, "", generate(generator, type, entry->name));

		assignment->text = arena_printf(target->arena, "%s = ", entry->path);
		assignment->after = "";
		return assignment;
	}
	*result = signature->returns;
	return generate_call(generator,
			     arena_printf(target->arena, "%s%s", is_new ? "new " : "", entry->path),
			     entry->name, signature);
}

/* Members whose code shares a name with the target's are likelier to matter to it. */
static bool is_related(const Target *target, const Type *type, const Field *field)
{
	const GPtrArray *found = g_hash_table_lookup(target->module->outline->by_name, field->name);

	for (guint i = 0; found && i < found->len; i++) {
		const Function *function = ((Declaration *)found->pdata[i])->function;

		if (function && text_is(function->owner, type->name))
			return true;
	}
	return g_hash_table_contains(target->generator.examples->examples, field->name);
}

#define THEN ".then"

static const Value *idle_callback(Target *target, const char *name)
{
	Value *callback = value_new(target->arena, VALUE_FUNCTION);

	callback->name = name;
	value_append(target->arena, callback, value_atom(target->arena, "undefined"));
	return callback;
}

/* When a promise settles shows only in when its callback is called. */
static const Value *follow(Target *target, const char *promise)
{
	return value_call(target->arena, arena_printf(target->arena, "%s" THEN, promise),
			  idle_callback(target, SETTLED_CALLBACK));
}

bool step_follows_promise(const Step *step)
{
	const Value *value = step->value;

	if (value && value->kind == VALUE_CHAIN)
		value = value->items[value->count - 1];
	return value && value->kind == VALUE_CALL && g_str_has_suffix(value->text, THEN "(");
}

static const Value *chain_of(Target *target, const Value *first, const Value *second)
{
	Value *chain = value_new(target->arena, VALUE_CHAIN);

	value_append(target->arena, chain, first);
	value_append(target->arena, chain, second);
	return chain;
}

/* What the call gives may show its behaviour only when it is followed, or called in turn. */
static const Value *call_and_use(Target *target, const char *callee, const char *name,
				 Type *function, bool may_use)
{
	Generator *generator = &target->generator;
	const Signature *signature = pick(generator, function->calls);
	const Value *call = generate_call(generator, callee, name, signature);
	Type *result = may_use ? type_read(signature->returns) : nullptr;

	if (result && type_awaited(result) != result && chance(generator, 35))
		return chain_of(target, call, follow(target, ""));
	if (result && result->calls->len && !result->fields->len && chance(generator, 70))
		return chain_of(target, call,
				generate_call(generator, "", "", pick(generator, result->calls)));
	return call;
}

/* ".add(1)", or if `may_read`, ".size"; nullptr if the type offers nothing. */
static const Value *use_member(Target *target, Type *type, const char *link, bool may_read)
{
	Generator *generator = &target->generator;

	for (int tries = 0; tries < 12; tries++) {
		const Field *field = pick(generator, type->fields);

		if (!field || field->hidden || field->name[0] == '_' ||
		    (tries < 8 && type->fields->len > 8 && !is_related(target, type, field)))
			continue;
		bool is_function = type_is_function(field->type);
		const char *path = arena_printf(target->arena, "%s%s%s", link,
						member_text(target->arena, field->name),
						is_function && field->optional ? "?." : "");

		if (is_function)
			return call_and_use(target, path, field->name, type_present(field->type),
					    may_read);
		if (may_read && type_awaited(field->type) != field->type)
			return chance(generator, 50) ? follow(target, path)
						     : value_atom(target->arena, path);
	}
	return nullptr;
}

/* Of a result whose type is unknown: call it, or a member that the target defines. */
static const Value *call_blindly(Target *target)
{
	const char *member = chance(&target->generator, 70)
				     ? pick(&target->generator, target->inner_functions)
				     : "";
	Value *call = value_call(target->arena, *member ? member_text(target->arena, member) : "",
				 nullptr);
	Field anything = { "value", type_new(target->arena, TYPE_UNKNOWN), .optional = true };

	for (guint left = pick_index(&target->generator, 3); left; left--)
		value_append(target->arena, call, generate_field(&target->generator, &anything));
	return call;
}

static const Value *subscribe(Target *target)
{
	Value *observer = value_new(target->arena, VALUE_OBJECT);

	value_put(target->arena, observer, "next", idle_callback(target, "next"));
	value_put(target->arena, observer, "error", idle_callback(target, "error"));
	observer->name = "observer";
	return value_call(target->arena, ".subscribe", observer);
}

static const Value *use_result(Target *target, const Script *script)
{
	Generator *generator = &target->generator;
	Type *whole = script->result ? type_awaited(script->result) : nullptr;
	Type *type = whole ? type_read(type_present(whole)) : nullptr;

	if (whole != script->result && script->steps[script->main].detached)
		return follow(target, "");
	if (type && type->kind == TYPE_UNKNOWN && target->inner_functions->len &&
	    chance(generator, 50))
		return call_blindly(target);
	if (!type || type->kind != TYPE_OBJECT)
		return nullptr;
	if (type->calls->len && !(type->fields->len && chance(generator, 25)))
		return call_and_use(target, type == whole ? "" : "?.", "", type, true);
	if (text_is(type->standard, "Observable"))
		return subscribe(target);
	if (type->standard && g_str_has_prefix(type->standard, "Async"))
		return value_atom(target->arena, ".next()");
	if (text_is(type->standard, "RegExp"))
		return value_call(
			target->arena, ".test",
			generate(generator, type_new(target->arena, TYPE_STRING), "text"));
	return type->standard ? nullptr : use_member(target, type, type == whole ? "" : "?", true);
}

static Step further_step(Target *target, const Script *script, bool is_after)
{
	Generator *generator = &target->generator;
	const Entry *entry = script->entry;
	const Entry *sibling = pick(generator, target->siblings);
	const Value *on_result =
		is_after && !chance(generator, 20) ? use_result(target, script) : nullptr;
	Type *ignored;

	if (!entry->type)
		return (Step){ entry->receiver && chance(generator, 70) ? STEP_ON_SUBJECT
									: STEP_ON_RESULT,
			       is_after ? pick(generator, target->sequels) : nullptr, false };
	if (on_result)
		return (Step){ STEP_ON_RESULT, on_result,
			       script->steps[script->main].detached || chance(generator, 15) };
	if (entry->receiver && chance(generator, 25))
		return (Step){ STEP_ON_SUBJECT, use_entry(target, entry, &ignored),
			       chance(generator, 15) };
	if (entry->receiver)
		return (Step){ STEP_ON_SUBJECT, use_member(target, entry->receiver, "", is_after),
			       chance(generator, 15) };
	return (Step){ STEP_FREE, sibling ? use_entry(target, sibling, &ignored) : nullptr, false };
}

/* `get(key)` says something of `set(key, value)` only if the key is the same. */
static const Value *share_arguments(Target *target, const Script *script, const Value *call)
{
	Value *copy = call && call->kind == VALUE_CALL ? value_copy(target->arena, call) : nullptr;
	guint from = script->steps[script->main].value->count
			     ? script->main
			     : pick_index(&target->generator, script->count);
	const Value *main = script->steps[from].value;

	for (guint i = 0; copy && i < copy->count; i++) {
		const Value *own = copy->items[i], *other = value_item(main, own->name);

		if (!other && i == 0 && main->count && main->kind == VALUE_CALL)
			other = main->items[0];
		bool is_instance = other && other->shape && own->shape && own->shape->is_class &&
				   text_is(other->shape->name, own->shape->name);
		bool fits = other && own->type &&
			    (text_is(other->name, own->name) ||
			     value_fit(target->arena, other, own->type));

		if ((is_instance && chance(&target->generator, 90)) ||
		    (fits && chance(&target->generator, 65)))
			copy->items[i] = other;
	}
	return copy ? copy : call;
}

Step step_generate(Target *target, const Script *script, bool is_after)
{
	Step step = further_step(target, script, is_after);

	step.value = share_arguments(target, script, step.value);
	step.detached |= step_follows_promise(&step);
	return step;
}
