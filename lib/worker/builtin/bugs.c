#include "worker/builtin/bugs.h"

#include "base/text.h"
#include "worker/builtin/choose.h"
#include "worker/builtin/ecma/dialect.h"

#include <math.h>

enum {
	MAX_PLAIN_NUMBER = 100, /* a loop over more than this may just be long */
	MAX_CALL_CHARS = 120,
};

static bool is_plainly_allowed(const Value *value)
{
	const Type *type = value->type;

	if (value->cast || value->kind == VALUE_FUNCTION ||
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

void bug_report(Explorer *explorer, Target *target, const Script *script)
{
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();
	g_autoptr(GPtrArray) none = g_ptr_array_new();

	g_ptr_array_add(scripts, (void *)script);
	g_autoptr(GPtrArray) tryouts = tryouts_run(explorer, target, scripts, none);

	if (!tryouts->len || !bug_is_credible(tryouts->pdata[0]))
		return;
	Tryout *first = g_steal_pointer(&tryouts->pdata[0]);
	const Tryout *tryout = tryouts->pdata[0] =
		tryout_shrink(explorer, target, first, none, shows_bug, first->flaw);

	script = tryout->script;
	if (json_true(tryout->seen, "hung") && !explorer_confirms_hang(explorer, target, script))
		return;
	Rendering rendering = { .utc = script->utc };
	const char *subject = value_text(target->arena, script->steps[0].value, &rendering);
	g_autofree char *call = text_one_line(
		step_text(target->arena, &script->steps[script->main], subject, "", &rendering),
		MAX_CALL_CHARS);
	g_autofree char *does = text_one_line(tryout->flaw, MAX_CALL_CHARS);
	cJSON *bug =
		json_append_object(json_set(target->record, "possible_bugs", cJSON_CreateArray()));

	json_set_str(bug, "file", target->function->source->path);
	json_set_number(bug, "line", target->function->line);
	json_set_str(bug, "call", call);
	json_set_str(bug, "does", does);
}
