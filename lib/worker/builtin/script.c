#include "worker/builtin/script.h"

#include "base/text.h"
#include "inputs/scalars.h"
#include "inputs/vary.h"
#include "worker/builtin/ambient.h"
#include "worker/builtin/steps.h"

enum {
	STEP_COST = 12,
	MAX_SPIES = 12,
};

Script *script_copy(const Target *target, const Script *script)
{
	return arena_keep(target->arena, g_memdup2(script, sizeof *script));
}

static void insert_step(Script *script, guint at, Step step)
{
	if (script->count == SCRIPT_MAX_STEPS || !step.value)
		return;
	memmove(script->steps + at + 1, script->steps + at, (script->count++ - at) * sizeof step);
	script->steps[at] = step;
	script->main += at <= script->main;
}

void script_remove_step(Script *script, guint at)
{
	memmove(script->steps + at, script->steps + at + 1, (--script->count - at) * sizeof(Step));
	script->main -= at < script->main;
}

static void add_step(Target *target, Script *script, bool is_after)
{
	guint first = is_after ? script->main + 1 : script->steps[0].kind == STEP_MAKE;
	bool ends_in_wait = script->steps[script->count - 1].kind == STEP_WAIT &&
			    chance(&target->generator, 60);
	guint last = is_after ? script->count - ends_in_wait : script->main;
	guint at = chance(&target->generator, 30)
			   ? first + pick_index(&target->generator, last - first + 1)
			   : last;

	Step step = step_generate(target, script, is_after);

	insert_step(script, at, step);
	if (step_follows_promise(&step) && script->steps[script->count - 1].kind != STEP_WAIT)
		insert_step(script, script->count,
			    (Step){ STEP_WAIT, value_number(target->arena, 1), false });
}

static double pick_random(Generator *generator)
{
	static const double choices[] = { FIRST_RANDOM, 0.75, 0.5, 0.9 };

	return choices[pick_index(generator, G_N_ELEMENTS(choices))];
}

const Script *script_generate(Target *target)
{
	Generator *generator = &target->generator;
	const Entry *entry = pick(generator, target->entries);
	Script *script =
		script_copy(target, &(Script){ .entry = entry, .utc = target->prefers_utc });

	script->flavour = generator->flavour =
		chance(generator, 50) ? pick_index(generator, FLAVOUR_COUNT) : 0;
	script->random = FIRST_RANDOM;
	script->response = ambient_response(target);
	if (entry->receiver) {
		Value *subject = generate_instance(generator, entry->receiver);

		subject->type = nullptr; /* or a stub could take its place */
		script->steps[script->count++] = (Step){ STEP_MAKE, subject, false };
	}
	script->main = script->count++;
	script->steps[script->main] = (Step){ entry->receiver ? STEP_ON_SUBJECT : STEP_FREE,
					      use_entry(target, entry, &script->result), false };
	script->steps[script->main].detached = script->result &&
					       type_awaited(script->result) != script->result &&
					       chance(generator, 15);
	for (int i = 0;
	     i < 3 && chance(generator, entry->receiver || target->siblings->len ? 55 : 0); i++)
		add_step(target, script, false);
	for (int i = 0; i < 3 && chance(generator, i ? 35 : 65); i++)
		add_step(target, script, true);
	return script;
}

static void add_wait(Target *target, Script *script)
{
	Generator *generator = &target->generator;
	g_autoptr(GPtrArray) values = script_values(script);
	const Value *other = pick(generator, values);
	Value *delay = generate_number(generator, "ms");

	if (other->kind == VALUE_NUMBER)
		delay->number = other->number - pick_index(generator, 2);
	insert_step(script,
		    chance(generator, 60)
			    ? script->count
			    : script->main + 1 +
				      pick_index(generator, script->count - script->main),
		    (Step){ STEP_WAIT, delay->number >= 0 ? delay : nullptr, false });
}

