#include "toolchain/session.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "toolchain/launch.h"
#include "toolchain/link.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum {
	DEFAULT_CPU_LIMIT_MS = 120000,
	/* A wait that uses no processor time ends at the runner's own timeout, well before this. */
	IDLE_LIMIT_MS = 120000,
	WATCHDOG_MS = 200,
	MAX_CAUSE_CHARS = 400,
};

/* The Vitest shim writes this into the view. */
static const char SHIM_FILE[] = ".sidecrew-runner.mjs";

struct Session {
	const Project *project;
	bool exact, takes_shortcuts, has_worked;
	GString *output;
	GError *failure; /* of the last worker that died */

	/* The runner; jail is nullptr while there is none. */
	Jail *jail;
	Link *link;
	Lines answers;
	GHashTable *laid; /* every path that we have had it write */

	/* The worker; token is nullptr while there is none. */
	char *token;
	bool ready;
	cJSON *summary;
};

Session *session_new(const Project *project)
{
	Session *session = g_new0(Session, 1);

	session->project = project;
	session->output = g_string_new(nullptr);
	session->laid = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	return session;
}

Session *session_new_exact(const Project *project)
{
	Session *session = session_new(project);

	session->exact = true;
	return session;
}

bool session_takes_shortcuts(const Session *session)
{
	return session->takes_shortcuts;
}

bool session_has_worked(const Session *session)
{
	return session->has_worked;
}

const Project *session_project(const Session *session)
{
	return session->project;
}

static void collect_output(Session *session)
{
	if (!session->jail)
		return;
	Proc *proc = jail_proc(session->jail);

	proc_drain(proc);
	if (session->output->len < PROC_MAX_OUTPUT)
		g_string_append(session->output, proc->output->str);
	g_string_truncate(proc->output, 0);
}

static void forget_worker(Session *session)
{
	g_clear_pointer(&session->token, g_free);
	g_clear_pointer(&session->summary, cJSON_Delete);
	session->ready = false;
}

void session_reset(Session *session)
{
	collect_output(session);
	forget_worker(session);
	g_clear_pointer(&session->jail, jail_free);
	g_clear_pointer(&session->link, link_free);
	lines_clear(&session->answers);
	g_hash_table_remove_all(session->laid);
}

void session_free(Session *session)
{
	if (!session)
		return;
	session_reset(session);
	g_hash_table_unref(session->laid);
	g_string_free(session->output, TRUE);
	g_clear_error(&session->failure);
	g_free(session);
}

static GStrv host_arguments(const Project *project)
{
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();
	g_autofree char *host = path_shipped("lib/shim/runner/host.cjs");
	const char *runner_dir = project->runner_dir ? project->runner_dir : "";

	g_strv_builder_addv(list, (const char **)project->node_args);
	g_strv_builder_add_many(list, host, runner_name(project->runner), runner_dir, nullptr);
	g_strv_builder_addv(list, (const char **)project->runner_args);
	return g_strv_builder_end(list);
}

static bool start_runner(Session *session, GError **error)
{
	if (session->jail)
		return true;
	session->link = link_open(error);
	if (!session->link)
		return false;
	g_auto(GStrv) argv = host_arguments(session->project);
	g_autofree char *link = g_strconcat("SIDECREW_LINK=", session->link->dir, nullptr);
	JailSpec spec = { .argv = (const char *const *)argv,
			  .env = STRINGS(link, session->exact ? "SIDECREW_EXACT=1" : nullptr),
			  .shared_dir = session->link->dir,
			  .channel = true };

	session->jail = launch_node(session->project, spec, error);
	if (!session->jail) {
		session_reset(session);
		return false;
	}
	session->answers = lines_open(jail_proc(session->jail)->channel_fd);
	return true;
}

void session_warm(Session *session)
{
	start_runner(session, nullptr);
}

static bool view_was_written(const Session *session)
{
	g_autoptr(GPtrArray) written = jail_written(session->jail);

	array_each (char, path, written)
		if (!g_hash_table_contains(session->laid, path) && !text_is(path, SHIM_FILE))
			return true;
	return false;
}

