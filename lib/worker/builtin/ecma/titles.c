/* Names for cases. They say what was observed and for what input, and never guess at an intent. */
#include "base/text.h"
#include "worker/builtin/ecma/assertion.h"
#include "worker/builtin/steps.h"

enum {
	MAX_VALUE_CHARS = 44,
	MAX_FACT_CHARS = 28,
	USUAL_FACTS = 3,
	USUAL_EVENTS = 2,
	USUAL_CHARS = 50, /* of the facts together, after the first */
	MAX_FACTS = 8,
	SHORTEST_NAME = 3, /* that means something without its owner's */
};

static gboolean plain_date(const GMatchInfo *match, GString *out, [[maybe_unused]] void *data)
{
	int parts[6] = {};

	for (int i = 0; i < 6; i++) {
		g_autofree char *digits = g_match_info_fetch(match, i + 1);

		parts[i] = digits ? (int)g_ascii_strtoll(digits, nullptr, 10) : 0;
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
				    0, 0, nullptr);
		wrapped = g_regex_new("new Date\\(\"(.*?)\"\\)|\\$held\\d+|\\bnew (?=[A-Z]\\w*\\()",
				      0, 0, nullptr);
	}
	g_autofree char *dated =
		g_regex_replace_eval(local, text, -1, 0, 0, plain_date, nullptr, nullptr);

	return arena_keep(arena, g_regex_replace(wrapped, dated, -1, 0, "\\1", 0, nullptr));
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
	const char *space = g_strrstr_len(text, end - text + 1, " ");

	if (space && space - text > MAX_VALUE_CHARS / 2)
		end = space;
	return arena_printf(arena, "%.*s...%s", (int)(end - text), text, *text == '"' ? "\"" : "");
}

/* One value inside a larger one, to stand for it. */
typedef struct {
	const char *path, *value;
	int rank;
} Detail;

static void find_detail(const Draft *draft, const cJSON *shot, const char *path, int depth,
			Detail *best)
{
	Arena *arena = draft->target->arena;
	const char *text = json_str(shot, "text");
	bool is_leaf = text_is(json_str(shot, "kind"), "leaf") && !strstr(text, "$held");
	bool is_claimed = claim_on(draft, shot) != nullptr;
	int rank = 100 * is_claimed + 40 * is_leaf +
		   20 * !text_in(text, STRINGS("undefined", "null")) - depth;

	if (depth && rank > best->rank && is_leaf)
		*best = (Detail){ path, cut(arena, spoken(arena, text)), rank };
	else if (depth && rank > best->rank && is_claimed &&
		 text_is(json_str(shot, "kind"), "array"))
		*best = (Detail){ arena_printf(arena, "%s.length", path),
				  number_text(arena, json_count(shot, "children")), rank };
	json_each (child, json_get(shot, "children"))
		find_detail(draft, child, shot_path(arena, path, shot, child), depth + 1, best);
}

/* All of what is claimed, if that is short enough to say; else nullptr. */
static const char *whole_phrase(const Draft *draft, const Claim *claim)
{
	Arena *arena = draft->target->arena;
	const cJSON *shot = json_get(claim->view, "shot");
	const char *text = claim->is_whole ? json_str(shot, "text") : nullptr;
	int count = json_count(shot, "children");

	if (text && g_str_has_prefix(text, "$held"))
		return draft->names->pdata[g_ascii_strtoull(text + strlen("$held"), nullptr, 10)];
	if (text && !strstr(text, "$held") &&
	    (is_short(spoken(arena, text), MAX_VALUE_CHARS) || !count))
		return cut(arena, spoken(arena, text));
	if (text_is(json_str(shot, "kind"), "array"))
		return arena_printf(arena, "%d item%s", count, count == 1 ? "" : "s");
	return nullptr;
}

static Detail detail_of(const Draft *draft, const Claim *claim, const char *name)
{
	Detail detail = {};

	find_detail(draft, json_get(claim->view, "shot"), name, 0, &detail);
	return detail;
}

