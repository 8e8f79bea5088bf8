#include "jail/scratch.h"
#include "base/error.h"
#include "base/file.h"
#include "jail/jail.h"
#include "jail/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "sidecrew-scratch."

enum {
	GRACE_S = 60 /* a new folder is briefly without its lock */
};

bool scratch_is_named(const char *name)
{
	return g_str_has_prefix(name, PREFIX);
}

static void unlock_tree(const char *path)
{
	struct stat status;

	if (lstat(path, &status) < 0 || !S_ISDIR(status.st_mode))
		return;
	chmod(path, S_IRWXU);
	g_autoptr(GDir) listing = g_dir_open(path, 0, nullptr);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *entry = g_build_filename(path, name, nullptr);

		unlock_tree(entry);
	}
}

void scratch_remove(const char *path)
{
	tree_remove(path);
	if (g_file_test(path, G_FILE_TEST_EXISTS)) {
		unlock_tree(path);
		tree_remove(path);
	}
}

static int open_locked(const char *path)
{
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

/* The lock decides, since a process id may be reused, or belong to another container. */
static void sweep_if_abandoned(const char *parent, const char *name)
{
	g_autofree char *path = g_build_filename(parent, name, nullptr);
	pid_t owner = (pid_t)strtol(name + strlen(PREFIX), nullptr, 10);
	struct stat status;

	if (lstat(path, &status) < 0 || status.st_uid != geteuid() ||
	    (kill(owner, 0) == 0 && time(nullptr) - status.st_mtime < GRACE_S))
		return;
	int fd = open_locked(path);

	if (fd >= 0) {
		scratch_remove(path);
		close(fd);
	}
}

static void sweep(const char *parent)
{
	g_autoptr(GDir) listing = g_dir_open(parent, 0, nullptr);

	for (const char *name; listing && (name = g_dir_read_name(listing));)
		if (scratch_is_named(name))
			sweep_if_abandoned(parent, name);
}

/* Keep the lock on path until we end, and let go of those whose folders have been removed. */
static void hold(const char *path)
{
	static GHashTable *locks; /* path to descriptor */
	GHashTableIter each;
	void *held, *fd;

	if (!locks)
		locks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	g_hash_table_iter_init(&each, locks);
	while (g_hash_table_iter_next(&each, &held, &fd))
		if (!g_file_test(held, G_FILE_TEST_EXISTS)) {
			close(GPOINTER_TO_INT(fd));
			g_hash_table_iter_remove(&each);
		}
	g_hash_table_insert(locks, g_strdup(path), GINT_TO_POINTER(open_locked(path)));
}

char *jail_scratch_dir(GError **error)
{
	g_autofree char *parent = path_resolve(g_get_tmp_dir());
	g_autofree char *path = g_strdup_printf("%s/" PREFIX "%d.XXXXXX", parent, getpid());

	sweep(parent);
	if (!g_mkdtemp(path)) {
		fail(error, REASON_SYSTEM_ERROR,
		     "cannot make a folder in '%s': %s; free some space, or set TMPDIR", parent,
		     g_strerror(errno));
		return nullptr;
	}
	hold(path);
	return g_steal_pointer(&path);
}
