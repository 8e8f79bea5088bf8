#include "jail/copy.h"

#ifdef __APPLE__
#include <copyfile.h>
#include <stddef.h>

bool copy_file(const char *from, const char *to, [[maybe_unused]] const struct stat *status)
{
	return copyfile(from, to, nullptr, COPYFILE_CLONE) == 0;
}
#else
#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
	CHUNK_BYTES = 1 << 30
};

static bool copy_bytes(int from, int to)
{
	ssize_t sent = 0;

	if (ioctl(to, FICLONE, from) < 0)
		while ((sent = sendfile(to, from, nullptr, CHUNK_BYTES)) > 0)
			continue;
	return sent == 0;
}

bool copy_file(const char *from, const char *to, const struct stat *status)
{
	int in = open(from, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (in < 0)
		return false;
	int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
	bool copied = out >= 0 && copy_bytes(in, out) &&
		      fchmod(out, status->st_mode & ACCESSPERMS) == 0 &&
		      futimens(out, (struct timespec[]){ status->st_atim, status->st_mtim }) == 0;
	int cause = errno;

	close(in);
	if (out >= 0)
		close(out);
	errno = cause;
	return copied;
}
#endif