static const char *value_phrase(const Draft *draft, const Claim *claim)
{
	const char *whole = whole_phrase(draft, claim);
	Detail detail = detail_of(draft, claim, "");

	if (whole || !detail.path)
		return whole ? whole : "an object";
	return arena_printf(draft->target->arena, "an object whose %s is %s", detail.path,
			    detail.value);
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

/* A borrowed script stands under the name of its target, which it may reach by any other call. */
static bool is_headed_by_call(const Draft *draft)
{
	const Entry *entry = draft->chosen->tryout->script->entry;

	return entry->path ||
	       (!entry->receiver && text_is(entry->name, draft->target->function->name));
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

	if (index == tryout->script->main && is_headed_by_call(draft))
		return arena_printf(arena, "%s %s", verb, value);
	if (index == tryout->script->main)
		return arena_printf(arena, "%s %s %s", call, verb, value);
	if (tryout->script->steps[index].kind != STEP_ON_RESULT)
		return arena_printf(arena, "%s %s %s %s", call,
				    index > tryout->script->main ? "then" : "first", verb, value);
	if (*call == '(')
		return arena_printf(arena, "gives a function that %s %s", verb, value);
	return arena_printf(arena, "%s %s %s", call, verb, value);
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

	if (text_is(name, SETTLED_CALLBACK) && count < 2)
		return !count ? "stays pending"
		       : *arguments && !text_is(arguments, "undefined") &&
				       is_short(arguments, MAX_VALUE_CHARS)
			       ? arena_printf(arena, "resolves to %s", arguments)
			       : "resolves";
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
	const char *whole = whole_phrase(draft, claim);
	Detail detail = detail_of(draft, claim, name);

	if (!whole && detail.path)
		return arena_printf(arena, "leaves %s at %s", detail.path, detail.value);
	return arena_printf(arena, "changes %s%s%s", name, whole ? " to " : "", whole ? whole : "");
}

/* A throw, or else the result, or else the first thing that is not merely absent. */
static const Claim *leading_claim(const Draft *draft)
{
	const Tryout *tryout = draft->chosen->tryout;
	const Claim *best = nullptr;
	int highest = -1;

	for (guint i = 0; i < draft->claims->len; i++) {
		const Claim *claim = &g_array_index(draft->claims, Claim, i);
		int rank = 8 * (json_get(claim->view, "error") != nullptr) +
			   4 * !text_in(json_str(claim->shot, "text"), STRINGS("undefined", "[]")) +
			   2 * (claim->view == tryout_step_view(tryout, tryout->script->main));

		if (rank > highest) {
			highest = rank;
			best = claim;
		}
	}
	return best;
}

static void add_fact(GPtrArray *facts, Arena *arena, const char *name, const char *predicate)
{
	if (*name)
		list_add_text(facts, arena_printf(arena, "%s %s", name, predicate));
}

/* "totalCents is 0" says more than "order is { totalCents: 0 }", where the type declares it. */
static bool is_told_by_fields(const Value *value)
{
	return value->kind == VALUE_OBJECT && value->count && value->shape &&
	       value->shape->is_read && type_field(value->shape, value->items[0]->name);
}

static bool is_ambiguous(const Draft *draft, const char *field)
{
	g_autoptr(GPtrArray) values = script_values(draft->chosen->tryout->script);
	int owners = 0;

	array_each (Value, value, values)
		owners += value->kind == VALUE_OBJECT && value_item(value, field);
	return owners > 1;
}

/* A borrowed call has no signature of its own. */
static const Signature *signature_of(const Draft *draft, const Value *call)
{
	array_each (Entry, entry, draft->target->entries)
		if (!call->signature && call->kind == VALUE_CALL && entry->kind == ENTRY_CALL &&
		    entry->type->calls->len &&
		    text_is(call->text, arena_printf(draft->target->arena, "%s(", entry->path)))
			return entry->type->calls->pdata[0];
	return call->signature;
}

/* A value that stands in two places has the name of only one. */
static const char *argument_name(const Draft *draft, const Value *call, guint index)
{
	const Signature *signature = signature_of(draft, call);

	if (signature && index < signature->parameters->len)
		return ((Field *)signature->parameters->pdata[index])->name;
	return call->items[index]->name;
}

/* What a stub would have done is no part of the story. */
static bool is_never_called(const Draft *draft, const Value *stub)
{
	const Tryout *tryout = draft->chosen->tryout;
	g_autoptr(GPtrArray) holdings = script_holdings(tryout->script);
	guint index;

	if (!g_ptr_array_find(holdings, stub, &index))
		return false;
	json_each (view, json_get(tryout->seen, "views"))
		if (text_is(json_str(view, "of"), "calls") &&
		    json_int(view, "index", -1) == (int)index)
			return text_is(json_str(view, "shot.text"), "[]");
	return false;
}

static void add_facts(const Draft *draft, const Value *value, const char *name, GPtrArray *facts);

static void add_facts_of_parts(const Draft *draft, const Value *value, const char *name,
			       GPtrArray *facts)
{
	for (guint i = 0; i < value->count; i++) {
		const char *own = value->items[i]->name;

		if (value->kind == VALUE_OBJECT && *name &&
		    (strlen(own) < SHORTEST_NAME || is_ambiguous(draft, own)))
			own = arena_printf(draft->target->arena, "%s.%s", name, own);
		if (value->kind == VALUE_ARRAY)
			own = value->count > 1 && *name
				      ? arena_printf(draft->target->arena, "%s[%u]", name, i)
				      : name;
		add_facts(draft, value->items[i], *own ? own : name, facts);
	}
}

static void add_facts(const Draft *draft, const Value *value, const char *name, GPtrArray *facts)
{
	Arena *arena = draft->target->arena;
	bool is_stub = value->kind == VALUE_FUNCTION;
	const Value *shown = is_stub && value->count ? value->items[0] : value;
	bool is_promise = shown->kind == VALUE_CALL && text_is(shown->text, "Promise.resolve(") &&
			  shown->count;
	const char *verb = is_promise ? "resolves to" : is_stub ? "returns" : "is";

	shown = is_promise ? shown->items[0] : shown;
	const char *text = spoken(
		arena, value_definition(arena, shown,
					&(Rendering){ .utc = draft->chosen->tryout->script->utc }));

	if (is_stub && (text_is(text, "undefined") || is_never_called(draft, value)))
		return;
	if (is_stub && !value->count)
		add_fact(facts, arena, name, "throws");
	else if (g_str_has_prefix(text, "Promise.reject("))
		add_fact(facts, arena, name, "rejects");
	else if (!is_told_by_fields(shown) && (is_short(text, MAX_FACT_CHARS) || !shown->count))
		add_fact(facts, arena, name, arena_printf(arena, "%s %s", verb, cut(arena, text)));
	else if (shown->kind == VALUE_ARRAY && shown->items[0]->kind != VALUE_OBJECT)
		add_fact(facts, arena, name,
			 arena_printf(arena, "has %u item%s", shown->count,
				      shown->count == 1 ? "" : "s"));
	else
		add_facts_of_parts(draft, shown, name, facts);
}

/* What holds of the inputs: the main call's first, then those of the calls round it. */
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
			add_facts(draft, step->value->items[i],
				  argument_name(draft, step->value, i), facts);
	}
	return facts;
}

