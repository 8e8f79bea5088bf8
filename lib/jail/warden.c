#include "jail/warden.h"

#include "base/error.h"
#include "base/text.h"
#include "jail/namespace.h"
#include "jail/scratch.h"
#include "jail/tree.h"
#include "jail/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	ROUND_MS = 100,
	MEASURE_EVERY_US = 2000000,
	REST_PER_MEASUREMENT = 20, /* times as long as it took */
	EXIT_NOT_SET_UP = 125,
	DISMISSAL_MS = 5000,
	LOWEST_SAFE_FD = 10, /* above those that the child is given by number */
};

typedef struct {
	const WardenSpec *spec;
	WardenReport *report;
	int line;
	pid_t parent;         /* whose death ends the watch */
	gint64 measure_below; /* free bytes */
	gint64 measure_at;
} Post;

static gint64 free_bytes(const char *path)
{
	struct statvfs disk;

	return statvfs(path, &disk) < 0 ? 0 : (gint64)disk.f_bfree * (gint64)disk.f_frsize;
}

/* Measure the scratch folder again when it could be over its bound, or after a while. */
static void plan_measurement(Post *post, gint64 allowance, gint64 wait_us)
{
	post->measure_below = free_bytes(post->spec->scratch) - allowance;
	post->measure_at = g_get_monotonic_time() + MAX(wait_us, MEASURE_EVERY_US);
}

/* Free space is cheap to read, but others use and free it too, so it only prompts a measurement. */
static bool disk_outgrown(Post *post)
{
	const WardenSpec *spec = post->spec;
	gint64 start = g_get_monotonic_time();

	if (start < post->measure_at && free_bytes(spec->scratch) >= post->measure_below)
		return false;
	gint64 growth = tree_bytes(spec->scratch) - spec->scratch_bytes;

	plan_measurement(post, spec->bounds.disk_bytes - growth,
			 (g_get_monotonic_time() - start) * REST_PER_MEASUREMENT);
	return growth > spec->bounds.disk_bytes;
}

static Bound bound_exceeded(Post *post)
{
	Usage usage = usage_below(getpid());

	post->report->cpu_ms = usage.cpu_ms;
	if (usage.memory_bytes > post->spec->bounds.memory_bytes)
		return BOUND_MEMORY;
	if (usage.tasks > post->spec->bounds.tasks)
		return BOUND_TASKS;
	return post->spec->scratch && disk_outgrown(post) ? BOUND_DISK : BOUND_NONE;
}

static void close_all_but(int kept)
{
	g_autoptr(GArray) open_fds = g_array_new(FALSE, FALSE, sizeof(int));
	GDir *listing = g_dir_open("/dev/fd", 0, nullptr);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		int fd = (int)strtol(name, nullptr, 10);

		g_array_append_val(open_fds, fd);
	}
	if (listing)
		g_dir_close(listing);
	for (guint i = 0; i < open_fds->len; i++)
		if (g_array_index(open_fds, int, i) != kept)
			close(g_array_index(open_fds, int, i));
}

static void wake([[maybe_unused]] int number)
{
}

/* Sleep for a round, or until a child ends. False if the caller has gone, or dismissed us. */
static bool rest(void)
{
	sigset_t none;
	fd_set readable;

	sigemptyset(&none);
	FD_ZERO(&readable);
	FD_SET(STDIN_FILENO, &readable);
	return pselect(STDIN_FILENO + 1, &readable, nullptr, nullptr,
		       &(struct timespec){ .tv_nsec = ROUND_MS * 1000000L }, &none) <= 0;
}

/* The tool's wait status, or -1 if it is to be killed. Orphans that came to us are reaped too. */
static int watch(Post *post, pid_t tool)
{
	for (;;) {
		int status;

		for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
			if (ended == tool)
				return status;
		post->report->exceeded = bound_exceeded(post);
		if (post->report->exceeded != BOUND_NONE || !rest() || getppid() != post->parent)
			return -1;
	}
}

/* A caller that is ending kills the stand-in a moment before its own end of the line closes. */
static bool caller_has_died(const Post *post)
{
	char byte;

	if (getppid() != post->parent)
		poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, DISMISSAL_MS);
	return recv(STDIN_FILENO, &byte, 1, MSG_DONTWAIT) == 0;
}

