#include "worker/builtin/tryout.h"

#include "base/text.h"
#include "worker/builtin/bugs.h"
#include "worker/builtin/burden.h"
#include "worker/builtin/ecma/dialect.h"

enum {
	MAX_WHOLE_CHARS = 320, /* a larger value is asserted only where it matters */
	MAX_LEAF_CHARS = 240,
	MAX_ECHO_CHARS = 50,
};

/* The claims that a tryout offers, and which of them notices a change in each shot. */
typedef struct {
	const Tryout *tryout;
	const Target *target;
	GArray *claims;
	GHashTable *by_shot; /* index + 1 */
} Offer;

static void offer_clear(Offer *offer)
{
	g_array_unref(offer->claims);
	g_hash_table_unref(offer->by_shot);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Offer, offer_clear)

bool tryout_used(const Tryout *tryout, const char *what)
{
	json_each (item, json_get(tryout->seen, "used"))
		if (text_is(item->valuestring, what))
			return true;
	return false;
}

bool tryout_covers(const Tryout *tryout, const Mutant *mutant)
{
	return json_has_number(json_get(tryout->seen, "covered"), mutant->id);
}

const cJSON *tryout_step_view(const Tryout *tryout, guint step)
{
	json_each (view, json_get(tryout->seen, "views"))
		if (text_is(json_str(view, "of"), "step") &&
		    json_int(view, "index", 0) == (int)step + 1)
			return view;
	return nullptr;
}

const char *tryout_manner(const Tryout *tryout, guint step)
{
	return cJSON_GetStringValue(
		cJSON_GetArrayItem(json_get(tryout->seen, "steps"), (int)step + 1));
}

bool effects_hold_kill(const Target *target, const Effect *effects)
{
	for (guint i = 0; i < target->mutants->len; i++)
		if (effects[i] == EFFECT_KILLS &&
		    !((Mutant *)target->mutants->pdata[i])->whole_body)
			return true;
	return false;
}

bool tryout_threw(const Tryout *tryout)
{
	return json_get(tryout_step_view(tryout, tryout->script->count - 1), "error") != nullptr;
}

static bool is_sound(const Offer *offer, const cJSON *shot)
{
	if (json_get(shot, "flaw") ||
	    json_has_number(json_get(offer->tryout->seen, "again.shots"), json_int(shot, "id", 0)))
		return false;
	json_each (child, json_get(shot, "children"))
		if (!is_sound(offer, child))
			return false;
	return json_get(shot, "children") ||
	       !text_shows_accident(json_str(shot, "text"), offer->target->generator.hints);
}

static void note_shots(Offer *offer, const cJSON *shot, bool with_children)
{
	g_hash_table_insert(offer->by_shot, GINT_TO_POINTER(json_int(shot, "id", 0)),
			    GUINT_TO_POINTER(offer->claims->len));
	json_each (child, with_children ? json_get(shot, "children") : nullptr)
		note_shots(offer, child, true);
}

static void add_claim(Offer *offer, Claim claim)
{
	const char *text = json_str(claim.shot, "text");

	claim.cost += text ? (int)strlen(text) / 4 : 10;
	/* Of the parts that would do, one that holds something says more. */
	if (!claim.is_whole &&
	    text_in(text, STRINGS("\"\"", "null", "undefined", "false", "0", "[]")))
		claim.cost += 12;
	g_array_append_val(offer->claims, claim);
	note_shots(offer, claim.shot, claim.is_whole);
}

static void offer_parts(Offer *offer, const cJSON *view, const cJSON *shot, int cost)
{
	const char *kind = json_str(shot, "kind"), *text = json_str(shot, "text");
	bool is_steady = !json_has_number(json_get(offer->tryout->seen, "again.shots"),
					  json_int(shot, "id", 0));

	if (text_is(kind, "leaf") ? is_sound(offer, shot) && strlen(text) <= MAX_LEAF_CHARS
				  : text_is(kind, "array") && is_steady)
		add_claim(offer,
			  (Claim){ view, shot,
				   shot == json_get(view, "shot") && text_is(kind, "leaf"), cost });
	json_each (child, is_steady ? json_get(shot, "children") : nullptr)
		offer_parts(offer, view, child, cost + 2 + 20 * (json_str(child, "key")[0] == '_'));
}

