#include "driver/watch.h"

#include "base/file.h"
#include "base/text.h"
#include "driver/results.h"
#include "driver/run.h"
#include "project/fingerprint.h"

static char *hash_of_file(const char *path)
{
	g_autofree char *text = file_read(path, nullptr);

	return text ? text_hash(text, strlen(text)) : nullptr;
}

bool watch_source_changed(const cJSON *sources, const char *path)
{
	g_autofree char *now = hash_of_file(path);

	return !text_is(now, cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(sources, path)));
}

static bool hash_sources(const Ledger *ledger, GError **error)
{
	g_autoptr(cJSON) sources = run_read(ledger->run, "sources.json");
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	if (sources)
		return true;
	sources = cJSON_CreateObject();
	array_each (Entry, task, ledger->tasks) {
		g_autofree char *path = g_canonicalize_filename(task->file, task->root);
		g_autofree char *hash =
			g_hash_table_add(seen, g_strdup(path)) ? hash_of_file(path) : nullptr;

		if (hash)
			cJSON_AddStringToObject(sources, path, hash);
	}
	return run_write(ledger->run, "sources.json", sources, error);
}

/* One fingerprint per workspace, under the root of the first of its projects. */
static cJSON *take_fingerprints(const Ledger *ledger)
{
	g_autoptr(GHashTable) workspaces = g_hash_table_new(g_str_hash, g_str_equal);
	cJSON *fingerprints = cJSON_CreateObject();

	array_each (char, root, ledger->roots) {
		const Project *project = project_open(root, nullptr);

		if (project && g_hash_table_add(workspaces, project->workspace))
			json_set(fingerprints, root, fingerprint_take(project));
	}
	return fingerprints;
}

bool watch_begin(const Ledger *ledger, GError **error)
{
	if (!watch_end(ledger, error) || !hash_sources(ledger, error))
		return false;
	g_autoptr(cJSON) fingerprints = take_fingerprints(ledger);

	return run_write(ledger->run, "before.json", fingerprints, error);
}

/* Adds absolute paths to both. A run may keep its own state inside the project. */
static void find_changes(const cJSON *before, GHashTable *changed, cJSON *listed)
{
	g_autofree char *state = path_state("");

	json_each (fingerprint, before) {
		const Project *project = project_open(fingerprint->string, nullptr);
		g_autoptr(cJSON) after = project ? fingerprint_take(project) : nullptr;
		g_autoptr(GPtrArray) files = fingerprint_changes(fingerprint, after);

		array_each (char, file, files) {
			g_autofree char *path = g_canonicalize_filename(file, fingerprint->string);

			if (path_within(path, state) && !path_within(fingerprint->string, state))
				continue;
			json_append_str(listed, path);
			g_hash_table_add(changed, g_steal_pointer(&path));
		}
	}
}

static bool is_among(GHashTable *changed, const cJSON *record, const char *file)
{
	g_autofree char *path =
		file ? g_build_filename(json_str(record, "project.root"), file, nullptr) : nullptr;
	g_autofree char *canonical = path ? g_canonicalize_filename(path, "/") : nullptr;

	return canonical && g_hash_table_contains(changed, canonical);
}

static const char *changed_ground(const cJSON *record, GHashTable *changed)
{
	if (is_among(changed, record, json_str(record, "task.file")))
		return json_str(record, "task.file");
	json_each (target, json_get(record, "task.targets"))
		if (is_among(changed, record, json_str(target, "file")))
			return json_str(target, "file");
	if (json_true(record, "task.given") && is_among(changed, record, record_test_path(record)))
		return record_test_path(record);
	return nullptr;
}

static bool withdraw_verdicts(const Ledger *ledger, GHashTable *changed, GError **error)
{
	g_autofree char *name = g_strdup_printf("%06u.changed", results_next_round(ledger->run));
	g_auto(Results) results = results_open(ledger->run, name);

	array_each (Entry, task, ledger->tasks) {
		const Entry *last = ledger_last(ledger, task);

		if (!last ||
		    (last->outcome != OUTCOME_SURVIVED && last->outcome != OUTCOME_REJECTED))
			continue;
		g_autoptr(cJSON) record = entry_load(last);
		const char *file = changed_ground(record, changed);
		g_autofree char *message =
			file ? g_strdup_printf("%s was edited during the run; run it again", file)
			     : nullptr;

		if (message && !results_append_unmeasured(&results, record, REASON_PROJECT_CHANGED,
							  message, error))
			return false;
	}
	return true;
}

bool watch_end(const Ledger *ledger, GError **error)
{
	g_autoptr(cJSON) before = run_read(ledger->run, "before.json");
	g_autoptr(cJSON) listed = run_read(ledger->run, "changes.json");
	g_autoptr(GHashTable) changed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	if (!listed)
		listed = cJSON_CreateArray();
	/* What changed before a `resume` also bears on the tasks that were done after it. */
	json_each (path, listed)
		if (cJSON_IsString(path))
			g_hash_table_add(changed, g_strdup(path->valuestring));
	find_changes(before, changed, listed);
	if (g_hash_table_size(changed) && !(withdraw_verdicts(ledger, changed, error) &&
					    run_write(ledger->run, "changes.json", listed, error)))
		return false;
	run_remove(ledger->run, "before.json");
	return true;
}
