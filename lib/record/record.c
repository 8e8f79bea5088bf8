#include "record/record.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

cJSON *record_new(const char *kind, const char *id)
{
	cJSON *record = cJSON_CreateObject();

	json_set_number(record, "v", RECORD_VERSION);
	json_set_str(record, "kind", kind);
	json_set_str(record, "id", id);
	json_set_number(record, "attempt", 0);
	return record;
}

static bool check_envelope(const cJSON *record, GError **error)
{
	if (!cJSON_IsObject(record))
		return fail(error, REASON_BAD_TASK, "expected a JSON object");
	if (json_get(record, "v") && json_number(record, "v", 0) != RECORD_VERSION)
		return fail(error, REASON_BAD_TASK,
			    "\"v\" is not %d; use the sidecrew that wrote this record",
			    RECORD_VERSION);
	return true;
}

cJSON *record_parse(const Lines *lines, const Line *line, GError **error)
{
	g_autoptr(cJSON) record = nullptr;

	if (line->text && strspn(line->text, " \t\r") == line->length)
		return nullptr;
	if (line->text)
		record = json_parse(line->text, line->length, error);
	else
		fail(error, REASON_TOO_LARGE,
		     "it is over the limit of %d MiB; send less in a record", LINE_MAX_BYTES >> 20);
	if (record && check_envelope(record, error))
		return g_steal_pointer(&record);
	g_prefix_error(error, "cannot parse input line %ld: ", lines->number);
	return nullptr;
}

void record_write(const cJSON *record)
{
	g_autofree char *line = json_print(record);
	size_t length = strlen(line);

	line[length] = '\n';
	if (!fd_write(STDOUT_FILENO, line, length + 1))
		die(EXIT_UNMEASURED, "cannot write a record: %s%s", g_strerror(errno),
		    errno == ENOSPC ? "; make room" : "");
}

bool record_is_stopped(const cJSON *record)
{
	const cJSON *stopped = json_get(record, "stopped");

	return stopped && !cJSON_IsNull(stopped);
}

void record_stop(cJSON *record, Reason reason, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	cJSON *stopped = json_set(record, "stopped", cJSON_CreateObject());

	json_set_str(stopped, "stage", g_get_prgname());
	json_set_str(stopped, "reason", reason_word(reason));
	json_set_str(stopped, "message", message);
}

void record_stop_error(cJSON *record, const GError *error)
{
	record_stop(record, error_reason(error), "%s", error->message);
}

const char *record_test_path(const cJSON *record)
{
	return json_str(json_first(json_get(record, "candidate.files")), "path");
}

const char *record_test_text(const cJSON *record)
{
	return json_str(json_first(json_get(record, "candidate.files")), "text");
}

cJSON *record_set_test(cJSON *record, const char *text, const char *worker)
{
	cJSON *candidate = json_set(record, "candidate", cJSON_CreateObject());
	cJSON *files = json_set(candidate, "files", cJSON_CreateArray());

	json_set_str(json_set(candidate, "worker", cJSON_CreateObject()), "name", worker);
	if (text) {
		cJSON *file = json_append_object(files);

		json_set_str(file, "path", json_str(record, "task.test_path"));
		json_set_str(file, "text", text);
	}
	return candidate;
}

cJSON *record_for_same_task(const cJSON *record)
{
	cJSON *fresh = cJSON_CreateObject();

	json_each (field, record)
		if (text_in(field->string,
			    STRINGS("v", "kind", "id", "attempt", "project", "task", "existing")))
			json_set(fresh, field->string, cJSON_Duplicate(field, true));
	return fresh;
}

void record_add_possible_bug(cJSON *record, const char *file, unsigned line, const char *call,
			     const char *does)
{
	if (!cJSON_IsArray(json_get(record, "possible_bugs")))
		json_set(record, "possible_bugs", cJSON_CreateArray());
	cJSON *bug = json_append_object(json_get(record, "possible_bugs"));

	json_set_str(bug, "file", file);
	json_set_number(bug, "line", line);
	json_set_str(bug, "call", call);
	json_set_str(bug, "does", does);
}

void record_copy_possible_bugs(cJSON *to, const cJSON *from)
{
	if (json_get(from, "possible_bugs"))
		json_set(to, "possible_bugs",
			 cJSON_Duplicate(json_get(from, "possible_bugs"), true));
}

GPtrArray *record_files(const cJSON *record)
{
	GPtrArray *files = text_files_new();

	json_each (file, json_get(record, "candidate.files"))
		if (json_str(file, "path") && json_str(file, "text"))
			text_files_put(files, json_str(file, "path"), json_str(file, "text"));
	return files;
}

void record_keep_log(const cJSON *record, cJSON *evidence, const char *text)
{
	const char *run = g_getenv("SIDECREW_RUN");
	const char *id = json_str(record, "id");

	if (!run || !id || !*text)
		return;
	g_autofree char *hash = text_hash(id, strlen(id));
	g_autofree char *path = g_strdup_printf("%s/log/%.12s.%d.%s.log", run, hash,
						json_int(record, "attempt", 0), g_get_prgname());

	if (file_write(path, text, nullptr))
		json_set_str(evidence, "log", path);
}
