#include "driver/lane.h"

#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "driver/results.h"
#include "driver/run.h"
#include "driver/throttle.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum {
	WATCH_MS = 50,
	GRACE_US = 1000000, /* for stages to take their jails down before they are killed */
	SIGNALLED = 128,    /* a shell's status for a signal is this plus its number */
	CRASHED = -1,
	YIELDED = -2,
	MESSAGE_CHARS = 400,
};

typedef struct {
	const char *run, *shard;
	const char *const *command;
	GStrv records; /* the shard's lines */
	guint done;
	Results results;
	GString *log; /* what the stages printed */
	GError *error;
	Throttle throttle;
	const char *yielding; /* why the pipeline is being stopped for now, or nullptr */
} Lane;

static volatile sig_atomic_t interrupted;

static void note_signal([[maybe_unused]] int number)
{
	interrupted = true;
}

static cJSON *lane_record(const Lane *lane, guint index)
{
	return json_parse(lane->records[index], strlen(lane->records[index]), nullptr);
}

/* Lets stages start their runners before the first candidate reaches them. */
static void set_warm_project(const Lane *lane, guint end)
{
	g_unsetenv("SIDECREW_WARM");
	for (guint i = lane->done; i < end; i++) {
		g_autoptr(cJSON) record = lane_record(lane, i);

		if (!record_is_stopped(record) && json_str(record, "project.root")) {
			g_setenv("SIDECREW_WARM", json_str(record, "project.root"), TRUE);
			return;
		}
	}
}

static Proc *start_pipeline(Lane *lane, guint end)
{
	g_autofree char *input = g_strconcat(lane->run, "/shards/", lane->shard, nullptr);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GString) rest = g_string_new(nullptr);

	if (lane->done > 0 || *lane->records[end]) {
		for (guint i = lane->done; i < end; i++)
			g_string_append_printf(rest, "%s\n", lane->records[i]);
		if (!run_write_text(input, rest->str, &lane->error))
			return nullptr;
	}
	g_strv_builder_addv(builder, (const char **)lane->command);
	g_strv_builder_add(builder, input);
	g_auto(GStrv) argv = g_strv_builder_end(builder);

	set_warm_project(lane, end);
	Proc *pipeline = proc_start(
		&(ProcSpec){ .argv = (const char *const *)argv, .channel = true }, &lane->error);

	/* In place of proc_start()'s own handlers, which would give the stages no time. */
	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	signal(SIGHUP, note_signal);
	signal(SIGPIPE, SIG_IGN);
	return pipeline;
}

/* Without this check a stage that loses or alters a record would keep the driver looping. */
static bool answers(const cJSON *result, const cJSON *asked)
{
	return text_is(json_str(result, "id"), json_str(asked, "id")) &&
	       text_is(json_str(result, "project.root"), json_str(asked, "project.root")) &&
	       json_int(result, "attempt", 0) == json_int(asked, "attempt", 0) &&
	       json_str(result, "verdict.outcome") && json_str(result, "route.to");
}

static bool fail_contract(Lane *lane, guint end)
{
	g_autoptr(cJSON) asked = lane_record(lane, MIN(lane->done, end - 1));

	return fail(&lane->error, REASON_BAD_EVIDENCE,
		    "the stages gave no proper verdict for %s; each must write one record per "
		    "line read, in order (check SIDECREW_STAGE_PATH)",
		    json_str(asked, "id"));
}

static void count_done(Lane *lane)
{
	lane->done++;
	fd_write(STDOUT_FILENO, "\n", 1);
}

static bool keep_result(Lane *lane, const Lines *lines, const Line *line, guint end)
{
	g_autoptr(cJSON) result = record_parse(lines, line, nullptr);
	g_autoptr(cJSON) asked = lane->done < end ? lane_record(lane, lane->done) : nullptr;
	Reason reason = reason_from_word(json_str(result, "verdict.reason"));
	const char *message = json_str(result, "verdict.message");

	if (!answers(result, asked))
		return fail_contract(lane, end);
	if (!results_append(&lane->results, result, &lane->error))
		return false;
	count_done(lane);
	return !reason_stops_run(reason) ||
	       fail(&lane->error, reason, "%s", message ? message : reason_word(reason));
}

static bool is_called_off(const Lane *lane)
{
	if (!run_is_driven(lane->run))
		interrupted = true;
	return interrupted;
}

