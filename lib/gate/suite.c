#include "gate/suite.h"

#include "base/cache.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "gate/suite_file.h"
#include "gate/trial.h"
#include "toolchain/modules.h"

enum {
	FEW_FILES = 4 /* so few are not worth a survey */
};

static const char CACHE_SUBJECT[] = "suite";

/* The work on one module. */
typedef struct {
	Session *session;
	const Subject *subject;
	const Source *source;
	GPtrArray *files;  /* the switched sources */
	GPtrArray *places; /* by id, less 1 */
	const bool *skip;
	bool *caught;
	bool has_sequel; /* other modules will be asked about */
} Search;

static const char *place_of(const Search *search, const Mutant *mutant)
{
	return search->places->pdata[mutant->id - 1];
}

static bool is_open(const Search *search, const Mutant *mutant)
{
	return mutant->function->source == search->source && !search->skip[mutant->id] &&
	       !search->caught[mutant->id];
}

static char *answers_key(const Search *search, const SuiteFile *file)
{
	g_autofree char *hash = text_hash(search->source->text, search->source->length);

	return g_strconcat(file->key, "\n", search->source->path, " ", hash, nullptr);
}

/* By place: whether the file catches the mutant, for those that have been put to it. */
static cJSON *recall_answers(const Search *search, const SuiteFile *file)
{
	g_autofree char *key = answers_key(search, file);
	cJSON *answers = cache_get(CACHE_SUBJECT, key);

	return answers ? answers : cJSON_CreateObject();
}

static void take_answers(Search *search, const cJSON *answers)
{
	array_each (Mutant, mutant, search->subject->mutants)
		if (is_open(search, mutant))
			search->caught[mutant->id] = json_true(answers, place_of(search, mutant));
}

/* The open Mutants that only running the file can answer for. */
static GPtrArray *questions_for(const Search *search, const SuiteFile *file, const cJSON *answers)
{
	GPtrArray *questions = g_ptr_array_new();

	array_each (Mutant, mutant, search->subject->mutants)
		if (is_open(search, mutant) && !json_get(answers, place_of(search, mutant)) &&
		    suite_file_may_cover(file, search->source->path, place_of(search, mutant)))
			g_ptr_array_add(questions, mutant);
	return questions;
}

static bool put_questions(const Search *search, Trial *trial, const GPtrArray *questions,
			  cJSON *answers, GError **error)
{
	g_autoptr(GArray) attempts = attempts_new();

	array_each (Mutant, mutant, questions)
		if (trial_covers(trial, mutant))
			g_array_append_val(attempts, ((Attempt){ .mutant = mutant }));
		else
			json_set_bool(answers, place_of(search, mutant), false);
	if (!trial_run(trial, attempts, error))
		return false;
	g_debug("%s faced %u mutants of %s", trial->test_path, attempts->len, search->source->path);
	for (guint i = 0; i < attempts->len; i++) {
		const Attempt *attempt = &g_array_index(attempts, Attempt, i);

		json_set_bool(answers, place_of(search, attempt->mutant),
			      attempt->finding.status > MUTANT_MISSED);
	}
	return true;
}

/* A file that cannot load, hangs or dies catches nothing; a runner that cannot start is a fault. */
static bool try_file(Search *search, SuiteFile *file, cJSON *answers, GError **error)
{
	g_autoptr(GPtrArray) questions = questions_for(search, file, answers);
	g_autofree char *key = answers_key(search, file);
	g_auto(Trial) trial = { .session = search->session,
				.test_path = file->path,
				.files = search->files,
				.bail = true };

	if (!questions->len)
		return true;
	file->has_run = true;
	if (!trial_begin(&trial, error)) {
		if (!session_has_worked(search->session))
			return false;
		g_clear_error(error);
		return true;
	}
	if (json_count(trial.baseline, "errors") > 0)
		return true;
	if (!put_questions(search, &trial, questions, answers, error))
		return false;
	take_answers(search, answers);
	/* A test that failed this time may pass the next. */
	if (report_is_clean(trial.baseline))
		cache_put(CACHE_SUBJECT, key, answers);
	return true;
}

/* A test file that reaches the module. */
typedef struct {
	SuiteFile *file;
	cJSON *answers;
	int promise; /* the open mutants that it is known to run */
} Witness;

static void witness_clear(void *data)
{
	cJSON_Delete(((Witness *)data)->answers);
}

static int most_promising_first(const void *left, const void *right)
{
	return ((const Witness *)right)->promise - ((const Witness *)left)->promise;
}

static int count_questions(const Search *search, const Witness *witness)
{
	g_autoptr(GPtrArray) questions = questions_for(search, witness->file, witness->answers);

	return (int)questions->len;
}

/*
 * Where tests import everything through one index, each reaches every module and runs few. A file
 * that several modules ask for is therefore surveyed; all such at once, as they share a switch.
 * Lanes start at different files, and find each other's surveys in the cache.
 */
static void survey_witnesses(const Search *search, GArray *witnesses)
{
	guint first = g_random_int() / 2;

	for (guint i = 0; i < witnesses->len; i++) {
		Witness *witness = &g_array_index(witnesses, Witness, (first + i) % witnesses->len);

		if (!suite_file_recall(witness->file) &&
		    (witness->file->has_run || search->has_sequel) && witnesses->len > FEW_FILES &&
		    count_questions(search, witness))
			suite_file_survey(witness->file, search->session);
		if (witness->file->coverage)
			witness->promise = count_questions(search, witness);
	}
	g_array_sort(witnesses, most_promising_first);
}

static bool search_source(Search *search, GError **error)
{
	const Project *project = search->subject->project;
	g_autoptr(GPtrArray) paths = modules_tests_reaching(project, search->source->path);
	g_autoptr(GArray) witnesses = g_array_new(false, false, sizeof(Witness));

	g_array_set_clear_func(witnesses, witness_clear);
	array_each (char, path, paths) {
		Witness witness = { .file = suite_file_at(project, path) };

		witness.answers = recall_answers(search, witness.file);
		take_answers(search, witness.answers);
		g_array_append_val(witnesses, witness);
	}
	survey_witnesses(search, witnesses);
	for (guint i = 0; i < witnesses->len; i++) {
		const Witness *witness = &g_array_index(witnesses, Witness, i);

		if (!try_file(search, witness->file, witness->answers, error))
			return false;
	}
	return true;
}

bool suite_find_caught(Session *session, const Subject *subject, const bool *skip, bool *caught,
		       bool has_sequel, GError **error)
{
	g_autoptr(GPtrArray) files = text_files_new();
	g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
	Search search = { session, subject, nullptr, files, places, skip, caught, has_sequel };

	array_each (Mutant, mutant, subject->mutants) {
		g_ptr_array_add(places, mutant_place(mutant));
		caught[mutant->id] = false;
	}
	subject_put_switched(subject, files);
	array_each (Source, source, subject->sources) {
		search.source = source;
		if (!search_source(&search, error))
			return false;
	}
	return true;
}
