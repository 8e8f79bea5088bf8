#include "worker/builtin/ecma/assertion.h"

#include "base/text.h"

#define ANYTHING "expect.anything()"

enum {
	MAX_PATHS = 4,
	MAX_FILLER_CHARS = 30,
	MAX_PROPERTIES = 2, /* more are matched as one object */
};

typedef struct {
	const Draft *draft;
	Arena *arena;
	const Dialect *dialect;
	GPtrArray *statements;
} Asserter;

const Claim *claim_on(const Draft *draft, const cJSON *shot)
{
	for (guint i = 0; i < draft->claims->len; i++)
		if (g_array_index(draft->claims, Claim, i).shot == shot)
			return &g_array_index(draft->claims, Claim, i);
	return nullptr;
}

const char *shot_path(Arena *arena, const char *path, const cJSON *shot, const cJSON *child)
{
	const char *key = json_str(child, "key");

	if (text_is(json_str(shot, "kind"), "array"))
		return arena_printf(arena, "%s[%s]", path, key);
	return arena_printf(arena, "%s%s%s", path, *path ? "." : "", key);
}

static bool leads_to_claim(const Draft *draft, const cJSON *shot)
{
	json_each (child, json_get(shot, "children"))
		if (leads_to_claim(draft, child))
			return true;
	return claim_on(draft, shot) != nullptr;
}

const char *comparison_for(const Dialect *dialect, const cJSON *shot)
{
	const char *text = json_str(shot, "text");
	bool is_object = !text_is(json_str(shot, "kind"), "leaf") || *text == '/' ||
			 g_str_has_prefix(text, "new ") || g_str_has_prefix(text, "Buffer.");

	if (!is_object)
		return dialect->is;
	return json_true(shot, "loose") ? dialect->equals_loosely : dialect->equals;
}

static void add(Asserter *asserter, const char *pattern, const char *actual, const char *expected)
{
	g_ptr_array_add(asserter->statements,
			(void *)phrase(asserter->arena, pattern, STRINGS(actual, expected)));
}

static void assert_whole(Asserter *asserter, const cJSON *shot, const char *actual)
{
	const Dialect *dialect = asserter->dialect;
	const char *text = json_str(shot, "text");

	add(asserter,
	    text_is(text, "undefined") ? dialect->is_undefined
	    : text_is(text, "null")    ? dialect->is_null
				       : comparison_for(dialect, shot),
	    actual, text);
}

/* An array must be given in full, so the items that do not matter need something in their place. */
static const char *filler(const cJSON *shot)
{
	const char *text = json_str(shot, "text");
	bool is_plain = text && strlen(text) <= MAX_FILLER_CHARS && !json_get(shot, "flaw");

	return is_plain ? text : ANYTHING;
}

/* The claimed parts of a shot, in their places. */
static const char *partial_text(const Asserter *asserter, const cJSON *shot)
{
	bool is_array = text_is(json_str(shot, "kind"), "array");
	g_autoptr(GString) items = g_string_new(nullptr);

	if (text_is(json_str(shot, "kind"), "leaf"))
		return json_str(shot, "text");
	json_each (child, json_get(shot, "children")) {
		bool matters = leads_to_claim(asserter->draft, child);

		if (!matters && !is_array)
			continue;
		g_string_append(items, items->len ? ", " : "");
		if (!is_array)
			g_string_append_printf(
				items, "%s: ", key_text(asserter->arena, json_str(child, "key")));
		g_string_append(items, matters ? partial_text(asserter, child) : filler(child));
	}
	return arena_printf(asserter->arena, is_array ? "[%s]" : "{ %s }", items->str);
}

static void assert_each_part(Asserter *asserter, const cJSON *shot, const char *actual)
{
	bool is_array = text_is(json_str(shot, "kind"), "array");

	if (claim_on(asserter->draft, shot) && is_array)
		add(asserter, asserter->dialect->is,
		    arena_printf(asserter->arena, "%s.length", actual),
		    number_text(asserter->arena, json_count(shot, "children")));
	else if (claim_on(asserter->draft, shot))
		assert_whole(asserter, shot, actual);
	json_each (child, json_get(shot, "children"))
		assert_each_part(
			asserter, child,
			arena_printf(asserter->arena, "%s%s", actual,
				     member_text(asserter->arena, json_str(child, "key"))));
}

/* For a few values deep in lists, which toMatchObject would have to spell out in full. */
static void assert_by_paths(Asserter *asserter, const cJSON *shot, const char *actual,
			    const char *path)
{
	Arena *arena = asserter->arena;
	bool is_array = text_is(json_str(shot, "kind"), "array");

	if (claim_on(asserter->draft, shot))
		add(asserter, "expect(%1).toHaveProperty(%2)", actual,
		    is_array ? arena_printf(arena, "\"%s.length\", %d", path,
					    json_count(shot, "children"))
			     : arena_printf(arena, "\"%s\", %s", path, json_str(shot, "text")));
	json_each (child, json_get(shot, "children"))
		assert_by_paths(asserter, child, actual, shot_path(arena, path, shot, child));
}

