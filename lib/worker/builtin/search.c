#include "worker/builtin/search.h"

#include "base/text.h"
#include "inputs/pattern.h"
#include "worker/builtin/borrow.h"
#include "worker/builtin/bugs.h"
#include "worker/builtin/precedents.h"

enum {
	FIRST_BATCH = 12,
	BATCH = 24,
	BASE_BUDGET = 240,
	BUDGET_PER_MUTANT = 30,
	MAX_BUDGET = 1500,
	PATIENCE = 192, /* scripts without progress */
	PATIENCE_PER_MUTANT = 4,
	FIRST_PATIENCE = 480, /* the same, until there is a kill */
	MAX_PROVEN = 12,
	BORROW_AFTER = 84, /* scripts of our own making */
	LINGER_AFTER = 160,
	MAX_SOLUTIONS = 4, /* that are tried at once for a new script */
	MAX_OPEN_SOLUTIONS = 12,
	SAMPLES_OF_A_PATTERN = 3,
	MAX_SCRIPT_COST = 900,
};

typedef struct {
	Search *search;
	Effect *best;       /* by mutant */
	bool *covered;      /* by mutant, in a usable tryout */
	bool *reached;      /* by mutant, in any tryout */
	GPtrArray *corpus;  /* Tryout */
	GPtrArray *waiting; /* Script: to be tried, the last first, before any are left to chance */
	GPtrArray *lingering; /* Script: those that were unusable because they linger */
	GHashTable *tried;    /* by script_key() */
	bool has_kill, has_timers;
} Progress;

static bool is_alive(const Progress *progress, guint index)
{
	return progress->best[index] == EFFECT_NONE ||
	       (progress->best[index] == EFFECT_BREAKS && !progress->has_kill);
}

static GPtrArray *alive_mutants(const Progress *progress)
{
	const GPtrArray *mutants = progress->search->target->mutants;
	GPtrArray *alive = g_ptr_array_new();

	for (guint i = 0; i < mutants->len; i++)
		if (is_alive(progress, i))
			g_ptr_array_add(alive, mutants->pdata[i]);
	return alive;
}

static bool covers_any(const Tryout *tryout, const GPtrArray *mutants)
{
	array_each (Mutant, mutant, mutants)
		if (tryout_covers(tryout, mutant))
			return true;
	return false;
}

static bool works(const Tryout *tryout)
{
	return tryout->is_usable && !tryout_threw(tryout);
}

/* One that runs the code of a mutant that is still alive, if there is any. */
static const Tryout *pick_parent(const Progress *progress, const GPtrArray *alive)
{
	Generator *generator = &progress->search->target->generator;
	g_autoptr(GPtrArray) near = g_ptr_array_new();
	const Mutant *aim = pick(generator, alive);

	array_each (Tryout, tryout, progress->corpus)
		if (tryout_covers(tryout, aim))
			g_ptr_array_add(near, tryout);
	if (!near->len)
		array_each (Tryout, tryout, progress->corpus)
			if (covers_any(tryout, progress->search->target->mutants))
				g_ptr_array_add(near, tryout);
	const GPtrArray *parents = near->len ? near : progress->corpus;

	guint one = pick_index(generator, parents->len),
	      other = pick_index(generator, parents->len);
	const Tryout *earlier = parents->pdata[MIN(one, other)],
		     *later = parents->pdata[MAX(one, other)];

	/* The later that one was kept, the deeper it has got; but a call that works leads further.
	 */
	return works(earlier) && !works(later) && chance(generator, 75) ? earlier : later;
}

static const Value *side_of(Arena *arena, const cJSON *side)
{
	return cJSON_IsString(side) ? value_string(arena, arena_text(arena, side->valuestring))
				    : value_number(arena, side->valuedouble);
}

static void solve(Target *target, const Script *script, const cJSON *sides, GPtrArray *solved)
{
	Arena *arena = target->arena;
	const char *pattern = json_str(sides, "pattern");
	const Value *left = side_of(arena, json_get(sides, "left"));

	if (!pattern)
		script_solve(target, script,
			     &(Comparison){ left, side_of(arena, json_get(sides, "right")) },
			     solved);
	for (int i = 0; pattern && i < SAMPLES_OF_A_PATTERN; i++) {
		const char *sample =
			arena_keep(arena, pattern_sample(pattern, target->generator.rand));

		script_solve(target, script, &(Comparison){ left, value_string(arena, sample) },
			     solved);
	}
}

/* Append up to `count` scripts that may turn a comparison of the tryout: an open one, or another.
 */
static void add_solutions(Target *target, const Tryout *tryout, bool open, guint count,
			  GPtrArray *scripts)
{
	g_autoptr(GPtrArray) solved = g_ptr_array_new();

	json_each (sides, json_get(tryout->seen, "compared"))
		if (json_true(sides, "open") == open)
			solve(target, tryout->script, sides, solved);
	for (; count && solved->len; count--)
		g_ptr_array_add(scripts,
				g_ptr_array_steal_index(
					solved, pick_index(&target->generator, solved->len)));
}

