#include "driver/shard.h"

#include "base/file.h"
#include "base/machine.h"
#include "base/text.h"
#include "driver/results.h"
#include "driver/run.h"
#include "record/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	LANE_MB = 1536,        /* a compiler and a runner or two */
	WEIGHT_WORTH_LANE = 3, /* less work does not pay for starting them */
	WEIGHT_PER_SHARD = 64, /* above this, further shards even out what the weights miss */
	MAX_SHARDS_PER_LANE = 4,
};

/* Consecutive records of one module, which stay together: see STAGE_GROUP_TASKS. */
typedef struct {
	guint first, count;
	guint weight;
} Stretch;

typedef struct {
	GPtrArray *lines;
	GArray *modules; /* Stretch */
	guint total;
	guint live; /* the stretches that have any work */
} Work;

static void work_clear(Work *work)
{
	g_ptr_array_unref(work->lines);
	g_array_unref(work->modules);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static guint machine_lanes(void)
{
	return (guint)CLAMP(machine_free_mb() / LANE_MB, 1, machine_cores());
}

static Stretch *last_stretch(const Work *work)
{
	return &g_array_index(work->modules, Stretch, work->modules->len - 1);
}

static void add_record(Work *work, const cJSON *record, bool starts_module)
{
	guint weight = record_is_stopped(record) ? 0 : MAX(1, json_count(record, "task.parts"));
	Stretch module = { .first = work->lines->len - 1 };

	if (starts_module || json_get(record, "candidate") ||
	    last_stretch(work)->weight >= STAGE_GROUP_TASKS)
		g_array_append_val(work->modules, module);
	work->live += weight && !last_stretch(work)->weight;
	last_stretch(work)->count++;
	last_stretch(work)->weight += weight;
	work->total += weight;
}

static bool read_work(const char *run, Work *work, GError **error)
{
	g_autofree char *path = g_build_filename(run, "todo.ndjson", nullptr);
	g_autofree char *last_module = nullptr;
	g_autoptr(GError) malformed = nullptr;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	g_auto(Lines) lines = lines_open(fd);
	Line line;

	if (fd < 0)
		return fail(error, REASON_SYSTEM_ERROR, "cannot read '%s': %s", path,
			    g_strerror(errno));
	while (!malformed && lines_next(&lines, -1, &line)) {
		g_autoptr(cJSON) record = record_parse(&lines, &line, &malformed);
		const char *module = json_str(record, "task.file");

		if (!record)
			continue;
		g_ptr_array_add(work->lines, g_strdup(line.text));
		add_record(work, record, !text_is(module, last_module));
		g_free(last_module);
		last_module = g_strdup(module);
	}
	close(fd);
	return !malformed || fail(error, REASON_BAD_TASK, "%s", malformed->message);
}

static int heaviest_first(const void *left, const void *right)
{
	return (int)((const Stretch *)right)->weight - (int)((const Stretch *)left)->weight;
}

static guint lightest(const guint *loads, guint count)
{
	guint best = 0;

	for (guint i = 1; i < count; i++)
		if (loads[i] < loads[best])
			best = i;
	return best;
}

/* The shard of each line. */
static guint *deal(Work *work, guint shards)
{
	guint *shard_of = g_new0(guint, work->lines->len);
	g_autofree guint *loads = g_new0(guint, shards);

	g_array_sort(work->modules, heaviest_first);
	for (guint i = 0; i < work->modules->len; i++) {
		Stretch module = g_array_index(work->modules, Stretch, i);
		guint shard = lightest(loads, shards);

		for (guint line = module.first; line < module.first + module.count; line++)
			shard_of[line] = shard;
		loads[shard] += module.weight;
	}
	return shard_of;
}

static bool write_shards(const char *run, Work *work, guint shards, GError **error)
{
	g_autofree guint *shard_of = deal(work, shards);
	unsigned round = results_next_round(run);

	for (guint shard = 0; shard < shards; shard++) {
		g_autofree char *path = g_strdup_printf("%s/shards/%06u.%03u", run, round, shard);
		g_autoptr(GString) text = g_string_new(nullptr);

		for (guint line = 0; line < work->lines->len; line++)
			if (shard_of[line] == shard)
				g_string_append_c(g_string_append(text, work->lines->pdata[line]),
						  '\n');
		if (text->len && !run_write_text(path, text->str, error))
			return false;
	}
	return true;
}

bool shard_round(const char *run, unsigned jobs, Round *round, GError **error)
{
	g_auto(Work) work = { .lines = g_ptr_array_new_with_free_func(g_free),
			      .modules = g_array_new(FALSE, FALSE, sizeof(Stretch)) };

	if (!read_work(run, &work, error))
		return false;
	if (jobs == 0)
		jobs = MIN(machine_lanes(), work.total / WEIGHT_WORTH_LANE);
	guint lanes = MAX(1, MIN(jobs, work.live));
	guint each = CLAMP(work.total / lanes / WEIGHT_PER_SHARD, 1, MAX_SHARDS_PER_LANE);

	*round = (Round){ work.lines->len, lanes };
	run_remove(run, "shards");
	return write_shards(run, &work, lanes == 1 ? 1 : lanes * each, error);
}