/* The claims under a shot; more than any limit if a key on the way cannot stand in a path. */
static int count_paths(const Draft *draft, const cJSON *shot)
{
	int count = claim_on(draft, shot) != nullptr;

	json_each (child, json_get(shot, "children")) {
		const char *key = json_str(child, "key");
		int below = count_paths(draft, child);

		count += below && !text_is_identifier(key) &&
					 !text_is(json_str(shot, "kind"), "array")
				 ? MAX_PATHS + 1
				 : below;
	}
	return count;
}

static bool reads_better_by_paths(const Asserter *asserter, const cJSON *shot)
{
	return text_is(json_str(shot, "kind"), "object") &&
	       count_paths(asserter->draft, shot) <= MAX_PATHS &&
	       strstr(partial_text(asserter, shot), ANYTHING);
}

static void assert_value(Asserter *asserter, const cJSON *shot, const char *actual)
{
	const Claim *claim = claim_on(asserter->draft, shot);
	bool only_length = claim && !claim->is_whole;

	json_each (child, json_get(shot, "children"))
		only_length &= !leads_to_claim(asserter->draft, child);
	if (claim && claim->is_whole)
		assert_whole(asserter, shot, actual);
	else if (!asserter->dialect->matches)
		assert_each_part(asserter, shot,
				 g_str_has_prefix(actual, "await ")
					 ? arena_printf(asserter->arena, "(%s)", actual)
					 : actual);
	else if (only_length)
		add(asserter, "expect(%1).toHaveLength(%2)", actual,
		    number_text(asserter->arena, json_count(shot, "children")));
	else if (reads_better_by_paths(asserter, shot))
		assert_by_paths(asserter, shot, actual, "");
	else
		add(asserter, asserter->dialect->matches, actual, partial_text(asserter, shot));
}

static int count_claimed(const Draft *draft, const cJSON *shot)
{
	int count = 0;

	json_each (child, json_get(shot, "children"))
		count += leads_to_claim(draft, child);
	return count;
}

/* How many calls there were, and part of the arguments of the only one that matters. */
static void assert_one_call(Asserter *asserter, const cJSON *calls, const char *spy)
{
	Arena *arena = asserter->arena;
	const char *list = phrase(arena, asserter->dialect->calls, STRINGS(spy));

	add(asserter, asserter->dialect->called_times, spy,
	    number_text(arena, json_count(calls, "children")));
	json_each (call, json_get(calls, "children"))
		if (leads_to_claim(asserter->draft, call))
			assert_value(asserter, call, shot_path(arena, list, calls, call));
}

static void assert_calls(Asserter *asserter, const cJSON *calls, const char *spy)
{
	const Dialect *dialect = asserter->dialect;
	const Claim *claim = claim_on(asserter->draft, calls);
	const char *arguments = claim && claim->is_whole
					? json_str(json_first(json_get(calls, "children")), "text")
					: nullptr;
	int count = json_count(calls, "children");
	bool only_count = claim != nullptr;

	json_each (call, json_get(calls, "children"))
		only_count &= claim && claim->is_whole ? !json_count(call, "children")
						       : !leads_to_claim(asserter->draft, call);
	if (!only_count && !(claim && claim->is_whole) && dialect->matches &&
	    count_claimed(asserter->draft, calls) == 1) {
		assert_one_call(asserter, calls, spy);
		return;
	}
	if (!only_count && !(count == 1 && arguments && dialect->called_with)) {
		assert_value(asserter, calls,
			     phrase(asserter->arena, dialect->calls, STRINGS(spy)));
		return;
	}
	add(asserter, count ? dialect->called_times : dialect->not_called, spy,
	    number_text(asserter->arena, count));
	if (!only_count)
		add(asserter, dialect->called_with, spy,
		    arena_printf(asserter->arena, "%.*s", (int)strlen(arguments) - 2,
				 arguments + 1));
}

/* True if all that is claimed of an instance is a few of its declared properties. */
static bool claims_properties(const Draft *draft, const cJSON *shot)
{
	Type *type = draft->chosen->tryout->script->entry->receiver;
	int count = 0;

	json_each (child, json_get(shot, "children")) {
		const Field *field = type ? type_field(type, json_str(child, "key")) : nullptr;

		if (!leads_to_claim(draft, child))
			continue;
		if (!field || field->hidden || !text_is(json_str(child, "kind"), "leaf"))
			return false;
		count++;
	}
	return !claim_on(draft, shot) && count <= MAX_PROPERTIES;
}

GPtrArray *assertions_of(const Draft *draft, const cJSON *view, const char *actual)
{
	Target *target = draft->target;
	Asserter asserter = { draft, target->arena, dialect_of(&target->module->style),
			      arena_list(target->arena) };
	const cJSON *shot = json_get(view, "shot");

	if (!leads_to_claim(draft, shot))
		return asserter.statements;
	if (text_in(json_str(view, "of"), STRINGS("calls", "ambient")))
		assert_calls(&asserter, shot, actual);
	else if (text_is(json_str(view, "of"), "subject") && claims_properties(draft, shot))
		assert_each_part(&asserter, shot, actual);
	else
		assert_value(&asserter, shot, actual);
	return asserter.statements;
}
