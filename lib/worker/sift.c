#include "worker/sift.h"

#include "base/text.h"
#include "gate/rehearsal.h"
#include "record/record.h"
#include "verdict/score.h"
#include "worker/cases.h"
#include "worker/mend.h"

enum {
	MAX_REHEARSALS = 6, /* each stage of the gate may find faults of its own */
	MAX_POSSIBLE_BUGS = 3,
	MAX_SHOWN_CHARS = 120,
};

static void add_line(GArray *lines, int line)
{
	if (line > 0)
		g_array_append_val(lines, line);
}

static GArray *lines_at_fault(const cJSON *rehearsal)
{
	g_autofree char *place = g_strconcat(record_test_path(rehearsal), ":", nullptr);
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(int));

	json_each (error, json_get(rehearsal, "compile.errors"))
		add_line(lines, json_int(error, "line", 0));
	json_each (test, json_get(rehearsal, "run.tests"))
		add_line(lines, json_int(test, "failure.line", 0));
	/* The other rules give their lines only in words. */
	for (const char *at = lines->len ? nullptr : json_str(rehearsal, "verdict.message");
	     at && (at = strstr(at, place));)
		add_line(lines, (int)g_ascii_strtoll(at += strlen(place), nullptr, 10));
	return lines;
}

/* Before the mutants have been run, passing is enough. */
static bool is_worth_keeping(const cJSON *rehearsal, const cJSON *test)
{
	json_each (mutant, json_get(rehearsal, "mutation.mutants"))
		if (mutant_is_new_catch(rehearsal, mutant) &&
		    text_is(json_str(mutant, "killed_by"), json_str(test, "name")))
			return true;
	return !json_get(rehearsal, "mutation") && text_is(json_str(test, "state"), "passed");
}

/* nullptr if the cases that ran cannot be matched with the text, as where a loop declares them. */
static char *with_worthy_cases(const cJSON *rehearsal)
{
	guint count = 0;
	g_autofree bool *is_kept = g_new0(bool, json_count(rehearsal, "run.tests") + 1);

	json_each (test, json_get(rehearsal, "run.tests"))
		is_kept[count++] = is_worth_keeping(rehearsal, test);
	return cases_keep(record_test_path(rehearsal), record_test_text(rehearsal), is_kept, count);
}

/* What to try next, or nullptr. */
static char *shortened(const cJSON *rehearsal, const Subject *subject)
{
	bool by_case = rehearsal_survived(rehearsal) || json_int(rehearsal, "run.failed", 0) > 0;
	g_autofree char *fewer = by_case ? with_worthy_cases(rehearsal) : nullptr;

	if (fewer)
		return mend_code(rehearsal, subject, fewer, nullptr);
	if (!text_is(json_str(rehearsal, "verdict.outcome"), "rejected"))
		return nullptr;
	g_autoptr(GArray) lines = lines_at_fault(rehearsal);

	return lines->len ? mend_code(rehearsal, subject, record_test_text(rehearsal), lines)
			  : nullptr;
}

static void note_disagreement(cJSON *record, const Function *target, const cJSON *rehearsal,
			      const cJSON *test)
{
	g_autofree char *written =
		code_last_call(rehearsal, target, json_int(test, "failure.line", 0));
	g_autofree char *call = text_one_line(written ? written : target->name, MAX_SHOWN_CHARS);
	g_autofree char *title = text_one_line(json_str(test, "name"), MAX_SHOWN_CHARS);
	g_autofree char *found = text_one_line(json_str(test, "failure.message"), MAX_SHOWN_CHARS);
	g_autofree char *does = g_strdup_printf("fails a model's case \"%s\": %s", title, found);

	json_each (bug, json_get(record, "possible_bugs"))
		if (text_is(json_str(bug, "does"), does))
			return;
	if (json_count(record, "possible_bugs") < MAX_POSSIBLE_BUGS)
		record_add_possible_bug(record, target->source->path, target->line, call, does);
}

cJSON *sift_cases(cJSON *record, const Subject *subject, const char *text)
{
	g_autofree char *current = g_strdup(text);
	cJSON *survivor = nullptr;

	for (int i = 0; i < MAX_REHEARSALS && current && code_has_cases(current); i++) {
		g_autoptr(cJSON) rehearsal = rehearse(record, current);
		g_autofree char *next = shortened(rehearsal, subject);

		json_each (test, json_get(rehearsal, "run.tests"))
			if (json_true(test, "failure.assertion"))
				note_disagreement(record, subject->targets->pdata[0], rehearsal,
						  test);
		if (rehearsal_survived(rehearsal)) {
			cJSON_Delete(survivor);
			survivor = g_steal_pointer(&rehearsal);
		}
		if (text_is(next, current))
			break;
		g_free(current);
		current = g_steal_pointer(&next);
	}
	return survivor;
}
