#include "gate/compile.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/validity.h"
#include "record/record.h"
#include "toolchain/compiler.h"

enum {
	ERRORS_KEPT = 50,
	ERRORS_SHOWN = 5,
	MESSAGE_CHARS = 1000,
};

typedef struct {
	cJSON *record;
	Subject *subject;
	Check *check; /* nullptr if the test has no types */
} Job;

static void job_free(void *data)
{
	Job *job = data;

	subject_free(job->subject);
	check_free(job->check);
	g_free(job);
}

static GPtrArray *candidate_files(const Project *project, const cJSON *record, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(record);

	if (!record_test_path(record) || !record_test_text(record)) {
		fail(error, REASON_BAD_TASK, "the record has no candidate; pass it through sc-gen");
		return nullptr;
	}
	array_each (TextFile, file, files) {
		g_autofree char *path = project_path(project, file->path, error);

		if (!path)
			return nullptr;
	}
	return g_steal_pointer(&files);
}

static Job *job_new(cJSON *record, GError **error)
{
	g_autoptr(Subject) subject = subject_of_record(record, error);
	g_autoptr(GPtrArray) files =
		subject ? candidate_files(subject->project, record, error) : nullptr;

	if (!files)
		return nullptr;
	Job *job = g_new0(Job, 1);

	if (compiler_applies(((TextFile *)files->pdata[0])->path)) {
		job->check = check_new(g_steal_pointer(&files));
		job->check->target = ((Source *)subject->sources->pdata[0])->path;
		job->check->alone = !json_true(record, "sandbox.plain");
	}
	job->record = record;
	job->subject = g_steal_pointer(&subject);
	return job;
}

static void list_errors(cJSON *list, const GPtrArray *errors)
{
	for (guint i = 0; i < MIN(errors->len, ERRORS_KEPT); i++) {
		const Diagnostic *error = errors->pdata[i];
		g_autofree char *message = text_one_line(error->message, MESSAGE_CHARS);
		cJSON *item = json_append_object(list);

		json_set_str(item, "file", error->file);
		json_set_number(item, "line", error->line);
		json_set_number(item, "column", error->column);
		json_set_str(item, "code", error->code);
		json_set_str(item, "message", message);
	}
}

static void reject(cJSON *record, const GPtrArray *errors)
{
	g_autoptr(GString) message = g_string_new("It does not compile:");

	for (guint i = 0; i < MIN(errors->len, ERRORS_SHOWN); i++) {
		g_autofree char *line = diagnostic_show(errors->pdata[i]);

		g_string_append_printf(message, "\n  %s", line);
	}
	if (errors->len > ERRORS_SHOWN)
		g_string_append_printf(message, "\n  and %u more", errors->len - ERRORS_SHOWN);
	record_stop(record, REASON_COMPILE_ERROR, "%s", message->str);
}

static void report_test(const Job *job, cJSON *evidence)
{
	const Check *check = job->check;
	bool answered = check && !check->failure;

	json_set(evidence, "ok",
		 answered ? cJSON_CreateBool(!check->errors->len) : cJSON_CreateNull());
	json_set_bool(evidence, "applicable", check != nullptr);
	json_set_str(evidence, "config", check ? check->config : nullptr);
	cJSON *errors = json_set(evidence, "errors", cJSON_CreateArray());

	if (!check)
		return;
	record_keep_log(job->record, evidence, check->log->str);
	if (check->failure) {
		record_stop_error(job->record, check->failure);
	} else if (check->errors->len) {
		list_errors(errors, check->errors);
		reject(job->record, check->errors);
	}
}

static void report_mutants(const Job *job, const Validity *validity, cJSON *evidence)
{
	g_autofree bool *invalid = g_new0(bool, job->subject->mutants->len + 1);
	g_autoptr(GError) error = nullptr;

	if (!validity_answer(validity, job->subject, invalid, &error)) {
		if (!record_is_stopped(job->record))
			record_stop_error(job->record, error);
		return;
	}
	cJSON *ids = json_set(evidence, "invalid_mutants", cJSON_CreateArray());

	array_each (Mutant, mutant, job->subject->mutants)
		if (invalid[mutant->id])
			cJSON_AddItemToArray(ids, cJSON_CreateNumber(mutant->id));
}

static void compile_project(const Project *project, const GPtrArray *all_jobs)
{
	g_autoptr(Validity) validity = validity_new(project);
	g_autoptr(GPtrArray) jobs = g_ptr_array_new();
	g_autoptr(GPtrArray) checks = g_ptr_array_new();

	array_each (Job, job, all_jobs) {
		if (job->subject->project != project)
			continue;
		g_ptr_array_add(jobs, job);
		validity_ask(validity, job->subject);
		if (job->check)
			g_ptr_array_add(checks, job->check);
	}
	validity_check(validity, checks);
	array_each (Job, job, jobs) {
		cJSON *evidence = json_set(job->record, "compile", cJSON_CreateObject());

		report_test(job, evidence);
		report_mutants(job, validity, evidence);
	}
}

void compile_records(GPtrArray *records)
{
	g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
	g_autoptr(GHashTable) done = g_hash_table_new(nullptr, nullptr);

	array_each (cJSON, record, records) {
		g_autoptr(GError) error = nullptr;
		Job *job = job_new(record, &error);

		if (job)
			g_ptr_array_add(jobs, job);
		else
			record_stop_error(record, error);
	}
	array_each (Job, job, jobs)
		if (g_hash_table_add(done, (void *)job->subject->project))
			compile_project(job->subject->project, jobs);
}
