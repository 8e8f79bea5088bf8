#include "plan/ledger.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const char *keep(Ledger *ledger, const char *text)
{
	return g_string_chunk_insert_const(ledger->strings, text ? text : "");
}

static char *key_of(const char *root, const char *id, int attempt)
{
	return g_strdup_printf("%d %zu %s%s", attempt, strlen(root), root, id);
}

static Outcome outcome_from_word(const char *word)
{
	for (Outcome outcome = OUTCOME_SURVIVED; outcome <= OUTCOME_SKIPPED; outcome++)
		if (text_is(word, outcome_word(outcome)))
			return outcome;
	return OUTCOME_UNMEASURED;
}

static Entry *entry_new(Ledger *ledger, const cJSON *record)
{
	Entry *entry = g_new(Entry, 1);

	*entry = (Entry){
		.root = keep(ledger, json_str(record, "project.root")),
		.id = keep(ledger, json_str(record, "id")),
		.file = keep(ledger, json_str(record, "task.file")),
		.test_path = keep(ledger, json_str(record, "task.test_path")),
		.attempt = json_int(record, "attempt", 0),
		.is_private = cJSON_IsNull(json_get(record, "task.import")),
		.judged = json_str(record, "verdict.outcome") != nullptr,
		.outcome = outcome_from_word(json_str(record, "verdict.outcome")),
		.reason = reason_from_word(json_str(record, "verdict.reason")),
		.route = keep(ledger, json_str(record, "route.to")),
	};
	return entry;
}

static bool read_entries(Ledger *ledger, const char *path, GPtrArray *entries, GError **error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	g_auto(Lines) lines = lines_open(fd);
	off_t offset = 0;
	Line line;

	if (fd < 0)
		return fail(error, REASON_BAD_TASK, "cannot read '%s': %s; name a run's folder",
			    path, g_strerror(errno));
	/* Lines only reports the end once every whole line has been given out. */
	while (lines_next(&lines, -1, &line) && !lines.ended && line.text) {
		g_autoptr(cJSON) record = record_parse(&lines, &line, nullptr);

		if (record) {
			Entry *entry = entry_new(ledger, record);

			entry->path = keep(ledger, path);
			entry->offset = offset;
			entry->length = line.length;
			g_ptr_array_add(entries, entry);
		}
		offset += (off_t)line.length + 1;
	}
	close(fd);
	return true;
}

static bool read_results(Ledger *ledger, GError **error)
{
	g_autofree char *folder = g_build_filename(ledger->run, "results", nullptr);
	g_autoptr(GPtrArray) names = folder_names(folder);
	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	bool read = true;

	array_each (char, name, names) {
		g_autofree char *path = g_build_filename(folder, name, nullptr);

		read = read && read_entries(ledger, path, entries, error);
	}
	array_each (Entry, entry, entries)
		g_hash_table_replace(ledger->results,
				     key_of(entry->root, entry->id, entry->attempt), entry);
	return read;
}

Ledger *ledger_open(const char *run, GError **error)
{
	g_autoptr(Ledger) ledger = g_new(Ledger, 1);
	g_autofree char *plan = g_build_filename(run, "plan.ndjson", nullptr);

	*ledger = (Ledger){
		.run = g_strdup(run),
		.tasks = g_ptr_array_new_with_free_func(g_free),
		.roots = g_ptr_array_new(),
		.results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.strings = g_string_chunk_new(1 << 14),
	};
	if (!read_entries(ledger, plan, ledger->tasks, error) || !read_results(ledger, error))
		return nullptr;
	array_each (Entry, task, ledger->tasks)
		if (!g_ptr_array_find(ledger->roots, task->root, nullptr))
			g_ptr_array_add(ledger->roots, (void *)task->root);
	return g_steal_pointer(&ledger);
}

void ledger_free(Ledger *ledger)
{
	if (!ledger)
		return;
	g_free(ledger->run);
	g_ptr_array_unref(ledger->tasks);
	g_ptr_array_unref(ledger->roots);
	g_hash_table_unref(ledger->results);
	g_string_chunk_free(ledger->strings);
	g_free(ledger);
}

const Entry *ledger_result(const Ledger *ledger, const char *root, const char *id, int attempt)
{
	g_autofree char *key = key_of(root, id, attempt);

	return g_hash_table_lookup(ledger->results, key);
}

const Entry *ledger_last(const Ledger *ledger, const Entry *task)
{
	const Entry *last = nullptr;

	for (int attempt = task->attempt;; attempt++) {
		const Entry *result = ledger_result(ledger, task->root, task->id, attempt);

		if (!result)
			return last;
		last = result;
	}
}

bool entry_is_finished(const Entry *result)
{
	return result && result->judged && !reason_stops_run(result->reason);
}

bool entry_is_final(const Entry *result)
{
	return entry_is_finished(result) && !text_is(result->route, "retry");
}

cJSON *entry_load(const Entry *entry)
{
	g_autofree char *text = g_malloc0(entry->length + 1);
	int fd = open(entry->path, O_RDONLY | O_CLOEXEC);
	bool read =
		fd >= 0 && pread(fd, text, entry->length, entry->offset) == (ssize_t)entry->length;
	cJSON *record = read ? json_parse(text, entry->length, nullptr) : nullptr;

	if (fd >= 0)
		close(fd);
	if (!record)
		die(EXIT_UNMEASURED, "'%s' changed while it was being read; try again",
		    entry->path);
	return record;
}
