#include "base/lock.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

static Lock acquire(const char *path, int how, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int fd = g_mkdir_with_parents(folder, 0777) == 0
			 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
			 : -1;

	if (fd >= 0 && flock(fd, how) == 0)
		return fd;
	if (errno != EWOULDBLOCK)
		fail(error, REASON_SYSTEM_ERROR, "cannot lock '%s': %s; make its folder writable",
		     path, g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return NO_LOCK;
}

Lock lock_take(const char *path, GError **error)
{
	return acquire(path, LOCK_EX, error);
}

Lock lock_try(const char *path, GError **error)
{
	return acquire(path, LOCK_EX | LOCK_NB, error);
}

bool lock_is_held(const char *path)
{
	g_auto(Lock) probe = open(path, O_RDONLY | O_CLOEXEC);

	return probe != NO_LOCK && flock(probe, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;
}
