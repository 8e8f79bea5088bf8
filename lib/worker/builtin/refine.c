#include "worker/builtin/refine.h"

#include "base/text.h"
#include "worker/builtin/shrink.h"

#include <math.h>

enum {
	MAX_NEIGHBOURS = 8,
	COST_OF_A_NEIGHBOUR = 20, /* 4999 may be this much more to read than 1 */
	SMALL_NUMBER = 3,         /* the cases have such numbers beside each other anyway */
};

static bool repeats_main(const Script *script, guint at)
{
	const Step *step = &script->steps[at], *main = &script->steps[script->main];

	return at != script->main && step->kind == main->kind && step->value->kind == VALUE_CALL &&
	       text_is(step->value->text, main->value->text);
}

/* The script with step `stays` for its main step, and without step `goes`. */
static Script *with_one_of(const Target *target, const Script *script, guint stays, guint goes)
{
	Script *half = script_copy(target, script);

	half->main = stays;
	script_remove_step(half, goes);
	return half;
}

/* The duties that the first half fails in, if the second does them all and neither is idle. */
static bool deal_duties(const Target *target, const Case *whole, Case *first, Case *second)
{
	bool first_works = false, second_works = false;

	for (guint i = 0; i < target->mutants->len; i++) {
		Effect needed = whole->duty[i] ? whole->tryout->effects[i] : EFFECT_NONE;

		first_works |= first->duty[i] = needed && first->tryout->effects[i] >= needed;
		second_works |= second->duty[i] = needed && !first->duty[i];
		if (second->duty[i] && second->tryout->effects[i] < needed)
			return false;
	}
	return first_works && second_works;
}

static bool split_at(const Search *search, GPtrArray *cases, guint index, guint step)
{
	Target *target = search->target;
	const Script *script = ((Case *)cases->pdata[index])->tryout->script;
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();
	g_autoptr(GPtrArray) halves = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);

	g_ptr_array_add(scripts, with_one_of(target, script, script->main, step));
	g_ptr_array_add(scripts, with_one_of(target, script, step, script->main));
	g_autoptr(GPtrArray) tryouts =
		tryouts_run(search->explorer, target, scripts, target->mutants);

	while (tryouts->len)
		g_ptr_array_add(halves, case_new(target, g_ptr_array_steal_index(tryouts, 0)));
	if (halves->len < 2 ||
	    !deal_duties(target, cases->pdata[index], halves->pdata[0], halves->pdata[1]))
		return false;
	array_each (Case, half, halves)
		case_shrink(search, half);
	g_ptr_array_remove_index(cases, index);
	g_ptr_array_extend_and_steal(cases, g_steal_pointer(&halves));
	return true;
}

static bool split_case(const Search *search, GPtrArray *cases, guint index)
{
	const Script *script = ((Case *)cases->pdata[index])->tryout->script;

	for (guint step = 0; step < script->count; step++)
		if (repeats_main(script, step) && split_at(search, cases, index, step))
			return true;
	return false;
}

void cases_split(const Search *search, GPtrArray *cases, guint room)
{
	for (guint index = 0; index < cases->len && cases->len < room;)
		index += !split_case(search, cases, index);
}

static bool guards_boundary(const Target *target, const Case *chosen)
{
	for (guint i = 0; i < target->mutants->len; i++) {
		const Mutant *mutant = target->mutants->pdata[i];

		if (chosen->duty[i] && text_is(mutant->family, "EqualityOperator") &&
		    strpbrk(mutant->original, "<>"))
			return true;
	}
	return false;
}

static bool take_one_path(const Target *target, const Tryout *a, const Tryout *b)
{
	array_each (Mutant, mutant, target->mutants)
		if (tryout_covers(a, mutant) != tryout_covers(b, mutant))
			return false;
	return true;
}

