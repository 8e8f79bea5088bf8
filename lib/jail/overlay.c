#include "jail/overlay.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define UPPER "/upper"

typedef union {
	struct cmsghdr header;
	char space[CMSG_SPACE(sizeof(int))];
} DescriptorMessage;

int overlay_receive(int line)
{
	DescriptorMessage control = {};
	char byte;
	struct msghdr message = { .msg_iov = &(struct iovec){ &byte, 1 },
				  .msg_iovlen = 1,
				  .msg_control = &control,
				  .msg_controllen = sizeof control };
	int fd = -1;

	if (recvmsg(line, &message, MSG_DONTWAIT) == 1 && control.header.cmsg_type == SCM_RIGHTS) {
		memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
	return fd;
}

bool overlay_is_full(int store)
{
	struct statvfs room;

	return fstatvfs(store, &room) == 0 && (room.f_bfree == 0 || room.f_ffree == 0);
}

char *overlay_upper(int store)
{
	return g_strdup_printf("/proc/self/fd/%d" UPPER, store);
}

typedef struct {
	const Layout *layout;
	GHashTable *paths;
} Changes;

/* A removed file shows as a character device, and so does a masked one. */
static bool note_change(const char *relative, const struct stat *status, void *data)
{
	const Changes *changes = data;
	g_autofree char *path = g_strconcat(changes->layout->workspace, relative, nullptr);

	if (path_names_packages(relative))
		return false;
	if (!S_ISDIR(status->st_mode) &&
	    !(S_ISCHR(status->st_mode) && g_hash_table_contains(changes->layout->masked, path)))
		g_hash_table_add(changes->paths, g_steal_pointer(&path));
	return true;
}

void overlay_find_changes(int store, const Layout *layout, GHashTable *paths)
{
	g_autofree char *upper = overlay_upper(store);
	g_autofree char *root = g_strconcat(upper, layout->workspace, nullptr);

	tree_walk(root, note_change, &(Changes){ layout, paths });
}

#ifdef __linux__
#include <sys/mount.h>

enum {
	BYTES_PER_INODE = 8192 /* empty files take memory too */
};

static bool failed(GError **error, const char *action)
{
	return fail(error, REASON_SYSTEM_ERROR, "cannot %s: %s", action, g_strerror(errno));
}

static int open_folder(const char *path)
{
	return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool send_store(int line)
{
	int fd = open_folder(OVERLAY_STORE);
	DescriptorMessage control = { .header = { .cmsg_len = CMSG_LEN(sizeof fd),
						  .cmsg_level = SOL_SOCKET,
						  .cmsg_type = SCM_RIGHTS } };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
	return sendmsg(line,
		       &(struct msghdr){ .msg_iov = &(struct iovec){ "", 1 },
					 .msg_iovlen = 1,
					 .msg_control = &control,
					 .msg_controllen = sizeof control },
		       0) == 1;
}

static char *make_folder(const char *part, const char *path)
{
	char *folder = g_strconcat(OVERLAY_STORE, part, path, nullptr);

	g_mkdir_with_parents(folder, 0777);
	return folder;
}

/* A folder that is in the upper layer is ours to write in, whoever owns the real one. */
static void make_writable(const char *folder)
{
	if (g_file_test(folder, G_FILE_TEST_IS_DIR) && !g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
		g_free(make_folder(UPPER, folder));
}

static bool hide(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *whiteout = g_strconcat(OVERLAY_STORE UPPER, path, nullptr);

	make_writable(folder);
	return mknod(whiteout, S_IFCHR, 0) == 0 || errno == EEXIST;
}

/* Runners make these again, and stumble over ones that another user left. */
static void open_caches(const char *packages)
{
	if (g_file_test(packages, G_FILE_TEST_IS_SYMLINK))
		return;
	make_writable(packages);
	for (const char *const *name = STRINGS(".vite", ".vite-temp", ".vitest", ".cache"); *name;
	     name++) {
		g_autofree char *cache = g_build_filename(packages, *name, nullptr);

		if (access(cache, W_OK) < 0 && errno == EACCES)
			hide(cache);
	}
}

static bool fill_upper(const Layout *layout, GError **error)
{
	GHashTableIter each;
	void *masked;

	if (!layout_furnish(layout, OVERLAY_STORE, OVERLAY_STORE UPPER, error))
		return false;
	make_writable(layout->dir);
	for (const char *const *folder = STRINGS(layout->workspace, layout->dir); *folder;
	     folder++) {
		g_autofree char *packages = g_build_filename(*folder, "node_modules", nullptr);

		open_caches(packages);
	}
	for (guint i = 1; i < layout->layers->len; i++)
		open_caches(layout->layers->pdata[i]);
	g_hash_table_iter_init(&each, layout->masked);
	while (g_hash_table_iter_next(&each, &masked, nullptr))
		if (!hide(masked))
			return failed(error, "mask a file");
	return true;
}

/*
 * Folders are named by descriptor, so no character in a path needs escaping. The descriptors close
 * on exec. The kernel refuses a lower folder that has a mount below it.
 */
static bool mount_layer(const char *layer)
{
	g_autofree char *upper = make_folder(UPPER, layer);
	g_autofree char *work = make_folder("/work", layer);
	g_autofree char *view = make_folder("/view", layer);
	g_autofree char *options = g_strdup_printf(
		"lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,"
		"userxattr",
		open_folder(layer), open_folder(upper), open_folder(work));

	return mount("overlay", view, "overlay", MS_NOSUID | MS_NODEV, options) == 0;
}

bool overlay_mount(const Layout *layout, const Bounds *bounds, int line, GError **error)
{
	g_autofree char *options =
		g_strdup_printf("mode=0700,size=%" G_GINT64_FORMAT ",nr_inodes=%" G_GINT64_FORMAT,
				bounds->disk_bytes, bounds->disk_bytes / BYTES_PER_INODE);

	if (mount("tmpfs", OVERLAY_STORE, "tmpfs", MS_NOSUID | MS_NODEV, options) < 0)
		return failed(error, "mount a tmpfs");
	if (!fill_upper(layout, error))
		return false;
	array_each (char, layer, layout->layers)
		if (!mount_layer(layer))
			return fail(error, REASON_SYSTEM_ERROR,
				    "cannot mount an overlay on '%s': %s; set SIDECREW_VIEW=clone",
				    layer, g_strerror(errno));
	return send_store(line) || failed(error, "hand over the jail's store");
}
#else
bool overlay_mount([[maybe_unused]] const Layout *layout, [[maybe_unused]] const Bounds *bounds,
		   [[maybe_unused]] int line, GError **error)
{
	return fail(error, REASON_NO_JAIL, "overlays need Linux");
}
#endif
