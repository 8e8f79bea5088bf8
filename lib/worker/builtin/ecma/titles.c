/* Names for cases. They say what was observed and for what input, and never guess at an intent. */
#include "base/text.h"
#include "worker/builtin/draft.h"
#include "worker/builtin/ecma/dialect.h"

enum {
	MAX_VALUE_CHARS = 36,
	MAX_FACT_CHARS = 28,
	USUAL_FACTS = 3,
	USUAL_CHARS = 50, /* of the facts together, after the first */
	MAX_FACTS = 8,
};

static gboolean plain_date(const GMatchInfo *match, GString *out, void *data)
{
	int parts[6] = { 0 };

	(void)data;
	for (int i = 0; i < 6; i++) {
		g_autofree char *digits = g_match_info_fetch(match, i + 1);

		parts[i] = digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
	}
	g_string_append_printf(out, "%d-%02d-%02d", parts[0], parts[1] + 1, parts[2]);
	if (parts[3] || parts[4] || parts[5])
		g_string_append_printf(out, parts[5] ? " %02d:%02d:%02d" : " %02d:%02d", parts[3],
				       parts[4], parts[5]);
	return false;
}

/* Source text as one would say it: 2024-01-15 for new Date(2024, 0, 15). */
static const char *spoken(Arena *arena, const char *text)
{
	static GRegex *local, *wrapped;

	if (!local) {
		local = g_regex_new("new Date\\((\\d+), (\\d+), (\\d+)(?:, (\\d+))?(?:, "
				    "(\\d+))?(?:, (\\d+))?[, \\d]*\\)",
				    0, 0, NULL);
		wrapped = g_regex_new("new Date\\(\"(.*?)\"\\)|\\$held\\d+|\\bnew (?=[A-Z]\\w*\\()",
				      0, 0, NULL);
	}
	g_autofree char *dated =
		g_regex_replace_eval(local, text, -1, 0, 0, plain_date, NULL, NULL);

	return arena_keep(arena, g_regex_replace(wrapped, dated, -1, 0, "\\1", 0, NULL));
}

static bool is_short(const char *text, long limit)
{
	return text && g_utf8_strlen(text, -1) <= limit;
}

static const char *cut(Arena *arena, const char *text)
{
	if (is_short(text, MAX_VALUE_CHARS))
		return text;
	const char *end = g_utf8_offset_to_pointer(text, MAX_VALUE_CHARS - 4);

	return arena_printf(arena, "%.*s...%s", (int)(end - text), text, *text == '"' ? "\"" : "");
}

/* "kind "min"", for the first claimed leaf under a shot, or else for the first leaf. */
static const char *detail_of(const Draft *draft, const cJSON *shot, bool must_be_claimed)
{
	Arena *arena = draft->target->arena;

	json_each (child, json_get(shot, "children")) {
		const char *text = json_str(child, "text"), *key = json_str(child, "key");
		const char *found = detail_of(draft, child, must_be_claimed);
		bool is_wanted = !must_be_claimed && !json_get(child, "children");

		for (guint i = 0; i < draft->claims->len; i++)
			is_wanted |= g_array_index(draft->claims, Claim, i).shot == child;
		if (is_wanted && text && !g_ascii_isdigit(*key) && !strstr(text, "$held"))
			return arena_printf(arena, "%s %s", key, cut(arena, spoken(arena, text)));
		if (found)
			return found;
	}
	return NULL;
}

static const char *value_phrase(const Draft *draft, const Claim *claim)
{
	Arena *arena = draft->target->arena;
	const cJSON *shot = json_get(claim->view, "shot");
	const char *text = claim->is_whole ? json_str(shot, "text") : NULL;
	const char *detail = detail_of(draft, shot, !claim->is_whole);
	int count = json_count(shot, "children");

	if (text && g_str_has_prefix(text, "$held"))
		return "the callback";
	if (text && !strstr(text, "$held") &&
	    (is_short(spoken(arena, text), MAX_VALUE_CHARS) || !count))
		return cut(arena, spoken(arena, text));
	if (text_is(json_str(shot, "kind"), "array"))
		return arena_printf(arena, "%d item%s", count, count == 1 ? "" : "s");
	return detail ? arena_printf(arena, "an object with %s", detail) : "an object";
}

/* "get("a")", or "get()" if that would be long. */
static const char *step_phrase(const Draft *draft, guint index)
{
	Arena *arena = draft->target->arena;
	const Script *script = draft->chosen->tryout->script;
	const Value *value = script->steps[index].value;
	const char *text =
		spoken(arena, value_definition(arena, value, &(Rendering){ .utc = script->utc }));

	if (script->steps[index].kind == STEP_WAIT)
		return arena_printf(arena, "%s ms", text);
	if (!is_short(text, MAX_FACT_CHARS) && value->kind == VALUE_CALL)
		text = arena_printf(arena, "%s%s", value->text, value->after);
	return text + strspn(text, "?.");
}

