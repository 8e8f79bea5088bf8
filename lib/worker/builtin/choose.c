#include "worker/builtin/choose.h"

#include "base/text.h"

enum {
	SHRINK_BATCH = 8,
	SHRINK_BUDGET = 200,   /* scripts, for one case */
	COST_OF_A_MUTANT = 60, /* a case may be this much more to read for each further mutant */
};

/* What a replacement for a case must still do. */
typedef struct {
	const Target *target;
	const bool *duty;
	const Effect *effects;
} Promise;

void case_free(Case *chosen)
{
	if (!chosen)
		return;
	tryout_free(chosen->tryout);
	g_free(chosen->duty);
	g_free(chosen);
}

static int compare_scripts(const void *a, const void *b)
{
	return script_cost(*(Script **)a) - script_cost(*(Script **)b);
}

/* Takes the cheapest tryout that holds and costs less than `limit` out of the list; or NULL. */
static Tryout *take_best(GPtrArray *tryouts, int limit, TryoutTest *holds, const void *data)
{
	guint best = tryouts->len;

	for (guint i = 0; i < tryouts->len; i++) {
		const Tryout *tryout = tryouts->pdata[i];

		if (tryout->cost < limit && holds(tryout, data)) {
			limit = tryout->cost;
			best = i;
		}
	}
	return best < tryouts->len ? g_ptr_array_steal_index(tryouts, best) : NULL;
}

/*
 * The largest cuts are tried first. One that failed mostly fails again, so each pass goes on from
 * where the last one succeeded, and only starts over at the end.
 */
Tryout *tryout_shrink(Explorer *explorer, Target *target, Tryout *tryout, const GPtrArray *mutants,
		      TryoutTest *holds, const void *data)
{
	guint from = 0;
	bool has_changed = false;

	for (int spent = 0; spent < SHRINK_BUDGET;) {
		g_autoptr(GPtrArray) simpler = g_ptr_array_new();
		g_autoptr(GPtrArray) batch = g_ptr_array_new();
		Tryout *better = NULL;

		script_simplify(target, tryout->script, simpler);
		g_ptr_array_sort(simpler, compare_scripts);
		for (; !better && from < simpler->len && spent < SHRINK_BUDGET;
		     from += better ? 0 : SHRINK_BATCH) {
			g_ptr_array_set_size(batch, 0);
			for (guint i = from; i < simpler->len && batch->len < SHRINK_BATCH; i++)
				g_ptr_array_add(batch, simpler->pdata[i]);
			g_autoptr(GPtrArray) tryouts =
				tryouts_run(explorer, target, batch, mutants);

			better = take_best(tryouts, tryout->cost, holds, data);
			spent += SHRINK_BATCH;
		}
		if (better) {
			tryout_free(tryout);
			tryout = better;
			has_changed = from > 0 || has_changed;
		} else if (has_changed) {
			from = 0;
			has_changed = false;
		} else {
			break;
		}
	}
	return tryout;
}

static bool keeps_promise(const Tryout *tryout, const void *data)
{
	const Promise *promise = data;

	for (guint i = 0; i < promise->target->mutants->len; i++)
		if (promise->duty[i] && tryout->effects[i] < promise->effects[i])
			return false;
	return tryout->is_usable;
}

static GPtrArray *mutants_marked(const Target *target, const bool *marks)
{
	GPtrArray *mutants = g_ptr_array_new();

	for (guint i = 0; i < target->mutants->len; i++)
		if (marks[i])
			g_ptr_array_add(mutants, target->mutants->pdata[i]);
	return mutants;
}

static void shrink_case(const Search *search, Case *chosen)
{
	Target *target = search->target;
	g_autoptr(GPtrArray) mutants = mutants_marked(target, chosen->duty);
	g_autofree Effect *effects =
		g_memdup2(chosen->tryout->effects, (target->mutants->len + 1) * sizeof(Effect));

	chosen->tryout = tryout_shrink(search->explorer, target, chosen->tryout, mutants,
				       keeps_promise, &(Promise){ target, chosen->duty, effects });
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
			    (tryout_threw(tryout) ? COST_OF_A_MUTANT : 0);

		if (news && worth > highest &&
		    (!needs_kill || effects_hold_kill(target, tryout->effects))) {
			highest = worth;
			best = t;
		}
	}
	if (best == tryouts->len)
		return NULL;
	Case *chosen = g_new(Case, 1);

	*chosen = (Case){ g_ptr_array_steal_index(tryouts, best), g_new0(bool, count + 1) };
	for (guint i = 0; i < count; i++) {
		chosen->duty[i] = is_news(chosen->tryout, done, i, needs_kill);
		done[i] = chosen->duty[i] ? chosen->tryout->effects[i] : done[i];
	}
	return chosen;
}

/* Another case that does to a mutant at least what this one does; NULL if there is none. */
static Case *stand_in(const GPtrArray *cases, const Case *chosen, guint index, Effect needed)
{
	array_each (Case, other, cases)
		if (other != chosen && other->tryout->effects[index] >= needed)
			return other;
	return NULL;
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

/* Where a case sits on a boundary, move another one to just across it: 4999 beside 5000. */
static void show_both_sides(const Search *search, GPtrArray *cases, const Case *edge)
{
	Target *target = search->target;
	g_autoptr(GPtrArray) neighbours = g_ptr_array_new();

	script_step_numbers(target, edge->tryout->script, neighbours);
	g_ptr_array_set_size(neighbours, (int)MIN(neighbours->len, SHRINK_BATCH));
	g_autoptr(GPtrArray) tryouts =
		tryouts_run(search->explorer, target, neighbours, target->mutants);

	array_each (Case, other, cases) {
		Tryout *across =
			other == edge
				? NULL
				: take_best(tryouts, other->tryout->cost + COST_OF_A_MUTANT / 3,
					    keeps_promise,
					    &(Promise){ target, other->duty,
							other->tryout->effects });

		if (across) {
			tryout_free(other->tryout);
			other->tryout = across;
			return;
		}
	}
}

GPtrArray *cases_choose(const Search *search, guint room)
{
	g_autoptr(GPtrArray) first = cover(search, search->promising, room);
	g_autoptr(GPtrArray) shrunk = g_ptr_array_new();

	array_each (Case, chosen, first) {
		shrink_case(search, chosen);
		g_ptr_array_add(shrunk, (void *)chosen->tryout->script);
	}
	/* Shrinking changes what else a case catches, so the duties are dealt again. */
	GPtrArray *cases = cover(search, shrunk, room);

	array_each (Case, chosen, cases)
		if (guards_boundary(search->target, chosen))
			show_both_sides(search, cases, chosen);
	drop_redundant(search->target, cases);
	return cases;
}