/* A runner that has died shows when its answer is awaited. */
static void send_job(Session *session, const cJSON *job)
{
	g_autofree char *line = json_print(job);
	size_t length = strlen(line);

	line[length++] = '\n';
	for (size_t done = 0; done < length;) {
		ssize_t sent = send(session->answers.fd, line + done, length - done, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return;
		done += (size_t)MAX(sent, 0);
	}
}

bool session_start_worker(Session *session, const char *test_path, const GPtrArray *files,
			  GError **error)
{
	g_autoptr(cJSON) job = cJSON_CreateObject();

	cJSON_Delete(session_end_worker(session));
	if (g_hash_table_size(session->laid) > 0 && view_was_written(session))
		session_reset(session);
	if (!start_runner(session, error))
		return false;
	session->token = g_uuid_string_random();
	json_set_str(job, "token", session->token);
	link_send(session->link, job);
	json_set_str(job, "test", test_path);
	cJSON *list = cJSON_AddArrayToObject(job, "files");

	g_hash_table_add(session->laid, g_strdup(test_path));
	array_each (TextFile, file, files) {
		cJSON *entry = json_append_object(list);

		json_set_str(entry, "path", file->path);
		json_set_str(entry, "text", file->text);
		g_hash_table_add(session->laid, g_strdup(file->path));
	}
	send_job(session, job);
	return true;
}

/* Sleep until the runner or its worker has something for us, or the watchdog is due. */
static void await_activity(Session *session)
{
	Link *link = session->link;
	struct pollfd watched[] = {
		{ .fd = link->events.fd, .events = POLLIN },
		{ .fd = session->answers.fd, .events = POLLIN },
		{ .fd = jail_proc(session->jail)->output_fd, .events = POLLIN },
		{ .fd = link->unsent->len ? link->inbox_fd : -1, .events = POLLOUT },
	};

	poll(watched, G_N_ELEMENTS(watched), WATCHDOG_MS);
	if (watched[2].revents)
		collect_output(session);
	if (watched[3].revents)
		link_flush(link);
}

/* Limits are in processor time, so that a busy machine never makes a slow test look hung. */
typedef struct {
	int cpu_limit_ms;
	long first_cpu_ms,
		last_cpu_ms; /* read only once the wait is long: it costs a walk of /proc */
	gint64 checked_at, busy_at;
} Watchdog;

static Watchdog watchdog_new(int cpu_limit_ms)
{
	gint64 now = g_get_monotonic_time() / 1000;

	return (Watchdog){ .cpu_limit_ms = cpu_limit_ms ? cpu_limit_ms : DEFAULT_CPU_LIMIT_MS,
			   .first_cpu_ms = -1,
			   .checked_at = now,
			   .busy_at = now };
}

static bool watchdog_barks(Watchdog *dog, const Jail *jail)
{
	gint64 now = g_get_monotonic_time() / 1000;

	if (now - dog->checked_at < WATCHDOG_MS)
		return false;
	long cpu_ms = jail_cpu_ms(jail);

	if (dog->first_cpu_ms < 0)
		dog->first_cpu_ms = cpu_ms;
	/* An idle runner still stirs now and then. */
	if (cpu_ms - dog->last_cpu_ms > WATCHDOG_MS / 10)
		dog->busy_at = now;
	dog->last_cpu_ms = cpu_ms;
	dog->checked_at = now;
	return cpu_ms - dog->first_cpu_ms > dog->cpu_limit_ms || now - dog->busy_at > IDLE_LIMIT_MS;
}

/* SESSION_DIED once the worker is over, however it ended; `summary` is then set if there is one. */
static SessionEnd await_message(Session *session, int cpu_limit_ms, cJSON **message)
{
	Watchdog dog = watchdog_new(cpu_limit_ms);

	for (;;) {
		/* Read first: whatever the worker sent before its parent spoke is then waiting. */
		if (!session->summary)
			session->summary = message_take(&session->answers, session->token);
		*message = message_take(&session->link->events, session->token);
		if (*message)
			return SESSION_OK;
		if (session->summary || session->answers.ended)
			return SESSION_DIED;
		if (watchdog_barks(&dog, session->jail))
			return SESSION_HUNG;
		await_activity(session);
	}
}

static char *cause_of_death(Session *session, SessionEnd end)
{
	const char *reported =
		cJSON_GetStringValue(json_first(json_get(session->summary, "errors")));

	if (end == SESSION_HUNG)
		return g_strdup("it hung");
	const GString *output = session->output;
	const char *host = g_strrstr(output->str, "\nsidecrew-host: ");

	if (host) {
		g_autofree char *line = g_strdup(strchr(host, ' ') + 1);

		line[strcspn(line, "\n")] = '\0';
		return text_one_line(line, MAX_CAUSE_CHARS);
	}
	if (reported)
		return text_one_line(reported, MAX_CAUSE_CHARS);
	if (output->len == 0)
		return g_strdup("it ended without a word");
	return text_one_line(output->str + output->len - MIN(output->len, MAX_CAUSE_CHARS),
			     MAX_CAUSE_CHARS);
}

static void explain_death(Session *session, SessionEnd end, GError **error)
{
	const char *runner = runner_name(session->project->runner);

	collect_output(session);
	if (!jail_check_bounds(session->jail, error))
		return;
	g_autofree char *cause = cause_of_death(session, end);

	if (strstr(session->output->str, "heap out of memory"))
		fail(error, REASON_OUT_OF_MEMORY,
		     "%s ran out of memory; if the test needs so much, put --max-old-space-size in "
		     "NODE_OPTIONS",
		     runner);
	else
		fail(error, REASON_RUNNER_FAILED,
		     "%s gave no report (%s); check that the project's own tests run, then try "
		     "'sidecrew doctor'",
		     runner, cause);
}

static SessionEnd give_up(Session *session, SessionEnd end)
{
	g_clear_error(&session->failure);
	explain_death(session, end, &session->failure);
	session_reset(session);
	return end;
}

SessionEnd session_receive(Session *session, int cpu_limit_ms, cJSON **message)
{
	*message = nullptr;
	if (!session->token)
		return SESSION_DIED;
	if (!session->ready) {
		g_autoptr(cJSON) greeting = nullptr;
		SessionEnd end = await_message(session, 0, &greeting);

		if (end != SESSION_OK) {
			give_up(session, end);
			return SESSION_FAILED;
		}
		session->ready = session->has_worked = true;
		session->takes_shortcuts = json_true(greeting, "shortcuts");
	}
	SessionEnd end = await_message(session, cpu_limit_ms, message);

	return end == SESSION_OK ? end : give_up(session, end);
}

void session_send(Session *session, const cJSON *message)
{
	if (session->token)
		link_send(session->link, message);
}

void session_begin_round(Session *session, const Round *round)
{
	g_autoptr(cJSON) message = cJSON_CreateObject();

	json_set_number(message, "mutant", round->mutant);
	json_set_number(message, "tick_limit", (double)round->tick_limit);
	json_set_number(message, "timeout_ms", round->timeout_ms);
	if (round->only)
		json_set(message, "only", cJSON_Duplicate(round->only, true));
	json_set_bool(message, "bail", round->bail);
	json_set_bool(message, "reversed", round->reversed);
	json_set_number(message, "days_on", round->days_on);
	json_set_str(message, "zone", round->zone);
	json_set_str(message, "locale", round->locale);
	json_set_bool(message, "dialogue", round->dialogue);
	if (round->results != RESULTS_REAL) {
		cJSON *replaced = json_set(message, "replaced", cJSON_CreateObject());

		json_set_number(replaced, "target", round->results_of);
		json_set_bool(replaced, "blank", round->results == RESULTS_BLANK);
	}
	session_send(session, message);
}

SessionEnd session_round(Session *session, const Round *round, cJSON **report)
{
	session_begin_round(session, round);
	return session_receive(session, round->cpu_limit_ms, report);
}

cJSON *session_end_worker(Session *session)
{
	enum {
		ENDING_CPU_LIMIT_MS = 10000
	};
	g_autoptr(cJSON) last = cJSON_CreateObject();
	SessionEnd end = SESSION_OK;

	if (!session->token)
		return nullptr;
	json_set_bool(last, "end", true);
	session_send(session, last);
	while (end == SESSION_OK) {
		g_autoptr(cJSON) unwanted = nullptr;

		end = await_message(session, session->ready ? ENDING_CPU_LIMIT_MS : 0, &unwanted);
	}
	cJSON *summary = g_steal_pointer(&session->summary);

	/* A worker that never started has left our messages in the inbox. */
	if (summary && session->ready)
		forget_worker(session);
	else
		give_up(session, end);
	return summary;
}

void session_failure(Session *session, GError **error)
{
	if (session->failure)
		g_propagate_error(error, g_error_copy(session->failure));
	else
		fail(error, REASON_RUNNER_FAILED, "no worker was started");
}

char *session_take_output(Session *session)
{
	collect_output(session);
	char *text = g_strdup(session->output->str);

	g_string_truncate(session->output, 0);
	return text;
}
