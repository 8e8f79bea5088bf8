#include "worker/builtin/precedents.h"

#include "base/file.h"
#include "base/text.h"
#include "toolchain/modules.h"
#include "worker/builtin/borrow.h"

enum {
	MAX_TESTS_RANKED = 300,
	MAX_TESTS_TRIED = 16,
	ENOUGH_TESTS = 2, /* that run the target */
	PER_MUTANT = 4,
	MAX_FOUND = 72,
	MAX_CLUES = 24,
	SHORTEST_CLUE = 3,
	WEIGHT_OF_A_FILE_NAME = 4,
};

typedef struct {
	const Script *script;
	const int *covered; /* the ids of mutants, then 0 */
} Precedent;

typedef struct {
	const char *path;
	const char *name, *text; /* in lower case */
	double promise;
} Candidate;

static void add_words(Arena *arena, GPtrArray *words, const char *name)
{
	g_auto(GStrv) parts = g_regex_split_simple("[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])", name, 0, 0);

	for (char **part = parts; *part; part++)
		if (strlen(*part) >= SHORTEST_CLUE && words->len < MAX_CLUES)
			list_add_text(words, arena_keep(arena, g_ascii_strdown(*part, -1)));
}

/* Words that a test of the target is likely to hold. */
static GPtrArray *clues_for(Target *target)
{
	const Function *function = target->function;
	g_autofree char *file = g_path_get_basename(function->source->path);
	GPtrArray *words = arena_list(target->arena);

	add_words(target->arena, words, function->name);
	add_words(target->arena, words, file);
	array_each (Entry, entry, target->entries)
		add_words(target->arena, words, entry->name);
	array_each (Value, string, target->generator.hints->strings)
		if (text_is_identifier(string->text) && words->len < MAX_CLUES)
			list_add_text(words,
				      arena_keep(target->arena, g_ascii_strdown(string->text, -1)));
	return words;
}

static const char *lower_text(Module *module, const char *path)
{
	const char *known = g_hash_table_lookup(module->test_texts, path);
	g_autofree char *whole = g_build_filename(module->project->root, path, nullptr);
	g_autofree char *text = known ? nullptr : file_read(whole, nullptr);

	if (!known) {
		known = arena_keep(module->arena, g_ascii_strdown(text ? text : "", -1));
		g_hash_table_insert(module->test_texts, (void *)arena_text(module->arena, path),
				    (void *)known);
	}
	return known;
}

/* A word counts for more, the fewer tests hold it. */
static void weigh_clue(GPtrArray *candidates, const char *word)
{
	double in_texts = 0, in_names = 0;

	array_each (Candidate, candidate, candidates) {
		in_texts += strstr(candidate->text, word) != nullptr;
		in_names += strstr(candidate->name, word) != nullptr;
	}
	array_each (Candidate, candidate, candidates) {
		if (strstr(candidate->text, word))
			candidate->promise += 1 / in_texts;
		if (strstr(candidate->name, word))
			candidate->promise += WEIGHT_OF_A_FILE_NAME / in_names;
	}
}

static int compare_candidates(const void *left, const void *right)
{
	double a = (*(Candidate **)left)->promise, b = (*(Candidate **)right)->promise;

	return (a < b) - (a > b);
}

static GPtrArray *rank_tests(Target *target)
{
	Module *module = target->module;
	g_autoptr(GPtrArray) paths =
		modules_tests_reaching(module->project, target->function->source->path);
	const GPtrArray *clues = clues_for(target);
	GPtrArray *candidates = arena_list(target->arena);

	for (guint i = 0; i < paths->len && i < MAX_TESTS_RANKED; i++) {
		Candidate *candidate = arena_alloc(target->arena, sizeof *candidate);
		g_autofree char *name = g_path_get_basename(paths->pdata[i]);

		*candidate = (Candidate){ arena_text(target->arena, paths->pdata[i]),
					  arena_keep(target->arena, g_ascii_strdown(name, -1)),
					  lower_text(module, paths->pdata[i]), 0 };
		g_ptr_array_add(candidates, candidate);
	}
	array_each (char, word, clues)
		weigh_clue(candidates, word);
	g_ptr_array_sort(candidates, compare_candidates);
	return candidates;
}

