#include "base/proc.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MAX_CHILDREN = 16,
	SHORT_COMMAND_S = 120,
};

/* Read by the signal handler; 0 marks a free slot. */
static volatile sig_atomic_t children[MAX_CHILDREN];

static void kill_children(void)
{
	for (int i = 0; i < MAX_CHILDREN; i++)
		if (children[i])
			kill(-children[i], SIGKILL);
}

static void die_with_children(int number)
{
	kill_children();
	signal(number, SIG_DFL);
	raise(number);
}

static void guard_children(void)
{
	static const int fatal[] = { SIGINT, SIGTERM, SIGHUP, SIGPIPE };
	static bool guarded;

	if (guarded)
		return;
	guarded = true;
	atexit(kill_children);
	for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
		if (signal(fatal[i], die_with_children) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
}

static void replace_child(pid_t old, pid_t new)
{
	for (int i = 0; i < MAX_CHILDREN; i++)
		if (children[i] == old) {
			children[i] = new;
			return;
		}
}

static void set_up_child(void *data)
{
	const ProcSpec *spec = data;

	setsid();
	if (spec->before_exec)
		spec->before_exec(spec->data);
}

static bool spawn(const ProcSpec *spec, int output_fd, int channel_fd, pid_t *pid, GError **error)
{
	const int target_fd = PROC_CHANNEL_FD;

	return g_spawn_async_with_pipes_and_fds(
		spec->dir, spec->argv, spec->env, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
		set_up_child, (void *)spec, -1, output_fd, output_fd, &channel_fd, &target_fd,
		spec->channel, pid, nullptr, nullptr, nullptr, error);
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

Proc *proc_start(const ProcSpec *spec, GError **error)
{
	int output[2] = { -1, -1 }, channel[2] = { -1, -1 };
	pid_t pid = 0;

	guard_children();
	bool started =
		g_unix_open_pipe(output, FD_CLOEXEC, error) &&
		(!spec->channel || socketpair(AF_UNIX, SOCK_STREAM, 0, channel) == 0 ||
		 fail(error, REASON_SYSTEM_ERROR, "cannot make a socket: %s", g_strerror(errno))) &&
		spawn(spec, output[1], channel[1], &pid, error);

	close_fd(&output[1]);
	close_fd(&channel[1]);
	if (!started) {
		close_fd(&output[0]);
		close_fd(&channel[0]);
		return nullptr;
	}
	Proc *proc = g_new(Proc, 1);

	*proc = (Proc){ .pid = pid,
			.channel_fd = channel[0],
			.output_fd = output[0],
			.output = g_string_new(nullptr) };
	g_unix_set_fd_nonblocking(proc->output_fd, TRUE, nullptr);
	replace_child(0, pid);
	return proc;
}

void proc_drain(Proc *proc)
{
	char chunk[1 << 16];

	/* Bounded, so that a child that never stops printing cannot hold us here. */
	for (int reads = 0; proc->output_fd >= 0 && reads < 64; reads++) {
		ssize_t count = read(proc->output_fd, chunk, sizeof chunk);

		if (count == 0)
			close_fd(&proc->output_fd);
		if (count <= 0)
			return;
		gssize kept = MIN(count, (gssize)(PROC_MAX_OUTPUT - proc->output->len));

		g_string_append_len(proc->output, chunk, kept);
		proc->output_cut |= kept < count;
	}
}

/* The group is killed before its leader is reaped, while the id cannot belong to anyone else. */
static void finish(Proc *proc)
{
	int status = 0;

	kill(-proc->pid, SIGKILL);
	replace_child(proc->pid, 0);
	while (waitpid(proc->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	proc->end = WIFEXITED(status) ? PROC_EXITED : PROC_SIGNALLED;
	proc->status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
	proc_drain(proc);
}

static bool has_ended(const Proc *proc)
{
	siginfo_t info = {};

	return waitid(P_PID, (id_t)proc->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 ||
	       info.si_pid != 0;
}

void proc_wait(Proc *proc, int timeout_s)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)timeout_s * G_USEC_PER_SEC;
	bool late = false;

	if (proc->end != PROC_RUNNING)
		return;
	while (!has_ended(proc) && !(late = g_get_monotonic_time() > deadline)) {
		struct pollfd output = { .fd = proc->output_fd, .events = POLLIN };

		poll(&output, 1, proc->output_fd < 0 ? 1 : 100);
		proc_drain(proc);
	}
	finish(proc);
	if (late)
		proc->end = PROC_TIMED_OUT;
}

void proc_free(Proc *proc)
{
	if (!proc)
		return;
	if (proc->end == PROC_RUNNING)
		finish(proc);
	close_fd(&proc->output_fd);
	close_fd(&proc->channel_fd);
	if (proc->output)
		g_string_free(proc->output, TRUE);
	g_free(proc);
}

void proc_detach(Proc *proc)
{
	replace_child(proc->pid, 0);
	proc->end = PROC_EXITED;
	proc_free(proc);
}

GString *proc_output(const char *dir, const char *const *argv)
{
	g_autoptr(Proc) proc = proc_start(&(ProcSpec){ .argv = argv, .dir = dir }, nullptr);

	if (!proc)
		return nullptr;
	proc_wait(proc, SHORT_COMMAND_S);
	if (proc->end != PROC_EXITED || proc->status != 0 || proc->output_cut)
		return nullptr;
	return g_steal_pointer(&proc->output);
}