const Script *script_waiting(const Target *target, const Script *script, double milliseconds)
{
	Script *waiting = script_copy(target, script);

	if (script->steps[script->count - 1].kind == STEP_WAIT)
		waiting->count--;
	insert_step(waiting, waiting->count,
		    (Step){ STEP_WAIT, value_number(target->arena, MAX(milliseconds, 0)), false });
	return waiting;
}

static void vary_step(Target *target, const Script *script, Step *step)
{
	Generator *generator = &target->generator;
	g_autoptr(GPtrArray) relatives = script_values(script);

	if (chance(generator, 6) && step == &script->steps[script->main])
		step->value = value_misuse(generator, step->value);
	else
		step->value = value_vary(generator, step->value, relatives);
}

const Script *script_vary(Target *target, const Script *script, bool has_timers)
{
	Generator *generator = &target->generator;
	Script *varied = script_copy(target, script);
	guint at = chance(generator, 40) ? script->main : pick_index(generator, script->count);
	bool is_needed = at == script->main || script->steps[at].kind == STEP_MAKE;

	generator->flavour = script->flavour;
	if (script->response && chance(generator, 35)) {
		varied->response = ambient_response(target);
		return varied;
	}
	if (target->draws_random && chance(generator, 30))
		varied->random = pick_random(generator);
	if (has_timers && chance(generator, 30))
		add_wait(target, varied);
	else if (has_timers && chance(generator, 10) && script->steps[at].kind != STEP_MAKE)
		varied->steps[at].detached ^= true;
	else if (!is_needed && chance(generator, 15))
		insert_step(varied, at + 1, script->steps[at]);
	else if (chance(generator, script->entry->type ? 25 : 40))
		add_step(target, varied, chance(generator, 55));
	if (varied->count != script->count)
		return varied;
	if (!is_needed && chance(generator, 10))
		script_remove_step(varied, at);
	else
		vary_step(target, varied, &varied->steps[at]);
	return varied;
}

typedef void Edits(Generator *generator, const Value *value, GPtrArray *edited);

static void put_in_step(Target *target, const Script *script, guint step, const GPtrArray *values,
			GPtrArray *scripts)
{
	array_each (Value, value, values) {
		Script *edited = script_copy(target, script);

		edited->steps[step].value = value;
		g_ptr_array_add(scripts, edited);
	}
}

static void edit_each_step(Target *target, const Script *script, Edits *edits, GPtrArray *scripts)
{
	target->generator.flavour = script->flavour;
	for (guint i = 0; i < script->count; i++) {
		g_autoptr(GPtrArray) values = g_ptr_array_new();

		edits(&target->generator, script->steps[i].value, values);
		put_in_step(target, script, i, values, scripts);
	}
}

void script_simplify(Target *target, const Script *script, GPtrArray *simpler)
{
	for (guint i = 0; i < script->count; i++) {
		if (i == script->main || script->steps[i].kind == STEP_MAKE)
			continue;
		Script *shorter = script_copy(target, script);

		script_remove_step(shorter, i);
		g_ptr_array_add(simpler, shorter);
	}
	edit_each_step(target, script, value_simplify, simpler);
	g_autoptr(GPtrArray) responses = g_ptr_array_new();

	if (script->response)
		value_simplify(&target->generator, script->response, responses);
	array_each (Value, response, responses) {
		Script *plainer = script_copy(target, script);

		plainer->response = response;
		g_ptr_array_add(simpler, plainer);
	}
}

void script_step_numbers(Target *target, const Script *script, GPtrArray *neighbours)
{
	edit_each_step(target, script, value_step_numbers, neighbours);
}

void script_solve(Target *target, const Script *script, const Comparison *comparison,
		  GPtrArray *solved)
{
	for (guint i = 0; i < script->count; i++) {
		g_autoptr(GPtrArray) values = g_ptr_array_new();

		if (script->steps[i].kind != STEP_WAIT)
			value_solve(&target->generator, script->steps[i].value, comparison, values);
		put_in_step(target, script, i, values, solved);
	}
}

typedef struct {
	Arena *arena;
	GHashTable *done; /* a value that is used twice must stay one value */
	bool all, changed;
} Caster;