static void offer_view(Offer *offer, const cJSON *view)
{
	const Script *script = offer->tryout->script;
	const cJSON *shot = json_get(view, "shot");
	const char *of = json_str(view, "of"), *text = json_str(shot, "text");
	int step = text_is(of, "step") ? json_int(view, "index", 0) - 1 : -1;
	int cost = step == (int)script->main ? 0 : step > (int)script->main ? 3 : 8;

	if (text_is(of, "step") && (step < 0 || script->steps[step].kind == STEP_MAKE) &&
	    !json_get(view, "error"))
		return;
	if (step >= 0 && script->steps[step].value->after && !*script->steps[step].value->after &&
	    !json_get(view, "error"))
		return; /* an assignment */
	if (text_is(of, "held") && !json_true(view, "changed"))
		cost += 10;
	bool has_whole = text && strlen(text) <= MAX_WHOLE_CHARS && is_sound(offer, shot);

	if (has_whole)
		add_claim(offer, (Claim){ view, shot, true, cost });
	/* To spell out a large argument again would bury what the call did to it. */
	if (!has_whole || (text_is(of, "held") && text_is(json_str(shot, "kind"), "object") &&
			   strlen(text) > MAX_ECHO_CHARS))
		offer_parts(offer, view, shot, cost);
}

static Offer offer_of(const Tryout *tryout, const Target *target)
{
	Offer offer = { tryout, target, g_array_new(false, false, sizeof(Claim)),
			g_hash_table_new(nullptr, nullptr) };

	json_each (view, json_get(tryout->seen, "views"))
		offer_view(&offer, view);
	return offer;
}

/* The cheapest claim that notices a mutant; one marked in `taken` is free. nullptr if none does. */
static const Claim *best_claim(const Offer *offer, const cJSON *mutant, const bool *taken)
{
	const Claim *best = nullptr;

	json_each (id, json_get(mutant, "shots")) {
		guint place = GPOINTER_TO_UINT(
			g_hash_table_lookup(offer->by_shot, GINT_TO_POINTER(id->valueint)));
		const Claim *claim =
			place ? &g_array_index(offer->claims, Claim, place - 1) : nullptr;

		if (claim && taken && taken[place - 1])
			return claim;
		if (claim && (!best || claim->cost < best->cost))
			best = claim;
	}
	return best;
}

static int index_of_mutant(const Target *target, const cJSON *mutant)
{
	for (guint i = 0; i < target->mutants->len; i++)
		if (((Mutant *)target->mutants->pdata[i])->id == json_int(mutant, "id", 0))
			return (int)i;
	return -1;
}

/* What a test states whatever it is meant to catch: what the call gave, and what was thrown. */
static bool is_headline(const Tryout *tryout, const Claim *claim)
{
	return json_get(claim->view, "error") ||
	       (claim->is_whole && claim->view == tryout_step_view(tryout, tryout->script->main) &&
		!text_is(json_str(claim->shot, "text"), "undefined") &&
		strlen(json_str(claim->shot, "text")) < MAX_WHOLE_CHARS / 3);
}

/* For a case that only breaks mutants: the claim that says most for least. */
static guint plainest_claim(const Offer *offer)
{
	guint best = 0;
	int lowest = G_MAXINT;

	for (guint i = 0; i < offer->claims->len; i++) {
		const Claim *claim = &g_array_index(offer->claims, Claim, i);
		int cost = claim->cost +
			   30 * text_in(json_str(claim->shot, "text"), STRINGS("undefined", "[]"));

		if (text_in(json_str(claim->view, "of"), STRINGS("held", "subject")) &&
		    !json_true(claim->view, "changed"))
			cost += 30;

		if (cost < lowest) {
			lowest = cost;
			best = i;
		}
	}
	return best;
}

GArray *tryout_claims(const Tryout *tryout, const Target *target, const bool *duty)
{
	g_auto(Offer) offer = offer_of(tryout, target);
	g_autofree bool *taken = g_new0(bool, offer.claims->len + 1);
	const Claim *first = &g_array_index(offer.claims, Claim, 0);
	GArray *claims = g_array_new(false, false, sizeof(Claim));

	for (guint i = 0; i < offer.claims->len; i++)
		taken[i] = is_headline(tryout, first + i);
	json_each (mutant, json_get(tryout->seen, "mutants")) {
		int index = index_of_mutant(target, mutant);
		const Claim *claim =
			index >= 0 && duty[index] ? best_claim(&offer, mutant, taken) : nullptr;

		if (claim)
			taken[claim - first] = true;
	}
	for (guint i = 0; i < offer.claims->len; i++)
		if (taken[i])
			g_array_append_val(claims, first[i]);
	if (!claims->len && offer.claims->len)
		g_array_append_val(claims, first[plainest_claim(&offer)]);
	return claims;
}

