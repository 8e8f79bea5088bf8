#include "gate/suite.h"

#include "base/cache.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "gate/trial.h"
#include "project/fingerprint.h"
#include "toolchain/modules.h"

static const char CACHE_SUBJECT[] = "suite";

typedef struct {
	Session *session;
	const Subject *subject;
	GPtrArray *files; /* the switched sources */
	bool *open;       /* by id: still to be tried */
	bool *caught;
	bool saw_failure; /* --env or --expose may mend it, so the answer is not kept */
} Search;

static bool any_open(const Search *search, const Source *source)
{
	array_each (Mutant, mutant, search->subject->mutants)
		if (search->open[mutant->id] && mutant->function->source == source)
			return true;
	return false;
}

/* A file that fails to load, hangs or dies catches nothing; a runner that cannot start is a fault.
 */
static bool try_test_file(Search *search, const char *test_path, GError **error)
{
	g_auto(Trial) trial = { .session = search->session,
				.test_path = test_path,
				.files = search->files,
				.bail = true };
	g_autoptr(GArray) attempts = attempts_new();
	g_autoptr(GError) failure = NULL;

	bool began = trial_begin(&trial, &failure);

	search->saw_failure |= !report_is_clean(trial.baseline);
	if (!began) {
		if (session_has_worked(search->session))
			return true;
		g_propagate_error(error, g_steal_pointer(&failure));
		return false;
	}
	if (json_count(trial.baseline, "errors") > 0)
		return true;
	array_each (Mutant, mutant, search->subject->mutants)
		if (search->open[mutant->id] && trial_covers(&trial, mutant))
			g_array_append_val(attempts, ((Attempt){ .mutant = mutant }));
	if (!trial_run(&trial, attempts, error))
		return false;
	for (guint i = 0; i < attempts->len; i++) {
		const Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (attempt->finding.status > MUTANT_MISSED) {
			search->caught[attempt->mutant->id] = true;
			search->open[attempt->mutant->id] = false;
		}
	}
	return true;
}

static bool try_source(Search *search, const Source *source, GError **error)
{
	if (!any_open(search, source))
		return true;
	g_autoptr(GPtrArray) tests = modules_tests_reaching(search->subject->project, source->path);

	array_each (char, test_path, tests)
		if (any_open(search, source) && !try_test_file(search, test_path, error))
			return false;
	return true;
}

/* A test may read any file of the project, so this covers them all. */
static char *project_state(const Project *project)
{
	g_autoptr(cJSON) state = project_to_json(project);

	json_set_str(state, "node", project->node);
	json_set(state, "files", fingerprint_take(project));
	g_autofree char *text = json_print(state);

	return text_hash(text, strlen(text));
}

static char *cache_key(const Search *search, const char *state, int target)
{
	const Function *function = search->subject->targets->pdata[target];
	GString *key = g_string_new(state);

	g_string_append_printf(key, "\n%s#%s", function->source->path, function->name);
	array_each (Mutant, mutant, search->subject->mutants)
		if (mutant->target == target)
			g_string_append_printf(key, "\n%d %u-%u %s", search->open[mutant->id],
					       mutant->start, mutant->end, mutant->replacement);
	return g_string_free(key, FALSE);
}

/* An entry holds a boolean for each of the target's mutants. */
static void recall(Search *search, int target, const char *key)
{
	g_autoptr(cJSON) entry = cache_get(CACHE_SUBJECT, key);
	const cJSON *caught = json_first(entry);

	array_each (Mutant, mutant, search->subject->mutants)
		if (mutant->target == target && caught) {
			search->caught[mutant->id] = cJSON_IsTrue(caught);
			search->open[mutant->id] = false;
			caught = caught->next;
		}
}

static void remember(const Search *search, int target, const char *key)
{
	g_autoptr(cJSON) entry = cJSON_CreateArray();

	array_each (Mutant, mutant, search->subject->mutants)
		if (mutant->target == target)
			cJSON_AddItemToArray(entry, cJSON_CreateBool(search->caught[mutant->id]));
	cache_put(CACHE_SUBJECT, key, entry);
}

bool suite_find_caught(Session *session, const Subject *subject, const bool *skip, bool *caught,
		       GError **error)
{
	g_autoptr(GPtrArray) files = text_files_new();
	g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
	g_autofree bool *open = g_new0(bool, subject->mutants->len + 1);
	g_autofree char *state = project_state(subject->project);
	Search search = { session, subject, files, open, caught, false };

	array_each (Mutant, mutant, subject->mutants) {
		open[mutant->id] = !skip[mutant->id];
		caught[mutant->id] = false;
	}
	for (guint target = 0; target < subject->targets->len; target++) {
		g_ptr_array_add(keys, cache_key(&search, state, (int)target));
		recall(&search, (int)target, keys->pdata[target]);
	}
	subject_put_switched(subject, files);
	array_each (Source, source, subject->sources)
		if (!try_source(&search, source, error))
			return false;
	for (guint target = 0; target < keys->len && !search.saw_failure; target++)
		remember(&search, (int)target, keys->pdata[target]);
	return true;
}
