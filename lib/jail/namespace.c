#define _GNU_SOURCE
#include "jail/namespace.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

static pid_t failed(GError **error, const char *action)
{
	fail(error, REASON_SYSTEM_ERROR, "cannot %s: %s", action, g_strerror(errno));
	return -1;
}

#ifdef __linux__
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/utsname.h>

/* Root and nobody change places; every other id is itself, on a host or in a container. */
#define SWAPPED_IDS "0 65534 1\n1 1 65533\n65534 0 1\n"
#define HIGH_IDS "65535 65535 4294901760\n"

static bool write_setting(pid_t pid, const char *name, const char *text)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	bool written = fd_write(fd, text, strlen(text));

	close(fd);
	return written;
}

static bool map_ids(pid_t child, const char *name, unsigned own)
{
	g_autofree char *only_own = g_strdup_printf("%u %u 1\n", own, own);

	if (geteuid() == 0 && (write_setting(child, name, SWAPPED_IDS HIGH_IDS) ||
			       write_setting(child, name, SWAPPED_IDS)))
		return true;
	write_setting(child, "setgroups", "deny");
	return write_setting(child, name, only_own);
}

/* Only a process outside the namespace may map more ids than its own. */
static void serve_child(pid_t child, int line)
{
	char ready;

	if (read(line, &ready, 1) != 1)
		return;
	write_setting(child, "oom_score_adj", "1000");
	bool mapped = map_ids(child, "gid_map", getegid()) && map_ids(child, "uid_map", geteuid());
	int result = mapped ? 0 : errno;

	send(line, &result, sizeof result, MSG_NOSIGNAL);
}

static pid_t isolate(int line, GError **error)
{
	bool is_root = geteuid() == 0;
	int result = EPIPE;

	if (unshare(CLONE_NEWUSER | CLONE_NEWNS) < 0)
		return failed(error, "make a user namespace");
	if (!fd_write(line, "", 1) || read(line, &result, sizeof result) < 0 || result) {
		errno = result;
		return failed(error, "map ids in a user namespace");
	}
	/* Where groups cannot be dropped, root is itself only the user of an outer namespace. */
	if (is_root && ((setgroups(0, nullptr) == 0 && setgid(0) < 0) || setuid(0) < 0))
		return failed(error, "give up root");
	prctl(PR_SET_DUMPABLE, 1); /* the change of user closed /proc/self to us */
	return 0;
}

pid_t namespace_fork(bool isolated, GError **error)
{
	int line[2];

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, line) < 0)
		return failed(error, "make a socket");
	pid_t child = fork();
	int ours = line[child == 0];

	if (child < 0)
		failed(error, "start a process");
	close(line[child != 0]);
	if (isolated && child > 0)
		serve_child(child, ours);
	if (isolated && child == 0)
		child = isolate(ours, error);
	if (child == 0)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	close(ours);
	return child;
}

bool namespace_counts_tasks(void)
{
	struct utsname system;

	return uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0;
}
#else
pid_t namespace_fork(bool isolated, GError **error)
{
	errno = ENOSYS;
	pid_t child = isolated ? -1 : fork();

	return child < 0 ? failed(error, "start a process") : child;
}

bool namespace_counts_tasks(void)
{
	return false;
}
#endif
