#include "gate/validity.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/text.h"
#include "gate/basis.h"
#include "toolchain/compiler.h"

#define SUBJECT "validity"

/* One function's question. Its mutants are counted from 0, in their fixed order. */
typedef struct {
	char *key;             /* for the cache */
	cJSON *entry;          /* {basis, invalid: [numbers]}, once known */
	const GError *failure; /* or why it is not */
} Question;

/* One file's open questions, and the copy of it that puts them to the compiler. */
typedef struct {
	const Source *source;
	char *digest;                     /* of its text and the compiler's settings */
	GPtrArray *functions, *questions; /* in step */
	GPtrArray *mutants;
	GArray *copies; /* ShadowCopy */
	Check *check;
} Shadow;

struct Validity {
	const Project *project;
	GPtrArray *shadows;
	GHashTable *by_key;    /* owns the Questions */
	GHashTable *questions; /* by each Function that was asked about and has mutants */
	GHashTable *bases;     /* by name: not nullptr if it holds */
};

static void question_free(void *data)
{
	Question *question = data;

	g_free(question->key);
	cJSON_Delete(question->entry);
	g_free(question);
}

static void shadow_free(void *data)
{
	Shadow *shadow = data;

	g_free(shadow->digest);
	g_ptr_array_unref(shadow->functions);
	g_ptr_array_unref(shadow->questions);
	g_ptr_array_unref(shadow->mutants);
	g_array_unref(shadow->copies);
	check_free(shadow->check);
	g_free(shadow);
}

Validity *validity_new(const Project *project)
{
	Validity *validity = g_new(Validity, 1);

	*validity = (Validity){
		.project = project,
		.shadows = g_ptr_array_new_with_free_func(shadow_free),
		.questions = g_hash_table_new(nullptr, nullptr),
		.by_key = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, question_free),
		.bases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
	};
	return validity;
}

void validity_free(Validity *validity)
{
	if (!validity)
		return;
	g_ptr_array_unref(validity->shadows);
	g_hash_table_unref(validity->questions);
	g_hash_table_unref(validity->by_key);
	g_hash_table_unref(validity->bases);
	g_free(validity);
}

/* Subjects each parse a file for themselves; those that saw the same text share its shadow. */
static Shadow *shadow_of(Validity *validity, const Source *source)
{
	array_each (Shadow, shadow, validity->shadows)
		if (text_is(shadow->source->path, source->path) &&
		    text_is(shadow->source->text, source->text))
			return shadow;
	g_autofree char *settings = compiler_settings(validity->project, source->path);
	g_autofree char *all = g_strjoin("\n", validity->project->root, source->path, settings,
					 source->text, nullptr);
	Shadow *shadow = g_new(Shadow, 1);

	*shadow = (Shadow){ .source = source,
			    .digest = text_hash(all, strlen(all)),
			    .functions = g_ptr_array_new(),
			    .questions = g_ptr_array_new(),
			    .mutants = mutants_new(),
			    .copies = g_array_new(FALSE, FALSE, sizeof(ShadowCopy)) };
	g_ptr_array_add(validity->shadows, shadow);
	return shadow;
}

/* The mutants are in the key, so that an entry does not outlive the engine that numbered them. */
static char *make_key(const Shadow *shadow, const Subject *subject, int target)
{
	GString *key = g_string_new(nullptr);

	array_each (Mutant, mutant, subject->mutants)
		if (mutant->target == target)
			g_string_append_printf(key, "%u %u %s\n", mutant->start, mutant->end,
					       mutant->replacement);
	if (key->len)
		g_string_append_printf(key, "%s %s", shadow->digest,
				       ((Function *)subject->targets->pdata[target])->name);
	return g_string_free(key, key->len == 0);
}

static cJSON *recall(Validity *validity, const char *key)
{
	g_autoptr(cJSON) entry = cache_get(SUBJECT, key);
	const char *basis = json_str(entry, "basis");

	if (!basis || !cJSON_IsArray(json_get(entry, "invalid")))
		return nullptr;
	if (!g_hash_table_contains(validity->bases, basis))
		g_hash_table_insert(validity->bases, g_strdup(basis),
				    basis_holds(basis) ? validity : nullptr);
	return g_hash_table_lookup(validity->bases, basis) ? g_steal_pointer(&entry) : nullptr;
}

static void ask_about(Validity *validity, const Subject *subject, int target)
{
	const Function *function = subject->targets->pdata[target];
	Shadow *shadow = shadow_of(validity, function->source);
	g_autofree char *key = make_key(shadow, subject, target);
	Question *question = key ? g_hash_table_lookup(validity->by_key, key) : nullptr;

	if (key && !question) {
		question = g_new0(Question, 1);
		question->entry = recall(validity, key);
		question->key = g_steal_pointer(&key);
		g_hash_table_insert(validity->by_key, question->key, question);
		if (!question->entry) {
			const Function *same =
				source_function((Source *)shadow->source, function->name);

			mutants_add(shadow->mutants, same, (int)shadow->functions->len);
			g_ptr_array_add(shadow->functions, (void *)same);
			g_ptr_array_add(shadow->questions, question);
		}
	}
	g_hash_table_insert(validity->questions, (void *)function, question);
}

