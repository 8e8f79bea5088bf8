#include "gate/sandbox.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/honesty.h"
#include "jail/jail.h"
#include "record/record.h"

/* Files that change how tools behave by merely being there. */
static bool is_configuration(const char *path)
{
	return g_regex_match_simple("(^|/)(\\.[^./][^/]*|package\\.json|[tj]sconfig[^/]*\\.json|"
				    "(vite|vitest|jest|babel|swc)\\.(config|workspace|projects)\\.["
				    "^/]*|__mocks__/.*)$|\\.d\\.[cm]?ts$",
				    path, G_REGEX_RAW, 0);
}

/* A new text.js would be loaded in place of text.ts, and text.ts in place of text/index.ts. */
static bool hides_a_module(const Project *project, const char *path)
{
	if (!source_is_supported(path))
		return false;
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *specifier =
		g_strdup_printf("./%.*s", (int)(strrchr(name, '.') - name), name);
	g_autofree char *hidden = project_resolve(project, path, specifier);

	return hidden && !path_is_test(path);
}

static bool check_file(const Subject *subject, const cJSON *file, bool is_given, GError **error)
{
	const Project *project = subject->project;
	const char *path = json_str(file, "path");

	if (!path || !json_str(file, "text"))
		return fail(
			error, REASON_BAD_TASK,
			"a file of the candidate lacks its path or text; see sidecrew-record(5)");
	if (strlen(json_str(file, "text")) > FILE_MAX_BYTES)
		return fail(error, REASON_TOO_LARGE, "'%s' is over the limit of %d MiB; split it",
			    path, FILE_MAX_BYTES >> 20);
	g_autofree char *absolute = project_path(project, path, error);

	if (!absolute)
		return false;
	array_each (Source, source, subject->sources) {
		g_autofree char *target = project_path(project, source->path, nullptr);

		if (text_is(absolute, target))
			return fail(error, REASON_PATH_OUTSIDE_TASK,
				    "'%s' holds the target; put the test in a file of its own",
				    path);
	}
	if (is_given)
		return true;
	if (g_file_test(absolute, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) ||
	    hides_a_module(project, path))
		return fail(error, REASON_PATH_OUTSIDE_TASK,
			    "'%s' would replace a file of the project; only add new files", path);
	if (is_configuration(path))
		return fail(error, REASON_PATH_OUTSIDE_TASK,
			    "'%s' would change how the project's tools behave; only add the test "
			    "and its helpers",
			    path);
	return true;
}

static const char *after_space(const char *text)
{
	return text + strspn(text, " \t\r\n\f\v");
}

static bool is_same_but_for_space(const char *a, const char *b)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";

	a += g_str_has_prefix(a, byte_order_mark) ? strlen(byte_order_mark) : 0;
	b += g_str_has_prefix(b, byte_order_mark) ? strlen(byte_order_mark) : 0;
	for (;; a++, b++) {
		a = after_space(a);
		b = after_space(b);
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static bool check_candidate(const cJSON *record, const Subject *subject, GError **error)
{
	const char *exemplar = json_str(record, "task.exemplar.text");
	const char *path = record_test_path(record);

	if (json_count(record, "candidate.files") == 0)
		return fail(error, REASON_BAD_TASK,
			    "the record has no candidate; pass it through sc-gen first");
	json_each (file, json_get(record, "candidate.files"))
		if (!check_file(subject, file, json_true(record, "task.given"), error))
			return false;
	if (!source_is_supported(path))
		return fail(error, REASON_BAD_TASK,
			    "'%s' is not a source file; name the test's own file first", path);
	if (exemplar && is_same_but_for_space(exemplar, record_test_text(record)))
		return fail(
			error, REASON_EXEMPLAR_COPY,
			"%s:1: this is the exemplar, handed back; write a test of %s in its style",
			path, ((const Function *)subject->targets->pdata[0])->name);
	return true;
}

static bool check_mutants(const Subject *subject, const GPtrArray *mocked, GError **error)
{
	const Function *first = nullptr;

	array_each (Mutant, mutant, subject->mutants)
		if (!mutant->whole_body &&
		    !g_ptr_array_find((GPtrArray *)mocked, mutant->function, nullptr))
			return true;
	array_each (Function, target, subject->targets)
		if (!first && !g_ptr_array_find((GPtrArray *)mocked, target, nullptr))
			first = target;
	g_assert(first);
	return fail(error, REASON_NOTHING_TO_MUTATE,
		    "%s:%u: %s has no mutant that could count, so no test of it can be measured; "
		    "choose a target with some logic in it",
		    first->source->path, first->line, first->name);
}

/* task.targets and the subject's are in the same order. */
static void drop_targets(cJSON *task, const Subject *subject, const GPtrArray *mocked)
{
	static const char *const repeated[] = { "file", "function", "hash" };
	cJSON *targets = json_get(task, "targets");

	if (mocked->len == 0)
		return;
	for (guint i = subject->targets->len; i > 0; i--) {
		const Function *target = subject->targets->pdata[i - 1];

		if (g_ptr_array_find((GPtrArray *)mocked, target, nullptr))
			cJSON_DeleteItemFromArray(targets, (int)i - 1);
		else
			json_set_number(task, "line", target->line);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(repeated); i++)
		json_set_str(task, repeated[i], json_str(json_first(targets), repeated[i]));
}

static void put_evidence(cJSON *record, const JailKind *kind, const Honesty *honesty, Source *test)
{
	static const char *const strengths[] = { [STRENGTH_WEAK] = "weak",
						 [STRENGTH_TRUTHY] = "truthy",
						 [STRENGTH_VALUE] = "value" };
	cJSON *sandbox = json_set(record, "sandbox", cJSON_CreateObject());
	g_autofree char *contradiction = honesty_contradiction(test);

	json_set_str(sandbox, "view", kind->view);
	json_set_str(sandbox, "confinement", kind->confinement);
	json_set_bool(sandbox, "plain", honesty->plain);
	cJSON *assertions = json_set(sandbox, "assertions", cJSON_CreateArray());

	for (guint i = 0; i < honesty->sites->len; i++) {
		const AssertionSite *site = &g_array_index(honesty->sites, AssertionSite, i);
		cJSON *item = json_append_object(assertions);

		json_set_number(item, "line", site->line);
		json_set_number(item, "end_line", site->end_line);
		json_set_number(item, "column", site->column);
		json_set_number(item, "end_column", site->end_column);
		json_set_str(item, "strength", strengths[site->strength]);
	}
	if (contradiction)
		json_set_str(sandbox, "contradiction", contradiction);
}

static bool check(cJSON *record, GError **error)
{
	g_autoptr(Subject) subject = subject_of_record(record, error);
	JailKind kind;

	if (!subject || !check_candidate(record, subject, error))
		return false;
	g_autoptr(GPtrArray) files = record_files(record);

	if (files->len != (guint)json_count(record, "candidate.files"))
		return fail(error, REASON_BAD_TASK,
			    "the candidate names a file twice; give each once");
	g_autoptr(Source) test = source_parse(record_test_path(record), record_test_text(record));
	g_autoptr(Honesty) honesty = honesty_judge(subject, test, files, error);

	if (!honesty || !check_mutants(subject, honesty->mocked, error) ||
	    !jail_choose(subject->project->workspace, &kind, error))
		return false;
	drop_targets(json_get(record, "task"), subject, honesty->mocked);
	put_evidence(record, &kind, honesty, test);
	return true;
}

void sandbox_check(cJSON *record)
{
	g_autoptr(GError) error = nullptr;

	if (!check(record, &error))
		record_stop_error(record, error);
}
