#include "worker/builtin/vet.h"

#include "base/text.h"
#include "worker/builtin/compiler.h"

enum {
	MAX_CAUSE_CHARS = 160,
};

/* One zone is far east of UTC and one is west, so that a date differs in one of them. */
static const Round conditions[] = {
	{ .reversed = true, .days_on = 400, .zone = "Pacific/Chatham", .locale = "de-DE" },
	{},
	{ .zone = "America/St_Johns", .locale = "tr-TR" },
};

static void note_fault(GPtrArray *faults, const GPtrArray *drafts, const Draft *draft,
		       const char *what, const char *cause)
{
	g_autofree char *line = text_one_line(cause, MAX_CAUSE_CHARS);
	guint index;

	if (g_ptr_array_find((GPtrArray *)drafts, draft, &index) && !faults->pdata[index])
		faults->pdata[index] = g_strdup_printf("%s (%s)", what, line);
}

/* The compiler's first complaint about each draft, or nullptr. They belong to *answer. */
static const char **find_errors(const GPtrArray *drafts, cJSON **answer)
{
	g_autoptr(GArray) first_lines = g_array_new(false, false, sizeof(int));
	g_autofree char *text = drafts_print_for_check(drafts, first_lines);
	const char **errors = g_new0(const char *, drafts->len);
	cJSON *question = cJSON_CreateObject();

	json_set_str(question, "check", text);
	*answer = compiler_ask(question);
	json_each (error, json_get(*answer, "errors")) {
		guint after = 0;

		while (after < drafts->len &&
		       g_array_index(first_lines, int, after) <= json_int(error, "line", 0))
			after++;
		/* The test functions may be declared where only the gate's config looks. */
		if (after && !errors[after - 1] &&
		    !g_str_has_prefix(json_str(error, "message"), "Cannot find name"))
			errors[after - 1] = json_str(error, "message");
	}
	return errors;
}

static bool names_a_type(const Draft *draft)
{
	array_each (char, statement, draft->statements)
		if (g_regex_match_simple(" as [A-Z]", statement, 0, 0))
			return true;
	return false;
}

/* Write a draft again with cruder casts, or more of them. False if there are none left to try. */
static bool cast_further(Draft *draft)
{
	Tryout *tryout = draft->chosen->tryout;
	bool had_names = !draft->casts_to_never && names_a_type(draft);
	const Script *cast =
		had_names ? tryout->script : script_cast(draft->target, tryout->script);

	if (!cast)
		return false;
	tryout->script = cast;
	draft->casts_to_never = true;
	draft_write(draft, true);
	return true;
}

static void check_types(const GPtrArray *drafts, GPtrArray *faults)
{
	g_autoptr(GPtrArray) doubtful = g_ptr_array_new();

	g_ptr_array_extend(doubtful, (GPtrArray *)drafts, nullptr, nullptr);
	while (doubtful->len) {
		g_autoptr(cJSON) answer = nullptr;
		g_autofree const char **errors = find_errors(doubtful, &answer);

		for (guint i = doubtful->len; i-- > 0;) {
			Draft *draft = doubtful->pdata[i];

			if (errors[i])
				g_debug("%s: %s", draft->target->function->name, errors[i]);
			if (errors[i] && cast_further(draft))
				continue;
			if (errors[i])
				note_fault(faults, drafts, draft, "did not compile", errors[i]);
			g_ptr_array_remove_index(doubtful, i);
		}
	}
}

static void set_code(cJSON *test, const char *key, const GPtrArray *statements)
{
	g_autoptr(GString) code = g_string_new(nullptr);

	array_each (char, statement, statements)
		g_string_append_printf(code, "%s;\n", statement);
	json_set_str(test, key, code->str);
}

/* Returns true if any of them has to do with dates or locales. */
static bool rehearse(Explorer *explorer, Round round, const GPtrArray *drafts, GPtrArray *faults)
{
	g_autoptr(cJSON) tests = cJSON_CreateArray();
	g_autoptr(GPtrArray) order = g_ptr_array_new();
	bool has_dates = false;

	for (guint n = 0; n < drafts->len; n++) {
		guint index = round.reversed ? drafts->len - 1 - n : n;
		Draft *draft = drafts->pdata[index];
		const char *source = draft->target->function->source->text;

		if (faults->pdata[index])
			continue;
		cJSON *test = json_append_object(tests);

		draft_write(draft, false);
		set_code(test, "body", draft->statements);
		set_code(test, "after", draft->cleanup);
		draft_write(draft, draft->target->module->style.typescript);
		g_ptr_array_add(order, draft);
		has_dates |= strstr(json_str(test, "body"), "Date") || strstr(source, "Date") ||
			     strstr(source, "ocale");
	}
	g_autoptr(cJSON) failures = explorer_rehearse(explorer, round, tests);
	guint at = 0;

	json_each (failure, failures) {
		if (cJSON_IsString(failure))
			note_fault(faults, drafts, order->pdata[at], "did not repeat",
				   failure->valuestring);
		at++;
	}
	return has_dates;
}

GPtrArray *drafts_vet(Explorer *explorer, const GPtrArray *drafts)
{
	GPtrArray *faults = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_set_size(faults, (int)drafts->len);
	if (!drafts->len)
		return faults;
	const Module *module = ((Draft *)drafts->pdata[0])->target->module;

	if (module->style.typescript && module->exports)
		check_types(drafts, faults);
	rehearse(explorer, conditions[0], drafts, faults);
	if (rehearse(explorer, conditions[1], drafts, faults))
		rehearse(explorer, conditions[2], drafts, faults);
	return faults;
}
