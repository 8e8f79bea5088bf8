#include "driver/run.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/text.h"
#include "project/project.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
	POLL_US = 10000,
	STOP_POLLS = 1000, /* lanes need a second or two to notice that their driver has gone */
};

cJSON *run_read(const char *run, const char *name)
{
	g_autofree char *path = g_build_filename(run, name, nullptr);
	g_autofree char *text = nullptr;
	gsize length = 0;

	return g_file_get_contents(path, &text, &length, nullptr)
		       ? json_parse(text, length, nullptr)
		       : nullptr;
}

bool run_write_text(const char *path, const char *text, GError **error)
{
	g_autoptr(GError) cause = nullptr;

	return file_write(path, text, &cause) ||
	       fail(error, REASON_SYSTEM_ERROR, "%s; make room, or set SIDECREW_DIR",
		    cause->message);
}

bool run_write(const char *run, const char *name, const cJSON *value, GError **error)
{
	g_autofree char *path = g_build_filename(run, name, nullptr);
	g_autofree char *text = json_print(value);

	return run_write_text(path, text, error);
}

void run_remove(const char *run, const char *name)
{
	g_autofree char *path = g_build_filename(run, name, nullptr);

	tree_remove(path);
}

void run_renew_folder(const char *run, const char *name)
{
	g_autofree char *path = g_build_filename(run, name, nullptr);

	tree_remove(path);
	g_mkdir_with_parents(path, 0700);
}

char *run_create(const char *command, GError **error)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *name = g_date_time_format(now, "%Y%m%d-%H%M%S-XXXXXX");
	g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
	g_autofree char *here = g_get_current_dir();
	g_autofree char *runs = path_state("runs");
	g_autofree char *run = g_build_filename(runs, name, nullptr);
	g_autoptr(cJSON) about = cJSON_CreateObject();

	if (g_mkdir_with_parents(runs, 0700) < 0 || !g_mkdtemp(run)) {
		fail(error, REASON_SYSTEM_ERROR,
		     "cannot make a folder in '%s': %s; set SIDECREW_DIR to one that you can write",
		     runs, g_strerror(errno));
		return nullptr;
	}
	json_set_number(about, "format", RUN_FORMAT);
	json_set_str(about, "command", command);
	json_set_str(about, "folder", here);
	json_set_str(about, "started", started);
	return run_write(run, "run.json", about, error) ? g_steal_pointer(&run) : nullptr;
}

static char *latest_path(const char *root, const char *command)
{
	g_autofree char *here = realpath(".", nullptr);
	g_autofree char *found = root ? nullptr : project_find_root(".", nullptr);

	if (!root)
		root = found ? found : here ? here : "/";
	g_autofree char *hash = text_hash(root, strlen(root));
	g_autofree char *name = g_strdup_printf("latest/%.32s.%s", hash, command ? command : "any");

	return path_state(name);
}

bool run_set_latest(const char *run, const char *root, GError **error)
{
	g_autoptr(cJSON) about = run_read(run, "run.json");
	g_autofree char *name = g_path_get_basename(run);
	g_autofree char *of_any = latest_path(root, nullptr);
	g_autofree char *of_command = latest_path(root, json_str(about, "command"));

	return run_write_text(of_any, name, error) && run_write_text(of_command, name, error);
}

char *run_find(const char *name, const char *command, GError **error)
{
	g_autofree char *pointer = name ? nullptr : latest_path(nullptr, command);
	g_autofree char *latest = name ? nullptr : file_read(pointer, nullptr);
	const char *wanted = name ? name : latest ? latest : "";
	g_autofree char *runs = path_state("runs");
	g_autofree char *run =
		g_canonicalize_filename(wanted, strchr(wanted, '/') ? nullptr : runs);
	g_autoptr(cJSON) about = run_read(run, "run.json");

	if (json_int(about, "format", 0) == RUN_FORMAT)
		return g_steal_pointer(&run);
	if (about)
		fail(error, REASON_BAD_TASK,
		     "run '%s' is not in format %d; use the sidecrew that made it", wanted,
		     RUN_FORMAT);
	else if (name)
		fail(error, REASON_BAD_TASK, "there is no run '%s'; they are kept in '%s'", name,
		     runs);
	else
		fail(error, REASON_BAD_TASK,
		     "this project has no %s yet; start one with 'sidecrew test'",
		     command ? "run that wrote tests" : "run");
	return nullptr;
}

bool run_is_verify(const char *run)
{
	g_autoptr(cJSON) about = run_read(run, "run.json");

	return text_is(json_str(about, "command"), "verify");
}

static bool is_locked(const char *run, const char *name)
{
	g_autofree char *path = g_build_filename(run, name, nullptr);

	return lock_is_held(path);
}

bool run_is_driven(const char *run)
{
	return is_locked(run, "driver.lock");
}

bool run_lock(const char *run, GError **error)
{
	g_autofree char *pid = g_strdup_printf("%ld\n", (long)getppid());
	g_autofree char *pid_path = g_build_filename(run, "pid", nullptr);

	for (int polls = 0; flock(RUN_LANES_FD, LOCK_EX | LOCK_NB) < 0; polls++) {
		if (errno != EWOULDBLOCK)
			return fail(error, REASON_SYSTEM_ERROR,
				    "cannot lock '%s': %s; set SIDECREW_DIR to a local folder", run,
				    g_strerror(errno));
		if (run_is_driven(run) || polls == STOP_POLLS)
			return fail(error, REASON_BAD_TASK,
				    "that run is still going; wait for it, or stop it with "
				    "'sidecrew cancel'");
		g_usleep(POLL_US);
	}
	if (!run_write_text(pid_path, pid, error))
		return false;
	return flock(RUN_DRIVER_FD, LOCK_EX) == 0 ||
	       fail(error, REASON_SYSTEM_ERROR, "cannot lock '%s': %s", run, g_strerror(errno));
}

bool run_cancel(const char *run, GError **error)
{
	g_autofree char *path = g_build_filename(run, "pid", nullptr);
	g_autofree char *text = file_read(path, nullptr);
	pid_t pid = text ? (pid_t)strtol(text, nullptr, 10) : 0;

	/* While the lock is held, the pid cannot have passed to another process. */
	if (run_is_driven(run) && pid > 1)
		kill(pid, SIGTERM);
	for (int polls = 0; is_locked(run, "lanes.lock"); polls++) {
		if (polls == STOP_POLLS)
			return fail(error, REASON_SYSTEM_ERROR,
				    "the run has not stopped; kill process %ld", (long)pid);
		g_usleep(POLL_US);
	}
	return true;
}