static const GPtrArray *precedents_in(Explorer *explorer, Target *target, const char *path)
{
	Module *module = target->module;

	if (g_hash_table_contains(module->precedents, path))
		return g_hash_table_lookup(module->precedents, path);
	GPtrArray *precedents = arena_list_at(module->arena, module->precedents, path);
	const GPtrArray *scripts = scripts_borrowed(module, path);
	g_autoptr(cJSON) answers =
		scripts->len ? explorer_survey(explorer, target, scripts) : nullptr;
	guint index = 0;

	json_each (answer, answers) {
		int *covered = arena_alloc(
			module->arena, sizeof(int) * (size_t)(json_count(answer, "covered") + 1));
		Precedent *precedent = arena_alloc(module->arena, sizeof *precedent);

		*precedent = (Precedent){ scripts->pdata[index++], covered };
		json_each (id, json_get(answer, "covered"))
			*covered++ = id->valueint;
		g_ptr_array_add(precedents, precedent);
	}
	return precedents;
}

static bool covers(const Precedent *precedent, const Mutant *mutant)
{
	for (const int *id = precedent->covered; *id; id++)
		if (*id == mutant->id)
			return true;
	return false;
}

static bool covers_any(const Precedent *precedent, const GPtrArray *mutants)
{
	array_each (Mutant, mutant, mutants)
		if (covers(precedent, mutant))
			return true;
	return false;
}

static int compare_precedents(const void *left, const void *right)
{
	return script_cost((*(Precedent **)left)->script) -
	       script_cost((*(Precedent **)right)->script);
}

/* Scripts that differ only in their arguments are likely to show the same. */
static void take_for(const Mutant *mutant, const GPtrArray *relevant, GPtrArray *found, guint limit)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	guint taken = 0;

	for (int pass = 0; pass < 2; pass++)
		array_each (Precedent, precedent, relevant) {
			const Script *script = precedent->script;

			if (taken == limit || !covers(precedent, mutant) ||
			    (pass == 0 && list_has_text(names, script->entry->name)))
				continue;
			bool is_taken = g_ptr_array_find(found, script, nullptr);

			taken += pass == 0 || !is_taken;
			list_add_text(names, script->entry->name);
			if (!is_taken && found->len < MAX_FOUND)
				g_ptr_array_add(found, (void *)script);
		}
}

static bool all_covered(const GPtrArray *precedents, const GPtrArray *mutants)
{
	array_each (Mutant, mutant, mutants) {
		bool is_covered = false;

		array_each (Precedent, precedent, precedents)
			is_covered |= covers(precedent, mutant);
		if (!is_covered)
			return false;
	}
	return true;
}

/* What tests call on one of the project's objects may suit another. */
static void note_sequel(Target *target, const Script *script)
{
	const Step *step = &script->steps[script->main];

	if (step->kind == STEP_ON_SUBJECT && step->value->kind == VALUE_CALL)
		g_ptr_array_add(target->sequels, (void *)step->value);
}

/* Returns true if any of the file's scripts runs one of the mutants. */
static bool search_test(Explorer *explorer, Target *target, const char *path,
			const GPtrArray *mutants, GPtrArray *relevant)
{
	const GPtrArray *precedents = precedents_in(explorer, target, path);
	guint before = relevant->len;

	array_each (Precedent, precedent, precedents)
		if (covers_any(precedent, mutants))
			g_ptr_array_add(relevant, precedent);
	if (relevant->len == before)
		return false;
	array_each (Precedent, precedent, precedents)
		note_sequel(target, precedent->script);
	return true;
}

void precedents_find(Explorer *explorer, Target *target, const GPtrArray *mutants, GPtrArray *found)
{
	const GPtrArray *tests = rank_tests(target);
	g_autoptr(GPtrArray) relevant = g_ptr_array_new();

	for (guint i = 0, useful = 0; i < MIN(tests->len, MAX_TESTS_TRIED); i++) {
		useful += search_test(explorer, target, ((Candidate *)tests->pdata[i])->path,
				      mutants, relevant);
		if (useful >= ENOUGH_TESTS && all_covered(relevant, mutants))
			break;
	}
	g_ptr_array_sort(relevant, compare_precedents);
	array_each (Mutant, mutant, mutants)
		take_for(mutant, relevant, found, MAX(PER_MUTANT, MAX_FOUND / 2 / mutants->len));
}
