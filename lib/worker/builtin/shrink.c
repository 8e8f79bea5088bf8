#include "worker/builtin/shrink.h"

#include "base/text.h"

enum {
	SHRINK_BATCH = 8,
	SHRINK_BUDGET = 240, /* scripts, for one case */
	RIVALS = 40,
	PLAIN_COST = 40, /* a case that costs less needs no rival */
	CLEAR_GAIN = 6,
};

/* What a replacement for a case must still do. */
typedef struct {
	const Target *target;
	const bool *duty;
	const Effect *effects;
} Promise;

static int compare_scripts(const void *a, const void *b)
{
	return script_cost(*(Script **)a) - script_cost(*(Script **)b);
}

/* Takes the cheapest tryout that holds and costs less than `limit` out of the list; or nullptr. */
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
	return best < tryouts->len ? g_ptr_array_steal_index(tryouts, best) : nullptr;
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
		Tryout *better = nullptr;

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

/* Shrinking keeps a case's outline. Another one altogether may do its work with no cast or throw.
 */
static Tryout *find_rival(const Search *search, const Tryout *tryout, const GPtrArray *mutants,
			  const Promise *promise)
{
	Target *target = search->target;
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();

	for (int i = 0; tryout->cost >= PLAIN_COST && i < RIVALS; i++) {
		const Script *script = i % 2 && target->entries->len
					       ? script_generate(target)
					       : script_vary(target, tryout->script, false);

		if (script_cost(script) < tryout->cost - CLEAR_GAIN)
			g_ptr_array_add(scripts, (void *)script);
	}
	g_autoptr(GPtrArray) tryouts = tryouts_run(search->explorer, target, scripts, mutants);

	return take_best(tryouts, tryout->cost - CLEAR_GAIN, keeps_promise, promise);
}

void case_shrink(const Search *search, Case *chosen)
{
	Target *target = search->target;
	g_autoptr(GPtrArray) mutants = mutants_marked(target, chosen->duty);
	g_autofree Effect *effects =
		g_memdup2(chosen->tryout->effects, (target->mutants->len + 1) * sizeof(Effect));
	Promise promise = { target, chosen->duty, effects };

	chosen->tryout = tryout_shrink(search->explorer, target, chosen->tryout, mutants,
				       keeps_promise, &promise);
	Tryout *rival = find_rival(search, chosen->tryout, mutants, &promise);

	if (rival) {
		tryout_free(chosen->tryout);
		chosen->tryout = tryout_shrink(search->explorer, target, rival, mutants,
					       keeps_promise, &promise);
	}
}

bool case_replace(const Target *target, Case *chosen, GPtrArray *tryouts, int limit)
{
	Tryout *other = take_best(tryouts, limit, keeps_promise,
				  &(Promise){ target, chosen->duty, chosen->tryout->effects });

	if (!other)
		return false;
	tryout_free(chosen->tryout);
	chosen->tryout = other;
	return true;
}
