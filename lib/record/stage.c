#include "record/stage.h"

#include "base/text.h"

#include <unistd.h>

enum {
	SILENCE_MS = 5,
	MAX_BATCH_BYTES = 16 << 20,
};

static Lines input;

static struct {
	GPtrArray *records;
	bool released[STAGE_MAX_BATCH];
	guint written;
} current;

void stage_release(const cJSON *record)
{
	guint index;

	if (!current.records || !g_ptr_array_find(current.records, record, &index))
		return;
	current.released[index] = true;
	while (current.written < current.records->len && current.released[current.written])
		record_write(current.records->pdata[current.written++]);
}

void stage_preview(cJSON *record)
{
	json_set_bool(record, "preview", true);
	record_write(record);
	cJSON_DeleteItemFromObjectCaseSensitive(record, "preview");
}

cJSON *stage_take_finished(bool wait)
{
	Line line;
	bool came = lines_next(&input, wait ? -1 : 0, &line);
	cJSON *record = came ? record_parse(&input, &line, nullptr) : nullptr;

	/* The stage before us has died, and its status is the one that tells why. */
	if (!record && (came || input.ended))
		exit(EXIT_DONE);
	return record;
}

static GPtrArray *read_batch(const Stage *stage, GPtrArray *held, bool *malformed)
{
	guint most = stage->batch ? STAGE_MAX_BATCH : 1;
	int silence_ms = MAX(stage->silence_ms, SILENCE_MS);
	GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
	size_t bytes = 0;
	Line line;

	while (held->len)
		g_ptr_array_add(records, g_ptr_array_steal_index(held, 0));
	while (records->len < most && bytes < MAX_BATCH_BYTES &&
	       lines_next(&input, records->len ? silence_ms : -1, &line)) {
		g_autoptr(GError) error = nullptr;
		cJSON *record = record_parse(&input, &line, &error);

		if (record) {
			g_ptr_array_add(records, record);
			bytes += line.length;
		} else if (error) {
			complain("%s", error->message);
			*malformed = true;
		}
	}
	guint cut = stage->cut && records->len == most ? stage->cut(records) : 0;

	while (cut && cut < records->len)
		g_ptr_array_add(held, g_ptr_array_steal_index(records, cut));
	return records;
}

static void serve(const Stage *stage, GPtrArray *records)
{
	g_autoptr(GPtrArray) live = g_ptr_array_new();

	memset(&current, 0, sizeof current);
	current.records = records;
	array_each (cJSON, record, records) {
		if (stage->sees_stopped || !record_is_stopped(record))
			g_ptr_array_add(live, record);
		else
			stage_release(record);
	}
	if (live->len && stage->batch)
		stage->batch(live, stage->data);
	else if (live->len)
		stage->each(live->pdata[0], stage->data);
	array_each (cJSON, record, records)
		stage_release(record);
	current.records = nullptr;
}

int stage_run(const Stage *stage)
{
	g_autoptr(GPtrArray) held = g_ptr_array_new();
	bool malformed = false;

	input = lines_open(STDIN_FILENO);
	for (;;) {
		g_autoptr(GPtrArray) records = read_batch(stage, held, &malformed);

		if (records->len == 0)
			break;
		serve(stage, records);
	}
	lines_clear(&input);
	return malformed ? EXIT_USAGE : EXIT_DONE;
}