void validity_ask(Validity *validity, const Subject *subject)
{
	for (guint i = 0; i < subject->targets->len; i++)
		if (compiler_applies(((Function *)subject->targets->pdata[i])->source->path))
			ask_about(validity, subject, (int)i);
}

static Check *make_check(Shadow *shadow)
{
	g_autofree char *text =
		source_shadow(shadow->source, shadow->functions, shadow->mutants, shadow->copies);
	Check *check = check_new(text_files_new());

	text_files_put(check->files, shadow->source->path, text);
	check->changed = g_array_new(FALSE, FALSE, sizeof(LineRange));
	for (guint i = 0; i < shadow->copies->len; i++) {
		const ShadowCopy *copy = &g_array_index(shadow->copies, ShadowCopy, i);
		LineRange lines = { copy->first_line, copy->last_line };

		if (copy->mutant)
			g_array_append_val(check->changed, lines);
	}
	return check;
}

static int count_errors(const Check *check, const ShadowCopy *copy, const char *code)
{
	int count = 0;

	array_each (Diagnostic, error, check->errors)
		count += (uint32_t)error->line >= copy->first_line &&
			 (uint32_t)error->line <= copy->last_line && text_is(error->code, code);
	return count;
}

/* Errors are compared by code, since their places and messages change with the mutant. */
static bool has_new_error(const Check *check, const ShadowCopy *copy, const ShadowCopy *original)
{
	array_each (Diagnostic, error, check->errors)
		if ((uint32_t)error->line >= copy->first_line &&
		    (uint32_t)error->line <= copy->last_line && !error->unused_name &&
		    count_errors(check, copy, error->code) >
			    (original ? count_errors(check, original, error->code) : 0))
			return true;
	return false;
}

static const ShadowCopy *find_copy(const Shadow *shadow, int target, int mutant)
{
	for (guint i = 0; i < shadow->copies->len; i++) {
		const ShadowCopy *copy = &g_array_index(shadow->copies, ShadowCopy, i);

		if (copy->target == target && copy->mutant == mutant)
			return copy;
	}
	return nullptr;
}

static cJSON *list_invalid(const Shadow *shadow, int target)
{
	const ShadowCopy *original = find_copy(shadow, target, 0);
	cJSON *invalid = cJSON_CreateArray();
	int number = 0;

	array_each (Mutant, mutant, shadow->mutants) {
		if (mutant->target != target)
			continue;
		const ShadowCopy *copy = find_copy(shadow, target, mutant->id);

		if (copy && has_new_error(shadow->check, copy, original))
			cJSON_AddItemToArray(invalid, cJSON_CreateNumber(number));
		number++;
	}
	return invalid;
}

static void settle(const Shadow *shadow, const char *basis)
{
	for (guint i = 0; i < shadow->questions->len; i++) {
		Question *question = shadow->questions->pdata[i];

		if ((question->failure = shadow->check->failure))
			continue;
		question->entry = cJSON_CreateObject();
		json_set(question->entry, "invalid", list_invalid(shadow, (int)i));
		json_set_str(question->entry, "basis", basis);
		if (basis)
			cache_put(SUBJECT, question->key, question->entry);
	}
}

void validity_check(Validity *validity, const GPtrArray *others)
{
	g_autoptr(GPtrArray) checks = g_ptr_array_new();
	g_autoptr(GHashTable) bases = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
	gint64 started = g_get_real_time();

	if (others)
		g_ptr_array_extend(checks, (GPtrArray *)others, nullptr, nullptr);
	array_each (Shadow, shadow, validity->shadows)
		if (shadow->questions->len) {
			shadow->check = make_check(shadow);
			g_ptr_array_add(checks, shadow->check);
		}
	compiler_check(validity->project, checks);
	array_each (Shadow, shadow, validity->shadows) {
		GPtrArray *read = shadow->check ? shadow->check->read : nullptr;

		if (read &&
		    !g_hash_table_contains(bases, read)) /* a call's checks share the list */
			g_hash_table_insert(bases, read, basis_store(read, started));
		settle(shadow, g_hash_table_lookup(bases, read));
	}
}

bool validity_answer(const Validity *validity, const Subject *subject, bool *invalid,
		     GError **error)
{
	g_autofree int *seen = g_new0(int, subject->targets->len + 1);

	array_each (Mutant, mutant, subject->mutants) {
		const Question *question =
			g_hash_table_lookup(validity->questions, mutant->function);
		int number = seen[mutant->target]++;

		if (question && question->failure) {
			g_propagate_error(error, g_error_copy(question->failure));
			return false;
		}
		invalid[mutant->id] =
			question && json_has_number(json_get(question->entry, "invalid"), number);
	}
	return true;
}

bool mutants_find_invalid(const Subject *subject, bool *invalid, GError **error)
{
	g_autoptr(Validity) validity = validity_new(subject->project);

	validity_ask(validity, subject);
	validity_check(validity, nullptr);
	return validity_answer(validity, subject, invalid, error);
}
