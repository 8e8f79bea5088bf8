#include "worker/builtin/choose.h"

#include "base/text.h"
#include "worker/builtin/refine.h"
#include "worker/builtin/shrink.h"

enum {
	COST_OF_A_MUTANT = 60 /* a case may be this much more to read for each further mutant */
};

Case *case_new(const Target *target, Tryout *tryout)
{
	Case *chosen = g_new(Case, 1);

	*chosen = (Case){ tryout, g_new0(bool, target->mutants->len + 1) };
	return chosen;
}

void case_free(Case *chosen)
{
	if (!chosen)
		return;
	tryout_free(chosen->tryout);
	g_free(chosen->duty);
	g_free(chosen);
}

/* Until there is a kill, one is news even where the mutant is already known to break. */
static bool is_news(const Tryout *tryout, const Effect *done, guint index, bool needs_kill)
{
	return (tryout->effects[index] && !done[index]) ||
	       (needs_kill && tryout->effects[index] == EFFECT_KILLS);
}

static Case *take_case(const Target *target, GPtrArray *tryouts, Effect *done)
{
	bool needs_kill = !effects_hold_kill(target, done);
	guint count = target->mutants->len, best = tryouts->len;
	int highest = G_MININT;

	for (guint t = 0; t < tryouts->len; t++) {
		const Tryout *tryout = tryouts->pdata[t];
		int news = 0;

		for (guint i = 0; i < count; i++)
			news += is_news(tryout, done, i, needs_kill);
		int worth = news * COST_OF_A_MUTANT - tryout->cost -
			    (tryout_threw(tryout) ? COST_OF_A_MUTANT / 2 : 0);

		if (news && worth > highest &&
		    (!needs_kill || effects_hold_kill(target, tryout->effects))) {
			highest = worth;
			best = t;
		}
	}
	if (best == tryouts->len)
		return nullptr;
	Case *chosen = case_new(target, g_ptr_array_steal_index(tryouts, best));

	for (guint i = 0; i < count; i++) {
		chosen->duty[i] = is_news(chosen->tryout, done, i, needs_kill);
		done[i] = chosen->duty[i] ? chosen->tryout->effects[i] : done[i];
	}
	return chosen;
}

/* Another case that does to a mutant at least what this one does; nullptr if there is none. */
static Case *stand_in(const GPtrArray *cases, const Case *chosen, guint index, Effect needed)
{
	array_each (Case, other, cases)
		if (other != chosen && other->tryout->effects[index] >= needed)
			return other;
	return nullptr;
}

static void drop_redundant(const Target *target, GPtrArray *cases)
{
	for (guint at = cases->len; at-- > 0;) {
		const Case *chosen = cases->pdata[at];
		bool is_needed = false;

		for (guint i = 0; i < target->mutants->len; i++)
			is_needed |= chosen->duty[i] &&
				     !stand_in(cases, chosen, i, chosen->tryout->effects[i]);
		if (is_needed)
			continue;
		for (guint i = 0; i < target->mutants->len; i++)
			if (chosen->duty[i])
				stand_in(cases, chosen, i, chosen->tryout->effects[i])->duty[i] =
					true;
		g_ptr_array_remove_index(cases, at);
	}
}

static GPtrArray *cover(const Search *search, const GPtrArray *scripts, guint room)
{
	const Target *target = search->target;
	g_autoptr(GPtrArray) tryouts =
		tryouts_run(search->explorer, target, scripts, target->mutants);
	g_autofree Effect *done =
		g_memdup2(search->settled, (target->mutants->len + 1) * sizeof(Effect));
	GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);

	for (Case *chosen; cases->len < room && (chosen = take_case(target, tryouts, done));) {
		g_ptr_array_add(cases, chosen);
		drop_redundant(target, cases);
	}
	return cases;
}

GPtrArray *cases_choose(const Search *search, guint room)
{
	g_autoptr(GPtrArray) first = cover(search, search->promising, room);
	g_autoptr(GPtrArray) shrunk = g_ptr_array_new();

	array_each (Case, chosen, first) {
		case_shrink(search, chosen);
		g_ptr_array_add(shrunk, (void *)chosen->tryout->script);
	}
	/* Shrinking changes what else a case catches, so the duties are dealt again. */
	GPtrArray *cases = cover(search, shrunk, room);

	cases_split(search, cases, room);
	cases_close_in(search, cases);
	drop_redundant(search->target, cases);
	cases_add_far_sides(search, cases, room);
	return cases;
}
