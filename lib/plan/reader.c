#include "plan/reader.h"

#include "base/text.h"
#include "mutant/mutant.h"
#include "plan/conventions.h"

enum {
	MAX_THREADS = 8,
	AHEAD = 32, /* files in memory at once: enough to keep threads busy past a large one */
};

typedef struct {
	Reading reading;
	GAsyncQueue *done; /* gets one item when the reading is ready */
} Slot;

static GPtrArray *selected_functions(const Selection *selection, Source *source)
{
	if (!selection->function)
		return convention_functions_in_scope(source);
	GPtrArray *functions = g_ptr_array_new();
	const Function *function = source_function(source, selection->function);

	if (function)
		g_ptr_array_add(functions, (void *)function);
	return functions;
}

/* Runs on any thread, so it must not touch what lib/project and the conventions remember. */
static void read_slot(void *item, [[maybe_unused]] void *data)
{
	Slot *slot = item;
	Reading *reading = &slot->reading;
	const Selection *selection = reading->selection;

	reading->source = source_read(selection->project->root, selection->file, &reading->error);
	reading->functions = reading->source ? selected_functions(selection, reading->source)
					     : g_ptr_array_new();
	reading->barren = g_hash_table_new(nullptr, nullptr);
	array_each (Function, function, reading->functions)
		if (!mutants_any_counts(function))
			g_hash_table_add(reading->barren, function);
	g_async_queue_push(slot->done, slot);
}

static void reading_clear(Reading *reading)
{
	g_hash_table_unref(reading->barren);
	g_ptr_array_unref(reading->functions);
	g_clear_error(&reading->error);
	g_clear_pointer(&reading->source, source_free);
}

void reader_each(const GPtrArray *selections, void take(const Reading *reading, void *data),
		 void *data)
{
	int threads = (int)MIN(g_get_num_processors(), MAX_THREADS);
	GThreadPool *pool = g_thread_pool_new(read_slot, nullptr, threads, TRUE, nullptr);
	Slot slots[AHEAD];
	guint started = 0;

	for (guint i = 0; i < AHEAD; i++)
		slots[i].done = g_async_queue_new();
	for (guint taken = 0; taken < selections->len; taken++) {
		for (; started < MIN(selections->len, taken + AHEAD); started++) {
			slots[started % AHEAD].reading =
				(Reading){ .selection = selections->pdata[started] };
			g_thread_pool_push(pool, &slots[started % AHEAD], nullptr);
		}
		Slot *slot = g_async_queue_pop(slots[taken % AHEAD].done);

		take(&slot->reading, data);
		reading_clear(&slot->reading);
	}
	g_thread_pool_free(pool, FALSE, TRUE);
	for (guint i = 0; i < AHEAD; i++)
		g_async_queue_unref(slots[i].done);
}
