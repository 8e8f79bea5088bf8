#include "jail/tree.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	BLOCK_BYTES = 512,
	MAX_DEPTH = 200, /* each level holds a descriptor */
};

typedef struct {
	TreeVisit visit;
	void *data;
	GString *relative;
} Walk;

/* Takes over fd, which may be -1. */
static void walk_folder(Walk *walk, int fd, int depth)
{
	DIR *listing = fd < 0 ? nullptr : fdopendir(fd);
	size_t length = walk->relative->len;

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		const char *name = entry->d_name;
		struct stat status;

		if (text_in(name, STRINGS(".", "..")) ||
		    fstatat(fd, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
			continue;
		g_string_append(g_string_append_c(walk->relative, '/'), name);
		if (walk->visit(walk->relative->str, &status, walk->data) &&
		    S_ISDIR(status.st_mode) && depth < MAX_DEPTH)
			walk_folder(walk, openat(fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW),
				    depth + 1);
		g_string_truncate(walk->relative, length);
	}
	closedir(listing);
}

void tree_walk(const char *root, TreeVisit visit, void *data)
{
	g_autoptr(GString) relative = g_string_new(nullptr);

	walk_folder(&(Walk){ visit, data, relative }, open(root, O_RDONLY | O_DIRECTORY), 0);
}

gint64 tree_entry_bytes(const struct stat *status)
{
	return (gint64)status->st_blocks * BLOCK_BYTES;
}

static bool add_bytes([[maybe_unused]] const char *relative, const struct stat *status, void *total)
{
	*(gint64 *)total += tree_entry_bytes(status);
	return true;
}

gint64 tree_bytes(const char *root)
{
	gint64 total = 0;

	tree_walk(root, add_bytes, &total);
	return total;
}

bool tree_put(const char *path, const char *text, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	g_mkdir_with_parents(folder, 0777);
	unlink(path);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	bool written = (fd >= 0 && fd_write(fd, text, strlen(text))) ||
		       fail(error, REASON_SYSTEM_ERROR, "cannot lay '%s' in the jail: %s",
			    strrchr(path, '/') + 1, g_strerror(errno));

	if (fd >= 0)
		close(fd);
	return written;
}

bool tree_holds(const char *path, const char *text)
{
	size_t length = strlen(text);
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (fd < 0)
		return false;
	g_autofree char *found = g_malloc(length + 1);
	bool same = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
		    read(fd, found, length + 1) == (ssize_t)length &&
		    memcmp(found, text, length) == 0;

	close(fd);
	return same;
}