static const Value *with_casts(Caster *caster, const Value *value, bool is_argument)
{
	Value *copy = g_hash_table_lookup(caster->done, value);

	if (copy)
		return copy;
	copy = value_copy(caster->arena, value);
	g_hash_table_insert(caster->done, (void *)value, copy);
	bool is_own_call = value->signature || value->kind == VALUE_CHAIN;

	if (is_argument && !value->cast &&
	    (caster->all || (value->kind >= VALUE_ARRAY && !is_own_call)))
		caster->changed = copy->cast = true;
	for (guint i = 0; i < value->count; i++)
		copy->items[i] = with_casts(caster, value->items[i],
					    value->kind == VALUE_CALL &&
						    (is_own_call || !is_argument || caster->all));
	return copy;
}

static const Script *cast_arguments(const Target *target, const Script *script, bool all)
{
	g_autoptr(GHashTable) done = g_hash_table_new(nullptr, nullptr);
	Caster caster = { target->arena, done, all, false };
	Script *cast = script_copy(target, script);

	for (guint i = 0; i < script->count; i++)
		cast->steps[i].value = with_casts(&caster, script->steps[i].value, false);
	return caster.changed ? cast : nullptr;
}

/* In `format(parse(1).error)` the fault is mostly that the whole argument may be undefined. */
static const Script *cast_chains(const Target *target, const Script *script)
{
	Script *cast = script_copy(target, script);
	Value *call = value_copy(target->arena, script->steps[script->main].value);
	bool changed = false;

	for (guint i = 0; call->kind == VALUE_CALL && i < call->count; i++) {
		Value *argument = value_copy(target->arena, call->items[i]);

		if (argument->kind == VALUE_CHAIN && !argument->cast) {
			changed = argument->cast = true;
			call->items[i] = argument;
		}
	}
	cast->steps[script->main].value = call;
	return changed ? cast : nullptr;
}

const Script *script_cast(const Target *target, const Script *script)
{
	const Script *cast = cast_chains(target, script);

	if (!cast)
		cast = cast_arguments(target, script, false);
	return cast ? cast : cast_arguments(target, script, true);
}

GPtrArray *script_values(const Script *script)
{
	GPtrArray *values = g_ptr_array_new();

	for (guint i = 0; i < script->count; i++)
		value_flatten(script->steps[i].value, values);
	return values;
}

static void hold(const Value *value, bool is_argument, GPtrArray *holdings)
{
	for (guint i = 0; i < value->count; i++)
		hold(value->items[i], false, holdings);
	bool is_held = value->kind == VALUE_FUNCTION ? holdings->len < MAX_SPIES
						     : is_argument && value->kind >= VALUE_DATE;

	if (is_held && !g_ptr_array_find(holdings, value, nullptr))
		g_ptr_array_add(holdings, (void *)value);
}

GPtrArray *script_holdings(const Script *script)
{
	GPtrArray *holdings = g_ptr_array_new();

	for (guint i = 0; i < script->count; i++)
		for (guint k = 0; k < script->steps[i].value->count; k++)
			hold(script->steps[i].value->items[k],
			     script->steps[i].value->kind == VALUE_CALL, holdings);
	return holdings;
}

char *script_key(const Script *script)
{
	g_autoptr(Arena) arena = arena_new();
	g_autoptr(GPtrArray) holdings = script_holdings(script);
	GString *key = g_string_new(nullptr);

	/* There are fewer holdings where one object is passed twice. */
	g_string_printf(key, "%g %d %u", script->random, script->utc, holdings->len);
	if (script->response)
		g_string_append(key, value_text(arena, script->response, &(Rendering){}));
	for (guint i = 0; i < script->count; i++)
		g_string_append_printf(key, "\n%d%d%s", script->steps[i].kind,
				       script->steps[i].detached,
				       value_text(arena, script->steps[i].value, &(Rendering){}));
	return g_string_free(key, false);
}

int script_cost(const Script *script)
{
	int cost = script->response ? value_cost(script->response) : 0;

	for (guint i = 0; i < script->count; i++)
		cost += STEP_COST + value_cost(script->steps[i].value);
	return cost;
}