static bool end_alike(const Tryout *a, const Tryout *b)
{
	return !g_strcmp0(json_str(tryout_step_view(a, a->script->main), "shot.text"),
			  json_str(tryout_step_view(b, b->script->main), "shot.text"));
}

/* `opposite` has the same number one off the other way. */
static bool lies_across(const Target *target, const Tryout *edge, const Tryout *tryout,
			const Tryout *opposite)
{
	return !take_one_path(target, edge, tryout) ||
	       (!end_alike(edge, tryout) && end_alike(edge, opposite));
}

/* The Tryouts in which one number is one off, and so beyond a boundary that the case is on. */
static GPtrArray *try_across(const Search *search, const Case *edge)
{
	Target *target = search->target;
	g_autoptr(GPtrArray) neighbours = g_ptr_array_new();

	if (guards_boundary(target, edge))
		script_step_numbers(target, edge->tryout->script, neighbours);
	g_ptr_array_set_size(neighbours, (int)MIN(neighbours->len, MAX_NEIGHBOURS));
	GPtrArray *tryouts = tryouts_run(search->explorer, target, neighbours, target->mutants);
	bool is_across[MAX_NEIGHBOURS] = {};

	for (guint i = 0; i < tryouts->len; i++)
		is_across[i] =
			(i ^ 1) < tryouts->len &&
			lies_across(target, edge->tryout, tryouts->pdata[i], tryouts->pdata[i ^ 1]);
	for (guint i = tryouts->len; i-- > 0;)
		if (!is_across[i])
			g_ptr_array_remove_index(tryouts, i);
	return tryouts;
}

void cases_close_in(const Search *search, GPtrArray *cases)
{
	array_each (Case, edge, cases) {
		g_autoptr(GPtrArray) across = try_across(search, edge);

		array_each (Case, other, cases)
			if (other != edge &&
			    case_replace(search->target, other, across,
					 other->tryout->cost + COST_OF_A_NEIGHBOUR))
				break;
	}
}

/* The number that a neighbour has in place of the script's own. */
static double stepped_number(const Script *script, const Script *neighbour)
{
	g_autoptr(GPtrArray) own = script_values(script);
	g_autoptr(GPtrArray) other = script_values(neighbour);

	for (guint i = 0; i < MIN(own->len, other->len); i++)
		if (((Value *)own->pdata[i])->number != ((Value *)other->pdata[i])->number)
			return ((Value *)other->pdata[i])->number;
	return 0;
}

static bool holds_number(const GPtrArray *cases, double number)
{
	array_each (Case, chosen, cases) {
		g_autoptr(GPtrArray) values = script_values(chosen->tryout->script);

		array_each (Value, value, values)
			if (value->kind == VALUE_NUMBER && value->number == number)
				return true;
	}
	return false;
}

/* nullptr unless it catches something that the project's tests miss. */
static Case *as_far_side(const Target *target, Tryout *tryout)
{
	Case *far = case_new(target, tryout);

	for (guint i = 0; i < target->mutants->len; i++)
		far->duty[i] = tryout->effects[i] == EFFECT_KILLS;
	if (!effects_hold_kill(target, tryout->effects))
		g_clear_pointer(&far, case_free);
	return far;
}

void cases_add_far_sides(const Search *search, GPtrArray *cases, guint room)
{
	for (guint index = 0, count = cases->len; index < count && cases->len < room; index++) {
		const Case *edge = cases->pdata[index];
		g_autoptr(GPtrArray) across = try_across(search, edge);

		if (!across->len)
			continue;
		double number =
			stepped_number(edge->tryout->script, ((Tryout *)across->pdata[0])->script);
		Case *far =
			fabs(number) > SMALL_NUMBER && !end_alike(edge->tryout, across->pdata[0]) &&
					!holds_number(cases, number)
				? as_far_side(search->target, g_ptr_array_steal_index(across, 0))
				: nullptr;

		if (far)
			g_ptr_array_add(cases, far);
	}
}
