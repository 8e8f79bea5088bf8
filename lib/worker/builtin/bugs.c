#include "worker/builtin/bugs.h"

#include "base/text.h"
#include "record/record.h"
#include "worker/builtin/ecma/dialect.h"
#include "worker/builtin/shrink.h"

#include <math.h>

enum {
	MAX_PLAIN_NUMBER = 100, /* a loop over more than this may just be long */
	MAX_CALL_CHARS = 120,
};

static bool is_plainly_allowed(const Value *value)
{
	const Type *type = value->type;

	if (value->cast || value_misfits(value) || value->kind == VALUE_FUNCTION ||
	    fabs(value->number) > MAX_PLAIN_NUMBER * (value->kind == VALUE_DATE ? INFINITY : 1))
		return false;
	return !type || (type->kind != TYPE_UNKNOWN && type->kind != TYPE_PARAMETER &&
			 type->kind != TYPE_KEY);
}

bool bug_is_credible(const Tryout *tryout)
{
	const Script *script = tryout->script;
	g_autoptr(GPtrArray) values = script_values(script);

	if (!tryout->flaw || !script->entry->is_direct ||
	    script->count != 1 + !!script->entry->receiver ||
	    error_is_environment(json_get(tryout_step_view(tryout, script->main), "error")))
		return false;
	array_each (Value, value, values)
		if (!is_plainly_allowed(value))
			return false;
	return true;
}

static bool shows_bug(const Tryout *tryout, const void *data)
{
	return bug_is_credible(tryout) && !strncmp(tryout->flaw, data, strlen("returns"));
}

/* With every value of that kind made `number`, or else empty. */
static const Value *flattened(Arena *arena, const Value *value, ValueKind kind, double number)
{
	Value *copy = value_copy(arena, value);

	if (value->kind == kind && kind == VALUE_NUMBER)
		copy->number = number;
	if (value->kind == kind && kind == VALUE_STRING)
		copy->text = "";
	if (value->kind == kind && kind == VALUE_ARRAY && value->count && value->items[0]->optional)
		copy->count = 0;
	for (guint i = 0; i < copy->count; i++)
		copy->items[i] = flattened(arena, value->items[i], kind, number);
	return copy;
}

/* The search ends with the last mutant, often before it has tried the usual sources of trouble. */
static void add_edges(Target *target, GPtrArray *scripts)
{
	static const struct {
		ValueKind kind;
		double number;
	} edges[] = {
		{ VALUE_NUMBER, 1 }, { VALUE_NUMBER, 0 }, { VALUE_ARRAY, 0 }, { VALUE_STRING, 0 }
	};

	target->generator.plain = true;
	const Script *plain = script_generate(target);

	target->generator.plain = false;
	for (size_t i = 0; i < G_N_ELEMENTS(edges) && plain->entry->is_direct; i++) {
		Script *edge = script_copy(target, plain);
		Step *call = &edge->steps[edge->main];

		call->value = flattened(target->arena, call->value, edges[i].kind, edges[i].number);
		g_ptr_array_add(scripts, edge);
	}
}

static Tryout *find_bug(Explorer *explorer, Target *target, const Script *suspect)
{
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();
	g_autoptr(GPtrArray) none = g_ptr_array_new();

	if (suspect)
		g_ptr_array_add(scripts, (void *)suspect);
	if (target->entries->len)
		add_edges(target, scripts);
	g_autoptr(GPtrArray) tryouts = tryouts_run(explorer, target, scripts, none);

	for (guint i = 0; i < tryouts->len; i++) {
		const char *flaw = ((Tryout *)tryouts->pdata[i])->flaw;

		if (bug_is_credible(tryouts->pdata[i]))
			return tryout_shrink(explorer, target, g_ptr_array_steal_index(tryouts, i),
					     none, shows_bug, flaw);
	}
	return nullptr;
}

static const char *main_call(const Target *target, const Script *script)
{
	Rendering rendering = { .utc = script->utc };
	const char *subject = value_text(target->arena, script->steps[0].value, &rendering);

	return step_text(target->arena, &script->steps[script->main], subject, "", &rendering);
}

/* Without what differs from one writer to the next: the receiver, spaces, quotes and commas. */
static char *essence_of(const char *call, const char *name)
{
	const char *start = strstr(call, name);
	GString *essence = g_string_new(nullptr);

	for (const char *at = start ? start : call; *at; at++)
		if (!strchr(" \"',", *at))
			g_string_append_c(essence, *at);
	return g_string_free(essence, FALSE);
}

bool bug_is_listed(const Target *target, const Script *script)
{
	if (!target->module->assignment->proposed_calls)
		return false;
	g_autofree char *call = essence_of(main_call(target, script), script->entry->name);

	json_each (bug, json_get(target->record, "possible_bugs")) {
		g_autofree char *listed = essence_of(json_str(bug, "call"), script->entry->name);

		if (text_is(call, listed))
			return true;
	}
	return false;
}

void bug_report(Explorer *explorer, Target *target, const Script *suspect)
{
	g_autoptr(Tryout) tryout = find_bug(explorer, target, suspect);

	if (!tryout)
		return;
	const Script *script = tryout->script;

	if (json_true(tryout->seen, "hung") && !explorer_confirms_hang(explorer, target, script))
		return;
	g_autofree char *call = text_one_line(main_call(target, script), MAX_CALL_CHARS);
	g_autofree char *does = text_one_line(tryout->flaw, MAX_CALL_CHARS);

	record_add_possible_bug(target->record, target->function->source->path,
				target->function->line, call, does);
}
