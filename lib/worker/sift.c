#include "worker/sift.h"

#include "base/text.h"
#include "gate/rehearsal.h"
#include "record/record.h"
#include "verdict/score.h"
#include "worker/mend.h"

enum {
	MAX_REHEARSALS = 6, /* each stage of the gate may find faults of its own */
	MAX_POSSIBLE_BUGS = 3,
	MAX_SHOWN_CHARS = 120,
};

/* A case's name is the titles of its suites, and then its own. */
static char *own_title(const char *name)
{
	const char *last = g_strrstr(name, " > ");

	return g_strdup(last ? last + strlen(" > ") : name);
}

static void cut_line(Cuts *cuts, int line)
{
	g_array_append_val(cuts->lines, line);
}

static void cut_lines_named(Cuts *cuts, const char *path, const char *message)
{
	g_autofree char *place = g_strconcat(path, ":", NULL);

	for (const char *at = message; at && (at = strstr(at, place));)
		cut_line(cuts, (int)g_ascii_strtoll(at += strlen(place), NULL, 10));
}

static void cut_faults(const cJSON *rehearsal, Cuts *cuts)
{
	json_each (error, json_get(rehearsal, "compile.errors"))
		cut_line(cuts, json_int(error, "line", 0));
	json_each (test, json_get(rehearsal, "run.tests")) {
		if (json_get(test, "failure.line"))
			cut_line(cuts, json_int(test, "failure.line", 0));
		else if (json_get(test, "failure"))
			g_ptr_array_add(cuts->titles, own_title(json_str(test, "name")));
	}
	if (!cuts->lines->len && !cuts->titles->len)
		cut_lines_named(cuts, record_test_path(rehearsal),
				json_str(rehearsal, "verdict.message"));
}

/* Cut each case that is not the first to catch some mutant that the project's tests miss. */
static void cut_idle(const cJSON *record, const cJSON *rehearsal, Cuts *cuts)
{
	g_autoptr(GHashTable) useful = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	json_each (mutant, json_get(rehearsal, "mutation.mutants"))
		if (mutant_is_new_catch(record, mutant) && json_str(mutant, "killed_by"))
			g_hash_table_add(useful, own_title(json_str(mutant, "killed_by")));
	json_each (test, json_get(rehearsal, "run.tests")) {
		g_autofree char *title = own_title(json_str(test, "name"));

		if (!g_hash_table_contains(useful, title))
			g_ptr_array_add(cuts->titles, g_steal_pointer(&title));
	}
}

static void note_possible_bug(cJSON *record, const Function *function, const char *assertion,
			      const char *message)
{
	g_autofree char *call = text_one_line(assertion, MAX_SHOWN_CHARS);
	g_autofree char *found = text_one_line(message, MAX_SHOWN_CHARS);
	g_autofree char *does =
		g_strdup_printf("fails, though a model expected it to hold: %s", found);

	json_each (bug, json_get(record, "possible_bugs"))
		if (text_is(json_str(bug, "call"), call))
			return;
	if (json_count(record, "possible_bugs") < MAX_POSSIBLE_BUGS)
		record_add_possible_bug(record, function->source->path, function->line, call, does);
}

static void note_disagreements(cJSON *record, const Subject *subject, const cJSON *rehearsal)
{
	g_auto(GStrv) lines = g_strsplit(record_test_text(rehearsal), "\n", -1);

	json_each (test, json_get(rehearsal, "run.tests")) {
		guint line = (guint)json_int(test, "failure.line", 0);

		if (json_true(test, "failure.assertion") && line && line <= g_strv_length(lines))
			note_possible_bug(record, subject->targets->pdata[0], lines[line - 1],
					  json_str(test, "failure.message"));
	}
}

cJSON *sift_cases(cJSON *record, const Subject *subject, const char *text)
{
	g_autofree char *current = g_strdup(text);
	cJSON *survivor = NULL;

	for (int i = 0; i < MAX_REHEARSALS && code_has_cases(current); i++) {
		g_autoptr(cJSON) rehearsal = rehearse(record, current);
		g_auto(Cuts) cuts = cuts_new();

		if (!rehearsal_survived(rehearsal)) {
			note_disagreements(record, subject, rehearsal);
			if (text_is(json_str(rehearsal, "verdict.outcome"), "rejected"))
				cut_faults(rehearsal, &cuts);
		} else {
			cut_idle(record, rehearsal, &cuts);
			cJSON_Delete(survivor);
			survivor = g_steal_pointer(&rehearsal);
		}
		g_autofree char *shorter = mend_code(record, subject, current, &cuts);

		if ((!cuts.lines->len && !cuts.titles->len) || text_is(shorter, current))
			break;
		g_free(current);
		current = g_steal_pointer(&shorter);
	}
	return survivor;
}