static long children_cpu_ms(void)
{
	struct rusage used;

	getrusage(RUSAGE_CHILDREN, &used);
	return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000L +
	       (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;
}

/* End as a shell, and bubblewrap, do after a child with this wait status; -1 if it was killed. */
[[noreturn]] static void exit_like(int status)
{
	if (status != -1 && WIFEXITED(status))
		_exit(WEXITSTATUS(status));
	_exit(128 + (status == -1 ? SIGKILL : WTERMSIG(status)));
}

[[noreturn]] static void keep_watch(Post *post, pid_t tool)
{
	sigset_t child_ended;

	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ended, nullptr);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = wake }, nullptr);
	dup2(post->line, STDIN_FILENO);
	close_all_but(STDIN_FILENO);
	int status = watch(post, tool);

	if (status == -1)
		kill(tool, SIGKILL);
	while (waitpid(-1, nullptr, WNOHANG) >= 0) {
		usage_kill_below(getpid());
		waitpid(-1, nullptr, 0);
	}
	post->report->cpu_ms = MAX(post->report->cpu_ms, children_cpu_ms());
	if (post->spec->scratch && caller_has_died(post))
		scratch_remove(post->spec->scratch);
	exit_like(status);
}

/*
 * A deadline or Ctrl-C kills the child's whole group. Where the kernel would not clean up after
 * that, the warden moves to a group of its own, and leaves a stand-in to be killed.
 */
static void leave_stand_in(Post *post)
{
	pid_t stand_in = getpid(), warden = fork();
	int status = -1;

	if (warden == 0) {
		post->parent = stand_in;
		setpgid(0, 0);
	}
	if (warden <= 0)
		return;
	close_all_but(-1);
	waitpid(warden, &status, 0);
	exit_like(status);
}

static void lower_limit(int resource, gint64 value)
{
	struct rlimit limit;

	getrlimit(resource, &limit);
	limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, (rlim_t)value);
	setrlimit(resource, &limit);
}

/* What the kernel can refuse at once, between the warden's rounds. */
static void set_limits(const WardenSpec *spec)
{
	lower_limit(RLIMIT_CORE, 0);
	lower_limit(RLIMIT_FSIZE, spec->bounds.disk_bytes);
	lower_limit(RLIMIT_DATA, spec->bounds.memory_bytes);
	if (spec->user_namespace && namespace_counts_tasks())
		lower_limit(RLIMIT_NPROC, spec->bounds.tasks);
}

/* Runs in the child, which becomes the warden. Only the tool's process returns. */
static void take_post(void *data)
{
	Post *post = data;
	const WardenSpec *spec = post->spec;
	GError *error = nullptr;

	for (const int *number = (const int[]){ SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0 }; *number;
	     number++)
		signal(*number, SIG_DFL);
	if (spec->scratch)
		leave_stand_in(post);
	post->report->warden = getpid();
	pid_t tool = namespace_fork(spec->user_namespace, &error);

	if (tool > 0)
		keep_watch(post, tool);
	if (tool < 0 || (spec->prepare && !spec->prepare(spec->data, post->line, &error))) {
		g_strlcpy(post->report->failure, error->message, sizeof post->report->failure);
		_exit(EXIT_NOT_SET_UP);
	}
	set_limits(spec);
}

int warden_keep_fd(int fd)
{
	if (fd < 0)
		return -1;
	int kept = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_SAFE_FD);

	close(fd);
	return kept;
}

static bool open_line(int *ours, int *theirs)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
		return false;
	*ours = warden_keep_fd(ends[0]);
	*theirs = warden_keep_fd(ends[1]);
	return *ours >= 0 && *theirs >= 0;
}

Warden *warden_start(ProcSpec tool, const WardenSpec *spec, GError **error)
{
	g_autoptr(Warden) warden = g_new(Warden, 1);
	Post post = { .spec = spec, .line = -1, .parent = getpid() };

	post.report = mmap(nullptr, sizeof(WardenReport), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	*warden = (Warden){ .line = -1, .report = post.report };
	if (spec->scratch)
		plan_measurement(&post, spec->bounds.disk_bytes, 0);
	tool.before_exec = take_post;
	tool.data = &post;
	if (post.report == MAP_FAILED || !open_line(&warden->line, &post.line))
		fail(error, REASON_SYSTEM_ERROR, "cannot start a jail: %s", g_strerror(errno));
	else
		warden->proc = proc_start(&tool, error);
	if (post.line >= 0)
		close(post.line);
	if (!warden->proc)
		return nullptr;
	if (*post.report->failure) {
		fail(error, REASON_SYSTEM_ERROR, "%s", post.report->failure);
		return nullptr;
	}
	return g_steal_pointer(&warden);
}

void warden_free(Warden *warden)
{
	if (!warden)
		return;
	if (warden->proc) {
		send(warden->line, "", 1, MSG_NOSIGNAL);
		/* No event is asked for: a hang-up, when the warden has ended, is always reported.
		 */
		poll(&(struct pollfd){ .fd = warden->line }, 1, DISMISSAL_MS);
	}
	if (warden->line >= 0)
		close(warden->line);
	proc_free(warden->proc);
	if (warden->report != MAP_FAILED)
		munmap(warden->report, sizeof(WardenReport));
	g_free(warden);
}