static const char *step_outcome(const Draft *draft, const Claim *claim)
{
	Arena *arena = draft->target->arena;
	const Tryout *tryout = draft->chosen->tryout;
	guint index = (guint)json_int(claim->view, "index", 1) - 1;
	const char *call = step_phrase(draft, index), *value = value_phrase(draft, claim);
	const char *manner = tryout_manner(tryout, index);
	bool is_promise = text_in(manner, STRINGS("awaited", "timed"));
	bool is_new = tryout->script->entry->kind == ENTRY_NEW;
	const char *verb = json_get(claim->view, "error") ? (is_promise ? "rejects with" : "throws")
			   : is_promise                   ? "resolves to"
			   : text_is(manner, "drained")   ? "yields"
			   : is_new && index == tryout->script->main ? "makes"
								     : "returns";

	if (index == tryout->script->main && tryout->script->entry->is_direct)
		return arena_printf(arena, "%s %s", verb, value);
	if (index == tryout->script->main)
		return arena_printf(arena, "%s %s through %s", verb, value,
				    tryout->script->entry->name);
	if (tryout->script->steps[index].kind != STEP_ON_RESULT)
		return arena_printf(arena, "%s %s %s %s", call,
				    index > tryout->script->main ? "then" : "first", verb, value);
	if (*call == '(')
		return arena_printf(arena, "gives a function that %s %s", verb, value);
	return arena_printf(arena, "gives an object whose %s %s %s", call, verb, value);
}

static const char *calls_outcome(const Draft *draft, const Claim *claim, const char *name)
{
	Arena *arena = draft->target->arena;
	const cJSON *calls = json_get(claim->view, "shot.children");
	const char *first = json_str(json_first(calls), "text");
	const char *arguments =
		first && claim->is_whole && !strstr(first, "$held")
			? spoken(arena,
				 arena_printf(arena, "%.*s", (int)strlen(first) - 2, first + 1))
			: "";
	int count = cJSON_GetArraySize(calls);

	if (count != 1)
		return count ? arena_printf(arena, "calls %s %d times", name, count)
			     : arena_printf(arena, "does not call %s", name);
	if (*arguments && is_short(arguments, MAX_VALUE_CHARS))
		return arena_printf(arena, "calls %s with %s", name, arguments);
	return arena_printf(arena, "calls %s", name);
}

static const char *outcome_of(const Draft *draft, const Claim *claim)
{
	Arena *arena = draft->target->arena;
	const char *of = json_str(claim->view, "of");
	int index = json_int(claim->view, "index", 0);

	if (text_is(of, "step"))
		return step_outcome(draft, claim);
	if (text_is(of, "calls"))
		return calls_outcome(draft, claim, draft->names->pdata[index]);
	if (text_is(of, "ambient")) {
		const Ambient *ambient = draft->target->ambient->pdata[index];

		return calls_outcome(draft, claim,
				     arena_printf(arena, "%s.%s", ambient->owner, ambient->member));
	}
	if (text_is(of, "held") && !json_true(claim->view, "changed"))
		return arena_printf(arena, "leaves %s unchanged",
				    (char *)draft->names->pdata[index]);
	const char *name = text_is(of, "held") ? draft->names->pdata[index] : draft->subject;
	const char *value = value_phrase(draft, claim);

	if (g_str_has_prefix(value, "an object "))
		return arena_printf(arena, "leaves %s %s", name, value + strlen("an object "));
	return arena_printf(arena, "changes %s to %s", name, value);
}

/* A throw, or else the result, or else the first thing that is not merely absent. */
static const Claim *leading_claim(const Draft *draft)
{
	const Tryout *tryout = draft->chosen->tryout;
	const Claim *best = NULL;
	int highest = -1;

	for (guint i = 0; i < draft->claims->len; i++) {
		const Claim *claim = &g_array_index(draft->claims, Claim, i);
		int rank = 8 * (json_get(claim->view, "error") != NULL) +
			   4 * !text_in(json_str(claim->shot, "text"), STRINGS("undefined", "[]")) +
			   2 * (claim->view == tryout_step_view(tryout, tryout->script->main));

		if (rank > highest) {
			highest = rank;
			best = claim;
		}
	}
	return best;
}

