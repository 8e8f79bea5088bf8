#include "worker/builtin/burden.h"

#include "base/text.h"
#include "worker/builtin/ecma/dialect.h"

enum {
	OF_A_THROW = 24,    /* a result says more of what the function is for */
	OF_AN_ECHO = 20,    /* `unique([1])` gives `[1]`, as would a function that did nothing */
	OF_A_TWIN = 2,      /* `pow(2, 2)` hides which argument is which */
	OF_A_LONE_ITEM = 8, /* `last([1])` shows nothing of order */
	OF_A_DETOUR = 20,   /* the reader must find how the call reaches the function */
	OF_A_MISFIT = 40,   /* the compiler will want a cast, as for a key of a number */
};

static int burden_of_arguments(const Tryout *tryout)
{
	const Script *script = tryout->script;
	const Value *call = script->steps[script->main].value;
	const char *result = json_str(tryout_step_view(tryout, script->main), "shot.text");
	g_autoptr(Arena) arena = arena_new();
	g_autoptr(GPtrArray) earlier = g_ptr_array_new();
	int burden = 0;

	for (guint i = 0; i < call->count; i++) {
		const Value *argument = call->items[i];
		const char *text =
			value_definition(arena, argument, &(Rendering){ .utc = script->utc });

		if (i == 0 && text_is(text, result))
			burden += OF_AN_ECHO;
		burden += OF_A_TWIN * list_has_text(earlier, text);
		if (argument->kind == VALUE_ARRAY && argument->count == 1 &&
		    argument->items[0]->optional)
			burden += OF_A_LONE_ITEM;
		g_ptr_array_add(earlier, (void *)text);
	}
	return burden;
}

static bool will_need_cast(const Script *script)
{
	g_autoptr(GPtrArray) values = script_values(script);
	bool has_key = false, has_object = false;

	array_each (Value, value, values) {
		if (!value->cast && value_misfits(value))
			return true;
		has_key |= value->type && value->type->kind == TYPE_KEY;
		has_object |= value->kind == VALUE_OBJECT;
	}
	return has_key && !has_object;
}

int tryout_burden(const Tryout *tryout)
{
	const Script *script = tryout->script;
	int burden = script_cost(script) + OF_A_THROW * tryout_threw(tryout) +
		     OF_A_DETOUR * !script->entry->is_direct +
		     OF_A_MISFIT * will_need_cast(script) + burden_of_arguments(tryout);

	for (guint i = 0; i < script->count; i++)
		burden += text_untidiness(json_str(tryout_step_view(tryout, i), "shot.text"));
	return burden;
}