static const char *flaw_of(const Tryout *tryout, const Target *target)
{
	if (json_true(tryout->seen, "hung"))
		return "never returns";
	for (guint i = 0; i < tryout->script->count; i++) {
		const cJSON *view = tryout_step_view(tryout, i);
		const char *flaw = json_str(view, "shot.flaw"), *text = json_str(view, "shot.text");

		if (error_is_accident(json_get(view, "error")))
			return arena_printf(target->arena, "throws %s: %s",
					    json_str(view, "error.name"),
					    json_str(view, "error.excerpt"));
		if (flaw && (text || text_is(flaw, "Invalid Date")))
			return arena_printf(target->arena, "returns %s", text ? text : flaw);
	}
	return nullptr;
}

static bool is_usable(const Tryout *tryout, const Offer *offer)
{
	g_assert(tryout->script->count > 0 && tryout->script->count <= SCRIPT_MAX_STEPS);
	g_autoptr(GPtrArray) values = script_values(tryout->script);
	const Step *last = &tryout->script->steps[tryout->script->count - 1];
	const cJSON *ending = tryout_step_view(tryout, tryout->script->count - 1);
	const char *again = json_str(tryout->seen, "again.end");
	bool threw = tryout_threw(tryout);

	if (tryout->flaw || !offer->claims->len || json_true(tryout->seen, "stray") ||
	    tryout_used(tryout, "network") || tryout_used(tryout, "exit") ||
	    (again && !text_is(again, "differs")))
		return false;
	if (json_true(tryout->seen, "lingers") && !offer->target->may_linger)
		return false;
	if (threw && (last->kind == STEP_WAIT || !*json_str(ending, "error.excerpt") ||
		      !is_sound(offer, json_get(ending, "shot"))))
		return false;
	/* What a function makes of a wrong argument is no behaviour to record, unless it objects.
	 */
	array_each (Value, value, values)
		if (value->ill_typed &&
		    (!threw || tryout->script->count - 1 != tryout->script->main))
			return false;
	return true;
}

static Tryout *tryout_new(const Target *target, const Script *script, cJSON *seen)
{
	Tryout *tryout = g_new(Tryout, 1);
	int ran = json_count(seen, "steps") - 1;

	*tryout = (Tryout){ script, seen, .effects = g_new0(Effect, target->mutants->len + 1) };
	if (ran <= (int)script->main)
		return tryout;
	if (ran < (int)script->count) {
		Script *cut = script_copy(target, script);

		cut->count = (guint)ran;
		tryout->script = cut;
	}
	g_auto(Offer) offer = offer_of(tryout, target);

	tryout->flaw = flaw_of(tryout, target);
	tryout->is_usable = is_usable(tryout, &offer) && !bug_is_listed(target, script);
	tryout->cost = tryout_burden(tryout);
	json_each (mutant, tryout->is_usable ? json_get(seen, "mutants") : nullptr) {
		int index = index_of_mutant(target, mutant);

		if (index >= 0 && !text_is(json_str(mutant, "end"), "differs"))
			tryout->effects[index] = EFFECT_BREAKS;
		else if (index >= 0 && best_claim(&offer, mutant, nullptr))
			tryout->effects[index] = EFFECT_KILLS;
	}
	return tryout;
}

void tryout_free(Tryout *tryout)
{
	if (!tryout)
		return;
	cJSON_Delete(tryout->seen);
	g_free(tryout->effects);
	g_free(tryout);
}

GPtrArray *tryouts_run(Explorer *explorer, const Target *target, const GPtrArray *scripts,
		       const GPtrArray *mutants)
{
	g_autoptr(cJSON) answers =
		scripts->len ? explorer_examine(explorer, target, scripts, mutants) : nullptr;
	GPtrArray *tryouts = g_ptr_array_new_with_free_func((GDestroyNotify)tryout_free);

	array_each (Script, script, scripts)
		if (json_first(answers))
			g_ptr_array_add(tryouts, tryout_new(target, script,
							    cJSON_DetachItemFromArray(answers, 0)));
	return tryouts;
}