static void add_facts(const Draft *draft, const Value *value, const char *name, GPtrArray *facts)
{
	Arena *arena = draft->target->arena;
	const Value *shown =
		value->kind == VALUE_FUNCTION && value->count ? value->items[0] : value;
	const char *text = spoken(
		arena, value_definition(arena, shown,
					&(Rendering){ .utc = draft->chosen->tryout->script->utc }));

	if (value->kind == VALUE_FUNCTION && (!value->count || text_is(text, "undefined")))
		list_add_text(facts, value->count ? NULL : arena_printf(arena, "%s throws", name));
	else if (is_short(text, MAX_FACT_CHARS) || !shown->count)
		list_add_text(facts,
			      arena_printf(arena, "%s %s %s", name,
					   shown == value ? "is" : "returns", cut(arena, text)));
	else if (shown->kind == VALUE_ARRAY && shown->items[0]->kind != VALUE_OBJECT)
		list_add_text(facts, arena_printf(arena, "%s has %u item%s", name, shown->count,
						  shown->count == 1 ? "" : "s"));
	else
		for (guint i = 0; i < shown->count; i++) {
			const char *own = shown->items[i]->name;

			add_facts(draft, shown->items[i],
				  shown->kind == VALUE_OBJECT && strlen(own) < 3
					  ? arena_printf(arena, "%s.%s", name, own)
				  : *own && shown->kind != VALUE_ARRAY ? own
								       : name,
				  facts);
		}
}

/* What holds of the inputs: those of the main call first, then those of what it gave or was called
 * on. */
static GPtrArray *facts_of(const Draft *draft)
{
	const Script *script = draft->chosen->tryout->script;
	GPtrArray *facts = arena_list(draft->target->arena);

	for (guint n = 0; n < script->count; n++) {
		guint index = (script->main + n) % script->count;
		const Step *step = &script->steps[index];
		bool is_told =
			index == script->main || step->kind == STEP_MAKE ||
			(step->kind == STEP_ON_RESULT && strstr(step_phrase(draft, index), "()")) ||
			(step->kind == STEP_ON_RESULT && *step_phrase(draft, index) == '(');

		for (guint i = 0; is_told && i < step->value->count; i++)
			add_facts(draft, step->value->items[i], step->value->items[i]->name, facts);
	}
	return facts;
}

static int rarity(const char *fact, const GPtrArray *all)
{
	int lacking = 0;

	array_each (GPtrArray, facts, all)
		lacking += !list_has_text(facts, fact);
	return lacking;
}

/* The facts that fewest other cases share, in their own order. */
static void append_facts(GString *title, const GPtrArray *facts, const GPtrArray *all, guint more)
{
	g_autofree bool *told = g_new0(bool, facts->len + 1);
	guint count = 0;

	for (size_t chars = 0; count < MIN(USUAL_FACTS + more, facts->len); count++) {
		guint best = facts->len;

		for (guint i = 0; i < facts->len; i++)
			if (!told[i] &&
			    (best == facts->len ||
			     rarity(facts->pdata[i], all) > rarity(facts->pdata[best], all)))
				best = i;
		chars += strlen(facts->pdata[best]);
		if (count > more && chars > USUAL_CHARS)
			break;
		told[best] = true;
	}
	for (guint i = 0, said = 0; i < facts->len; i++)
		if (told[i]) {
			said++;
			g_string_append_printf(title, "%s%s",
					       said == 1       ? " when "
					       : said == count ? " and "
							       : ", ",
					       (char *)facts->pdata[i]);
		}
}

static const char *title_of(const Draft *draft, const GPtrArray *facts, const GPtrArray *all,
			    guint more)
{
	const Script *script = draft->chosen->tryout->script;
	const Claim *claim = leading_claim(draft);
	const Value *call = script->steps[script->main].value;
	GString *title = g_string_new(outcome_of(draft, claim));
	guint told = text_is(json_str(claim->view, "of"), "step")
			     ? (guint)json_int(claim->view, "index", 1) - 1
			     : script->count;
	guint earlier = 0;

	append_facts(title, facts, all, more);
	if (!facts->len && !call->count && call->signature && call->signature->parameters->len)
		g_string_append(title, " by default");
	for (guint i = 0; i < told; i++)
		if (i != script->main && script->steps[i].kind != STEP_MAKE && earlier++ < 2 + more)
			g_string_append_printf(
				title, "%s%s%s",
				earlier > 1  ? " and "
				: facts->len ? ", after "
					     : " after ",
				*step_phrase(draft, i) == '(' ? "a call" : "",
				*step_phrase(draft, i) == '(' ? "" : step_phrase(draft, i));
	return arena_keep(draft->target->arena, g_string_free(title, false));
}

GPtrArray *draft_titles(const GPtrArray *drafts)
{
	Arena *arena = ((Draft *)drafts->pdata[0])->target->arena;
	GPtrArray *all = arena_list(arena), *titles = arena_list(arena);

	array_each (Draft, draft, drafts)
		g_ptr_array_add(all, facts_of(draft));
	for (guint i = 0; i < drafts->len; i++) {
		const Draft *draft = drafts->pdata[i];
		const char *title = title_of(draft, all->pdata[i], all, 0);

		for (guint more = 1; list_has_text(titles, title); more++)
			title = more <= MAX_FACTS ? title_of(draft, all->pdata[i], all, more)
						  : arena_printf(arena, "%s, likewise", title);
		g_ptr_array_add(titles, (void *)title);
	}
	return titles;
}