/* Shrinking leaves these where any value would do. */
static bool is_filler(const char *fact)
{
	return g_regex_match_simple(" (\"(a|b|abc|hello|ada)\"|1|2|\\[\\]|{})$", fact, 0, 0);
}

/* A fact is worth telling if the other cases lack it, and if the case needs it to be so. */
static int interest(const char *fact, const GPtrArray *all)
{
	int lacking = 0;

	array_each (GPtrArray, facts, all)
		lacking += !list_has_text(facts, fact);
	return 2 * lacking + 3 * !is_filler(fact);
}

/* The most interesting facts, in their own order. */
static void append_facts(GString *title, const GPtrArray *facts, const GPtrArray *all, guint more)
{
	g_autofree bool *told = g_new0(bool, facts->len + 1);
	guint count = 0;

	for (size_t chars = 0; count < MIN(USUAL_FACTS + more, facts->len); count++) {
		guint best = facts->len;

		for (guint i = 0; i < facts->len; i++)
			if (!told[i] &&
			    (best == facts->len ||
			     interest(facts->pdata[i], all) > interest(facts->pdata[best], all)))
				best = i;
		chars += strlen(facts->pdata[best]);
		if (count > more && (chars > USUAL_CHARS || (facts->len > USUAL_FACTS &&
							     !interest(facts->pdata[best], all))))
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

/* ", after add(1) and 2 calls": the steps that come before the one that the title tells of. */
static void append_history(GString *title, const Draft *draft, guint told, guint most)
{
	Arena *arena = draft->target->arena;
	const Script *script = draft->chosen->tryout->script;
	const char *opening = strstr(title->str, " when ") ? ", after " : " after ";
	GPtrArray *events = arena_list(arena);
	int calls = 0;

	for (guint i = 0; i < told; i++) {
		const Step *step = &script->steps[i];
		bool is_moment = step->kind == STEP_WAIT && step->value->number <= 1;

		if (i == script->main || step->kind == STEP_MAKE || is_moment ||
		    (step->value->kind == VALUE_CALL && step_follows_promise(step)))
			continue;
		const char *event = step_phrase(draft, i);

		calls = *event == '(' ? calls + 1 : 0;
		if (calls > 1)
			events->pdata[events->len - 1] =
				(void *)arena_printf(arena, "%d calls", calls);
		else
			g_ptr_array_add(events, (void *)(calls ? "a call" : event));
	}
	for (guint i = 0; i < MIN(events->len, most); i++)
		g_string_append_printf(title, "%s%s", i ? " and " : opening,
				       (char *)events->pdata[i]);
}

static const char *title_of(const Draft *draft, const GPtrArray *facts, const GPtrArray *all,
			    guint more)
{
	const Script *script = draft->chosen->tryout->script;
	const Claim *claim = leading_claim(draft);
	const Value *call = script->steps[script->main].value;
	GString *title = g_string_new(outcome_of(draft, claim));
	bool is_of_step = text_is(json_str(claim->view, "of"), "step");

	append_facts(title, facts, all, more);
	if (!facts->len && !call->count && call->signature && call->signature->parameters->len)
		g_string_append(title, " by default");
	append_history(title, draft,
		       is_of_step ? (guint)json_int(claim->view, "index", 1) - 1 : script->count,
		       USUAL_EVENTS + more);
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
