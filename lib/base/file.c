#include "base/file.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static void text_file_free(void *data)
{
	TextFile *file = data;

	g_free(file->path);
	g_free(file->text);
	g_free(file);
}

GPtrArray *text_files_new(void)
{
	return g_ptr_array_new_with_free_func(text_file_free);
}

void text_files_put(GPtrArray *files, const char *path, const char *text)
{
	TextFile *file = g_new(TextFile, 1);

	*file = (TextFile){ g_strdup(path), g_strdup(text) };
	array_each (TextFile, old, files)
		if (text_is(old->path, path)) {
			g_ptr_array_remove(files, old);
			break;
		}
	g_ptr_array_add(files, file);
}

static bool check_readable(const char *path, GError **error)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return fail(error, REASON_SYSTEM_ERROR, "cannot read '%s': %s", path,
			    g_strerror(errno));
	if (!S_ISREG(status.st_mode))
		return fail(error, REASON_BAD_TASK, "'%s' is not a file; name a file", path);
	if (status.st_size > FILE_MAX_BYTES)
		return fail(error, REASON_TOO_LARGE,
			    "'%s' is over the limit of %d MiB; split it or leave it out", path,
			    FILE_MAX_BYTES >> 20);
	return true;
}

char *file_read(const char *path, GError **error)
{
	g_autofree char *text = nullptr;
	gsize length = 0;

	if (!check_readable(path, error) || !g_file_get_contents(path, &text, &length, error))
		return nullptr;
	if (strlen(text) != length) {
		fail(error, REASON_TARGET_UNREADABLE, "'%s' holds NUL bytes; save it as UTF-8",
		     path);
		return nullptr;
	}
	return g_steal_pointer(&text);
}

bool file_write(const char *path, const char *text, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (g_mkdir_with_parents(folder, 0777) < 0)
		return fail(error, REASON_SYSTEM_ERROR, "cannot make '%s': %s", folder,
			    g_strerror(errno));
	return g_file_set_contents_full(
		path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
		0666, error);
}

bool fd_write(int fd, const char *text, size_t length)
{
	while (length > 0) {
		ssize_t written = write(fd, text, length);

		if (written < 0 && errno == EINTR)
			continue;
		if (written < 0)
			return false;
		text += written;
		length -= (size_t)written;
	}
	return true;
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *folder_names(const char *folder)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, nullptr);

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, compare_names);
	return names;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
			[[maybe_unused]] int type, [[maybe_unused]] struct FTW *position)
{
	g_remove(path);
	return 0;
}

void tree_remove(const char *path)
{
	nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS);
}

bool path_within(const char *path, const char *folder)
{
	size_t length = text_is(folder, "/") ? 0 : strlen(folder);

	return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

char *path_relative(const char *path, const char *folder)
{
	g_autoptr(GString) way = g_string_new(nullptr);
	g_autofree char *common = g_strdup(folder);

	while (!path_within(path, common)) {
		char *parent = g_path_get_dirname(common);

		g_free(common);
		common = parent;
		g_string_append(way, "../");
	}
	const char *rest = path + strlen(common);

	g_string_append(way, rest + (*rest == '/'));
	if (way->len && way->str[way->len - 1] == '/')
		g_string_truncate(way, way->len - 1);
	return g_strdup(way->len ? way->str : ".");
}

/* The nearest folder above this program that holds lib/shim. */
static char *find_home(void)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
	char *folder = g_path_get_dirname(program ? program : "/");

	while (!text_is(folder, "/")) {
		g_autofree char *shims = g_build_filename(folder, "lib", "shim", nullptr);

		if (g_file_test(shims, G_FILE_TEST_IS_DIR))
			return folder;
		g_autofree char *child = folder;

		folder = g_path_get_dirname(child);
	}
	die(EXIT_UNMEASURED, "cannot find lib/shim above this program; run it from its checkout");
}

char *path_shipped(const char *relative)
{
	static char *home;

	if (!home)
		home = find_home();
	return g_build_filename(home, relative, nullptr);
}

char *path_state(const char *relative)
{
	const char *chosen = g_getenv("SIDECREW_DIR");
	g_autofree char *path = chosen && *chosen ? g_build_filename(chosen, relative, nullptr)
						  : g_build_filename(g_get_user_state_dir(),
								     "sidecrew", relative, nullptr);

	return g_canonicalize_filename(path, nullptr);
}