/* A delay shows between the last moment before a timer and the moment itself. */
static void add_waits(const Target *target, const Tryout *tryout, GPtrArray *scripts)
{
	json_each (due, json_get(tryout->seen, "due"))
		for (int early = 0; early <= 1; early++)
			g_ptr_array_add(scripts, (void *)script_waiting(target, tryout->script,
									due->valuedouble - early));
}

static bool leaves_timer(const Tryout *tryout)
{
	const Script *script = tryout->script;

	return json_count(tryout->seen, "due") &&
	       script->steps[script->count - 1].kind != STEP_WAIT;
}

static const Script *next_script(const Progress *progress, const GPtrArray *alive)
{
	Target *target = progress->search->target;
	Generator *generator = &target->generator;
	bool is_fresh = target->entries->len && (!progress->corpus->len || chance(generator, 30));
	const Tryout *parent = is_fresh ? nullptr : pick_parent(progress, alive);

	if (parent && !progress->waiting->len && chance(generator, 25))
		add_solutions(target, parent, chance(generator, 50), 1, progress->waiting);
	if (parent && !progress->waiting->len && chance(generator, 10))
		add_waits(target, parent, progress->waiting);
	if (progress->waiting->len)
		return g_ptr_array_steal_index(progress->waiting, progress->waiting->len - 1);
	const Script *script = parent ? parent->script : script_generate(target);

	for (int edits = 0; parent && edits < 4 && (!edits || chance(generator, 45)); edits++)
		script = script_vary(target, script, progress->has_timers);
	return parent && script_cost(script) > MAX_SCRIPT_COST ? parent->script : script;
}

static void note_instances(Generator *generator, const Tryout *tryout)
{
	g_autoptr(GPtrArray) values = script_values(tryout->script);

	array_each (Value, value, values)
		if (value->kind == VALUE_CALL && value->signature && value->shape && value->count &&
		    generator->proven->len < MAX_PROVEN)
			g_ptr_array_add(generator->proven, value);
}

static void note_obstacle(Search *search, const Tryout *tryout)
{
	g_autoptr(GPtrArray) values = script_values(tryout->script);

	array_each (Value, value, values)
		if (value->ill_typed)
			return;
	if (tryout_used(tryout, "network"))
		search->obstacle = "uses the network";
	else if (tryout_used(tryout, "exit"))
		search->obstacle = "ends the process";
	else if (!search->obstacle && tryout->flaw)
		search->obstacle = tryout->flaw;
	else if (!search->obstacle && json_get(tryout->seen, "again"))
		search->obstacle = "gives something else each time";
	if (bug_is_credible(tryout) &&
	    (!search->suspect || script_cost(tryout->script) < script_cost(search->suspect)))
		search->suspect = tryout->script;
}

/* True if the tryout is news. */
static bool weigh(Progress *progress, const Tryout *tryout)
{
	Search *search = progress->search;
	const GPtrArray *mutants = search->target->mutants;
	bool has_effect = false, covers_more = false;

	for (guint i = 0; i < mutants->len; i++) {
		const Mutant *mutant = mutants->pdata[i];
		bool *known = tryout->is_usable ? progress->covered : progress->reached;

		if (tryout_covers(tryout, mutant)) {
			covers_more |= !known[i];
			search->ran = progress->reached[i] = known[i] = true;
		}
		has_effect |= tryout->effects[i] > progress->best[i];
		progress->best[i] = MAX(progress->best[i], tryout->effects[i]);
	}
	progress->has_kill = effects_hold_kill(search->target, progress->best);
	progress->has_timers |= tryout_used(tryout, "timers") || tryout_used(tryout, "clock");
	search->target->draws_random |= tryout_used(tryout, "random");
	note_obstacle(search, tryout);
	if (json_true(tryout->seen, "lingers") && !tryout->is_usable &&
	    progress->lingering->len < BATCH)
		g_ptr_array_add(progress->lingering, (void *)tryout->script);
	if (!tryout_threw(tryout) &&
	    json_count(tryout->seen, "steps") > (int)tryout->script->main + 1)
		note_instances(&search->target->generator, tryout);
	if (has_effect)
		g_ptr_array_add(search->promising, (void *)tryout->script);
	return has_effect || covers_more;
}

static bool has_any_effect(const Tryout *tryout, guint mutants)
{
	for (guint i = 0; i < mutants; i++)
		if (tryout->effects[i])
			return true;
	return false;
}

