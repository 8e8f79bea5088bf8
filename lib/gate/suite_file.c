#include "gate/suite_file.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "gate/trial.h"
#include "jail/policy.h"
#include "project/fingerprint.h"
#include "toolchain/modules.h"

static const char CACHE_SUBJECT[] = "coverage";

typedef struct {
	char *state;
	GHashTable *files; /* SuiteFile, by path */
	/* Every module surveyed so far. It only grows, so the runner compiles each of them once. */
	Subject *surveyed;
	GPtrArray *switched; /* TextFile: the same, with the switch */
	GHashTable *seen;    /* their paths, and those of modules with nothing to switch */
} Suite;

char *mutant_place(const Mutant *mutant)
{
	g_autofree char *hash = text_hash(mutant->replacement, strlen(mutant->replacement));

	return g_strdup_printf("%u-%u-%.8s", mutant->start, mutant->end, hash);
}

static char *state_without_tests(const Project *project)
{
	g_autoptr(cJSON) state = project_to_json(project);
	g_autoptr(cJSON) stamps = fingerprint_take(project);
	g_auto(GStrv) environment = policy_environment(&(JailSpec){}, "", "");
	cJSON *facts = json_set(state, "facts", cJSON_CreateArray());

	json_append_str(facts, project->node);
	for (char **variable = environment; *variable; variable++)
		json_append_str(facts, *variable);
	for (const char *const *path = policy_exposed(); *path; path++)
		json_append_str(facts, *path);
	json_each (stamp, stamps)
		if (!path_is_source(stamp->string) || !path_is_test(stamp->string)) {
			json_append_str(facts, stamp->string);
			json_append_str(facts, stamp->valuestring);
		}
	g_autofree char *text = json_print(state);

	return text_hash(text, strlen(text));
}

static Suite *suite_of(const Project *project)
{
	static GHashTable *suites;

	if (!suites)
		suites = g_hash_table_new(nullptr, nullptr);
	Suite *suite = g_hash_table_lookup(suites, project);

	if (!suite) {
		suite = g_new(Suite, 1);
		*suite = (Suite){ state_without_tests(project),
				  g_hash_table_new(g_str_hash, g_str_equal), subject_new(project),
				  text_files_new(), g_hash_table_new(g_str_hash, g_str_equal) };
		g_hash_table_insert(suites, (void *)project, suite);
	}
	return suite;
}

/* What it imports may be named like a test, and so be missing from the suite's state. */
static char *key_of(const Project *project, const char *path)
{
	g_autoptr(GPtrArray) reached = modules_reached(project, path);
	GString *key = g_string_new(suite_of(project)->state);

	g_string_append_printf(key, "\n%s", path);
	array_each (char, module, reached) {
		g_autofree char *absolute = g_build_filename(project->root, module, nullptr);
		g_autofree char *stamp =
			path_is_test(module) ? file_stamp(absolute, nullptr) : nullptr;

		if (stamp)
			g_string_append_printf(key, "\n%s %s", module, stamp);
	}
	return g_string_free(key, FALSE);
}

SuiteFile *suite_file_at(const Project *project, const char *path)
{
	Suite *suite = suite_of(project);
	SuiteFile *file = g_hash_table_lookup(suite->files, path);

	if (!file) {
		file = g_new(SuiteFile, 1);
		*file = (SuiteFile){ .path = g_strdup(path), .key = key_of(project, path) };
		g_hash_table_insert(suite->files, file->path, file);
	}
	return file;
}

static void switch_module(Suite *suite, const char *path)
{
	Subject *subject = suite->surveyed;
	guint known = subject->targets->len;

	if (modules_serves_tests(path) || g_hash_table_contains(suite->seen, path))
		return;
	g_hash_table_add(suite->seen, g_strdup(path));
	g_autoptr(Source) source = source_read(subject->project->root, path, nullptr);
	const GPtrArray *functions = source ? source_functions(source) : nullptr;

	for (guint i = 0; functions && i < functions->len; i++)
		subject_add(subject, path, ((Function *)functions->pdata[i])->name, nullptr,
			    nullptr);
	if (subject->targets->len == known)
		return;
	const Function *first = subject->targets->pdata[known];
	g_autofree char *text = source_switched(first->source, subject->targets, subject->mutants);

	text_files_put(suite->switched, path, text);
}

/* For each module that was switched, the places that ran, as " a b c ". */
static cJSON *coverage_of(const Suite *suite, const cJSON *report)
{
	g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
	const GPtrArray *mutants = suite->surveyed->mutants;
	cJSON *coverage = cJSON_CreateObject();

	array_each (TextFile, module, suite->switched)
		g_hash_table_insert(by_path, module->path, g_string_new(" "));
	json_each (id, json_get(report, "covered")) {
		if (id->valueint < 1 || (guint)id->valueint > mutants->len)
			continue;
		const Mutant *mutant = mutants->pdata[id->valueint - 1];
		g_autofree char *place = mutant_place(mutant);

		g_string_append_printf(g_hash_table_lookup(by_path, mutant->function->source->path),
				       "%s ", place);
	}
	array_each (TextFile, module, suite->switched) {
		g_autoptr(GString) places = g_hash_table_lookup(by_path, module->path);

		cJSON_AddStringToObject(coverage, module->path, places->str);
	}
	return coverage;
}

void suite_file_survey(SuiteFile *file, Session *session)
{
	const Project *project = session_project(session);
	Suite *suite = suite_of(project);
	g_autoptr(GPtrArray) reached = modules_reached(project, file->path);
	g_auto(Trial) trial = { .session = session,
				.test_path = file->path,
				.files = suite->switched };

	array_each (char, path, reached)
		switch_module(suite, path);
	if (trial_begin(&trial, nullptr) && json_count(trial.baseline, "errors") == 0)
		file->coverage = coverage_of(suite, trial.baseline);
	else
		file->coverage = cJSON_CreateObject();
	if (report_is_clean(trial.baseline))
		cache_put(CACHE_SUBJECT, file->key, file->coverage);
}

bool suite_file_recall(SuiteFile *file)
{
	if (!file->coverage)
		file->coverage = cache_get(CACHE_SUBJECT, file->key);
	return file->coverage != nullptr;
}

bool suite_file_may_cover(const SuiteFile *file, const char *source_path, const char *place)
{
	const char *places =
		cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(file->coverage, source_path));
	g_autofree char *word = g_strconcat(" ", place, " ", nullptr);

	return !places || strstr(places, word);
}