/* Returns when every stage has closed its descriptors, or was given time to. */
static void serve_pipeline(Lane *lane, Proc *pipeline, guint end)
{
	g_auto(Lines) lines = lines_open(pipeline->channel_fd);
	gint64 deadline = 0;
	Line line;

	while (!lines.ended || (deadline && pipeline->output_fd >= 0)) {
		struct pollfd ready[] = {
			{ .fd = lines.ended ? -1 : pipeline->channel_fd, .events = POLLIN },
			{ .fd = pipeline->output_fd, .events = POLLIN },
		};

		poll(ready, G_N_ELEMENTS(ready), WATCH_MS);
		proc_drain(pipeline);
		while (lines_next(&lines, 0, &line) && !lines.ended)
			if (!lane->error && !lane->yielding)
				keep_result(lane, &lines, &line, end);
		if (deadline && g_get_monotonic_time() > deadline)
			return;
		if (!deadline && !lines.ended)
			lane->yielding = throttle_reason_to_yield(&lane->throttle);
		if (!deadline && (lane->error || lane->yielding || is_called_off(lane))) {
			kill(-pipeline->pid, SIGTERM);
			deadline = g_get_monotonic_time() + GRACE_US;
		}
	}
	proc_wait(pipeline, 1);
}

static char *last_words(const Proc *pipeline)
{
	g_autofree char *line = text_last_line(pipeline->output->str, MESSAGE_CHARS);

	return *line ? g_steal_pointer(&line)
		     : g_strdup_printf("a stage ended with status %d", pipeline->status);
}

static int judge_ending(Lane *lane, const Proc *pipeline, guint end)
{
	if (lane->error)
		return EXIT_UNMEASURED;
	if (interrupted)
		return LANE_INTERRUPTED;
	if (lane->done == end)
		return EXIT_DONE;
	if (lane->yielding)
		return YIELDED;
	if (pipeline->end != PROC_EXITED || pipeline->status > SIGNALLED)
		return CRASHED;
	g_autofree char *words = last_words(pipeline);

	if (pipeline->status == 0)
		fail_contract(lane, end);
	else
		fail(&lane->error, REASON_SYSTEM_ERROR, "%s", words);
	return pipeline->status == EXIT_USAGE ? EXIT_USAGE : EXIT_UNMEASURED;
}

static int run_pipeline(Lane *lane, guint end)
{
	g_autoptr(Proc) pipeline = start_pipeline(lane, end);

	if (!pipeline)
		return EXIT_UNMEASURED;
	serve_pipeline(lane, pipeline, end);
	g_string_append(lane->log, pipeline->output->str);
	return judge_ending(lane, pipeline, end);
}

/* False if the lane was called off meanwhile. */
static bool stand_by(Lane *lane)
{
	g_string_append_printf(lane->log, "this lane stood down, as %s\n",
			       g_steal_pointer(&lane->yielding));
	while (!is_called_off(lane) && !throttle_may_resume(&lane->throttle))
		g_usleep(WATCH_MS * 1000);
	return !interrupted;
}

static int blame_record(Lane *lane)
{
	g_autoptr(cJSON) record = lane_record(lane, lane->done);
	g_autofree char *message =
		g_strdup_printf("a stage was killed, or crashed, on this task; see %s/log/%s.log",
				lane->run, lane->shard);

	if (!results_append_unmeasured(&lane->results, record, REASON_SYSTEM_ERROR, message,
				       &lane->error))
		return EXIT_UNMEASURED;
	count_done(lane);
	return EXIT_DONE;
}

/* Finish the records before `end`. */
static int run_until(Lane *lane, guint end)
{
	bool alone = lane->done + 1 == end;
	int status = lane->done < end ? run_pipeline(lane, end) : EXIT_DONE;

	if (status == YIELDED)
		return stand_by(lane) ? run_until(lane, end) : LANE_INTERRUPTED;
	if (status != CRASHED)
		return status;
	if (alone)
		return blame_record(lane);
	status = run_until(lane, (lane->done + end + 1) / 2);
	return status == EXIT_DONE ? run_until(lane, end) : status;
}

int lane_run(const char *run, const char *shard, const char *const *command, GError **error)
{
	g_autofree char *path = g_strconcat(run, "/shards/", shard, nullptr);
	g_autofree char *log_path = g_strconcat(run, "/log/", shard, ".log", nullptr);
	g_autofree char *text = nullptr;

	/* A signal to the driver's whole group must leave us here to take the stages down. */
	setpgid(0, 0);
	if (!run_is_driven(run))
		return LANE_INTERRUPTED;
	if (!g_file_get_contents(path, &text, nullptr, error))
		return EXIT_UNMEASURED;
	g_auto(GStrv) records = g_strsplit(text, "\n", -1);
	g_autoptr(GString) log = g_string_new(nullptr);
	Lane lane = { .run = run,
		      .shard = shard,
		      .command = command,
		      .records = records,
		      .results = results_open(run, shard),
		      .log = log,
		      .throttle = throttle_open(run) };
	int status = run_until(&lane, *text ? g_strv_length(records) - 1 : 0);

	if (log->len)
		file_write(log_path, log->str, nullptr);
	results_clear(&lane.results);
	throttle_clear(&lane.throttle);
	if (lane.error)
		g_propagate_error(error, lane.error);
	return status;
}