/* Returns how many scripts were run since the last news, or -1 if none could be. */
static int run_batch(Progress *progress, const GPtrArray *scripts, const GPtrArray *alive, int idle,
		     bool is_first)
{
	Search *search = progress->search;
	g_autoptr(GPtrArray) tryouts =
		tryouts_run(search->explorer, search->target, scripts, alive);

	for (guint i = 0; i < tryouts->len; i++) {
		Tryout *tryout = tryouts->pdata[i];

		idle++;
		bool is_news = weigh(progress, tryout);

		/* One that is no news may be the plainer way to say the same. */
		if (!is_news && is_first && has_any_effect(tryout, search->target->mutants->len))
			g_ptr_array_add(search->promising, (void *)tryout->script);
		if (!is_news && leaves_timer(tryout) && covers_any(tryout, alive) &&
		    chance(&search->target->generator, 25))
			add_waits(search->target, tryout, progress->waiting);
		if (is_news || json_true(tryout->seen, "branches") ||
		    (is_first && !tryout->script->entry->type)) {
			add_waits(search->target, tryout, progress->waiting);
			add_solutions(search->target, tryout, false, MAX_SOLUTIONS,
				      progress->waiting);
			add_solutions(search->target, tryout, true, MAX_OPEN_SOLUTIONS,
				      progress->waiting);
			g_ptr_array_add(progress->corpus, g_steal_pointer(&tryouts->pdata[i]));
			idle = is_news ? 0 : MAX(idle - BATCH, 0);
		}
	}
	return tryouts->len ? idle : -1;
}

static bool should_go_on(const Progress *progress, int spent, int idle)
{
	guint mutants = progress->search->target->mutants->len;
	int budget = (int)MIN(BASE_BUDGET + BUDGET_PER_MUTANT * mutants, MAX_BUDGET);
	int patience = PATIENCE + (int)MIN(PATIENCE_PER_MUTANT * mutants, PATIENCE);

	if (idle < 0)
		return false;
	return progress->has_kill ? spent < budget && idle < patience : idle < FIRST_PATIENCE;
}

/* A case that cannot be run twice is hard to put beside others, so it is the last resort. */
static void allow_lingering(const Progress *progress, GPtrArray *scripts)
{
	Target *target = progress->search->target;

	if (progress->has_kill || target->may_linger || !progress->lingering->len)
		return;
	target->may_linger = true;
	g_hash_table_remove_all(progress->tried);
	g_ptr_array_extend(scripts, progress->lingering, nullptr, nullptr);
}

/* Chance comes up with the same script again and again. Returns how many were dropped. */
static int drop_repeats(const Progress *progress, GPtrArray *scripts)
{
	guint count = scripts->len;

	for (guint i = 0; i < scripts->len;)
		if (g_hash_table_add(progress->tried, script_key(scripts->pdata[i])))
			i++;
		else
			g_ptr_array_remove_index(scripts, i);
	return (int)(count - scripts->len);
}

static void explore(Progress *progress, GPtrArray *scripts)
{
	Search *search = progress->search;
	Target *target = search->target;
	bool has_borrowed = false;

	for (int spent = 0, idle = 0; should_go_on(progress, spent, idle);) {
		g_autoptr(GPtrArray) alive = alive_mutants(progress);
		bool borrows = !has_borrowed && (spent >= BORROW_AFTER || !target->entries->len);

		if (!alive->len)
			break;
		if (has_borrowed && spent >= LINGER_AFTER)
			allow_lingering(progress, scripts);
		if (borrows)
			precedents_find(search->explorer, target, alive, scripts);
		has_borrowed |= borrows;
		while ((target->entries->len || progress->corpus->len) &&
		       scripts->len < (spent ? BATCH : FIRST_BATCH))
			g_ptr_array_add(scripts, (void *)next_script(progress, alive));
		bool is_first = borrows || !spent;

		spent += (int)scripts->len;
		idle += drop_repeats(progress, scripts);
		if (scripts->len || (!target->entries->len && !progress->corpus->len))
			idle = run_batch(progress, scripts, alive, idle, is_first);
		search->spent += (int)scripts->len;
		g_ptr_array_set_size(scripts, 0);
	}
}

static void try_proposed(Progress *progress, GPtrArray *scripts)
{
	Module *module = progress->search->target->module;
	g_autoptr(GPtrArray) alive = alive_mutants(progress);

	g_ptr_array_extend(scripts, scripts_borrowed(module, module->test_path), nullptr, nullptr);
	if (scripts->len)
		run_batch(progress, scripts, alive, 0, true);
}

void search_run(Search *search, const GPtrArray *seeds)
{
	Target *target = search->target;
	guint count = target->mutants->len;
	g_autofree Effect *best = g_memdup2(search->settled, (count + 1) * sizeof(Effect));
	g_autofree bool *covered = g_new0(bool, count + 1), *reached = g_new0(bool, count + 1);
	g_autoptr(GPtrArray) corpus = g_ptr_array_new_with_free_func((GDestroyNotify)tryout_free);
	g_autoptr(GPtrArray) scripts = g_ptr_array_copy((GPtrArray *)seeds, nullptr, nullptr);
	g_autoptr(GHashTable) tried =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	Progress progress = {
		.search = search,
		.best = best,
		.covered = covered,
		.reached = reached,
		.corpus = corpus,
		.waiting = arena_list(target->arena),
		.lingering = arena_list(target->arena),
		.tried = tried,
		.has_kill = effects_hold_kill(target, best),
	};

	search->promising = arena_list(target->arena);
	if (target->module->assignment->proposed_calls) {
		try_proposed(&progress, scripts);
		return;
	}
	target->generator.plain = true;
	if (target->entries->len)
		g_ptr_array_add(scripts, (void *)script_generate(target));
	target->generator.plain = false;
	explore(&progress, scripts);
}
