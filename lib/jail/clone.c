#include "jail/clone.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/copy.h"
#include "jail/scratch.h"
#include "jail/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* A walk over one layer, or over its copy. */
typedef struct {
	const Clone *clone;
	const char *layer;
	GHashTable *changed; /* for clone_find_changes() */
	gint64 bytes;
	GError *error;
} Pass;

static GPtrArray *idle_clones;

char *clone_path(const Clone *clone, const char *path)
{
	return g_strconcat(path_within_any(path, clone->layout->layers) ? clone->view : "", path,
			   nullptr);
}

/* What the copy of the link at `original` should say. */
static char *link_text(const Clone *clone, const char *original)
{
	g_autofree char *text = g_file_read_link(original, nullptr);

	if (!text || !clone->relocated)
		return g_steal_pointer(&text);
	g_autofree char *folder = g_path_get_dirname(original);
	g_autofree char *named = g_canonicalize_filename(text, folder);
	g_autofree char *real =
		path_resolve(g_file_test(original, G_FILE_TEST_EXISTS) ? original : named);

	if (path_within(clone->layout->workspace, real))
		return g_strconcat(clone->view, real, nullptr);
	return clone_path(clone, real);
}

static bool belongs_in_view(const Clone *clone, const char *original, const struct stat *status)
{
	return (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode)) &&
	       !g_hash_table_contains(clone->layout->masked, original) &&
	       !scratch_is_named(strrchr(original, '/') + 1);
}

static gint64 nanoseconds(struct timespec time)
{
	return time.tv_sec * G_GINT64_CONSTANT(1000000000) + time.tv_nsec;
}

/* A copy has its original's time. The inode's own time, which nobody can set, is checked too. */
static bool is_faithful(const Clone *clone, const char *original, const struct stat *copy)
{
	struct stat real;

	if (lstat(original, &real) < 0 || !belongs_in_view(clone, original, &real) ||
	    (real.st_mode & S_IFMT) != (copy->st_mode & S_IFMT))
		return false;
	if (S_ISLNK(real.st_mode)) {
		g_autofree char *path = clone_path(clone, original);
		g_autofree char *found = g_file_read_link(path, nullptr);
		g_autofree char *wanted = link_text(clone, original);

		return text_is(found, wanted);
	}
	return S_ISDIR(real.st_mode) ||
	       (real.st_size == copy->st_size &&
		(real.st_mode & ACCESSPERMS) == (copy->st_mode & ACCESSPERMS) &&
		nanoseconds(real.st_mtim) == nanoseconds(copy->st_mtim) &&
		nanoseconds(copy->st_ctim) <= nanoseconds(clone->ready));
}

static bool remove_if_changed(const char *relative, const struct stat *copy, void *data)
{
	const Pass *pass = data;
	g_autofree char *original = g_strconcat(pass->layer, relative, nullptr);
	g_autofree char *path = clone_path(pass->clone, original);
	bool faithful = is_faithful(pass->clone, original, copy);

	if (!faithful)
		scratch_remove(path);
	else if (S_ISDIR(copy->st_mode) && (copy->st_mode & S_IRWXU) != S_IRWXU)
		chmod(path, S_IRWXU);
	return faithful;
}

static bool copy_entry(const Clone *clone, const char *original, const struct stat *real,
		       const char *path)
{
	if (S_ISDIR(real->st_mode))
		return mkdir(path, 0777) == 0;
	if (S_ISREG(real->st_mode))
		return copy_file(original, path, real);
	g_autofree char *text = link_text(clone, original);

	return !text || symlink(text, path) == 0;
}

static bool copy_if_missing(const char *relative, const struct stat *real, void *data)
{
	Pass *pass = data;
	g_autofree char *original = g_strconcat(pass->layer, relative, nullptr);
	g_autofree char *path = clone_path(pass->clone, original);
	struct stat copy;

	if (pass->error || !belongs_in_view(pass->clone, original, real))
		return false;
	pass->bytes += tree_entry_bytes(real);
	/* What the user cannot read, or has just removed, their tests could not read either. */
	return lstat(path, &copy) == 0 || copy_entry(pass->clone, original, real, path) ||
	       errno == EACCES || errno == ENOENT ||
	       fail(&pass->error, REASON_SYSTEM_ERROR,
		    "cannot copy '%s' to '%s': %s; free some space, or set TMPDIR", original,
		    pass->clone->store, g_strerror(errno));
}

static bool restore_layer(Clone *clone, const char *layer, GError **error)
{
	g_autofree char *copy = clone_path(clone, layer);
	Pass pass = { .clone = clone, .layer = layer };

	if (g_mkdir_with_parents(copy, 0777) < 0 || chmod(copy, S_IRWXU) < 0)
		return fail(error, REASON_SYSTEM_ERROR, "cannot make '%s': %s", copy,
			    g_strerror(errno));
	tree_walk(copy, remove_if_changed, &pass);
	tree_walk(layer, copy_if_missing, &pass);
	clone->bytes += pass.bytes;
	if (pass.error)
		g_propagate_error(error, pass.error);
	return !pass.error;
}

/* A node_modules above the workspace may be a link, which Node must find above the copy too. */
static void link_alias(void *name, void *real, void *data)
{
	const Clone *clone = data;
	g_autofree char *link = g_strconcat(clone->view, name, nullptr);
	g_autofree char *target = clone_path(clone, real);
	g_autofree char *folder = g_path_get_dirname(name);

	if (path_within(clone->layout->workspace, folder) &&
	    !path_within_any(name, clone->layout->layers) && symlink(target, link) < 0)
		g_debug("'%s' is already there", link);
}

static bool restore(Clone *clone, GError **error)
{
	struct stat store;

	clone->bytes = 0;
	array_each (char, layer, clone->layout->layers)
		if (!restore_layer(clone, layer, error))
			return false;
	if (clone->relocated)
		g_hash_table_foreach(clone->layout->aliases, link_alias, clone);
	if (!layout_furnish(clone->layout, clone->store, clone->view, error))
		return false;
	/* The file system's clock, which is coarser than ours. */
	if (utimensat(AT_FDCWD, clone->store, nullptr, 0) == 0 && stat(clone->store, &store) == 0)
		clone->ready = store.st_ctim;
	return true;
}

static void clone_free(void *data)
{
	Clone *clone = data;

	scratch_remove(clone->store);
	g_free(clone->store);
	g_free(clone->view);
	g_free(clone);
}

static void free_idle_clones(void)
{
	g_clear_pointer(&idle_clones, g_ptr_array_unref);
}

static Clone *idle_or_new_clone(GError **error)
{
	if (!idle_clones) {
		idle_clones = g_ptr_array_new_with_free_func(clone_free);
		atexit(free_idle_clones);
	}
	if (idle_clones->len)
		return g_ptr_array_steal_index(idle_clones, idle_clones->len - 1);
	char *store = jail_scratch_dir(error);

	if (!store)
		return nullptr;
	Clone *clone = g_new(Clone, 1);

	*clone = (Clone){ .store = store, .view = g_build_filename(store, "view", nullptr) };
	return clone;
}

Clone *clone_take(const Layout *layout, bool relocated, GError **error)
{
	Clone *clone = idle_or_new_clone(error);

	if (!clone)
		return nullptr;
	clone->layout = layout;
	clone->relocated = relocated;
	if (!restore(clone, error))
		g_clear_pointer(&clone, clone_free);
	return clone;
}

void clone_give_back(Clone *clone)
{
	clone->layout = nullptr;
	g_ptr_array_add(idle_clones, clone);
}

static bool note_changed(const char *relative, const struct stat *copy, void *data)
{
	const Pass *pass = data;
	g_autofree char *original = g_strconcat(pass->layer, relative, nullptr);

	if (path_names_packages(relative))
		return false;
	if (!S_ISDIR(copy->st_mode) && !is_faithful(pass->clone, original, copy))
		g_hash_table_add(pass->changed, g_steal_pointer(&original));
	return true;
}

static bool note_removed(const char *relative, const struct stat *real, void *data)
{
	const Pass *pass = data;
	g_autofree char *original = g_strconcat(pass->layer, relative, nullptr);
	g_autofree char *path = clone_path(pass->clone, original);
	struct stat copy;

	if (path_names_packages(relative) || !belongs_in_view(pass->clone, original, real))
		return false;
	if (lstat(path, &copy) == 0)
		return true;
	if (access(original, R_OK) == 0)
		g_hash_table_add(pass->changed, g_steal_pointer(&original));
	return false;
}

void clone_find_changes(const Clone *clone, GHashTable *paths)
{
	Pass pass = { .clone = clone, .layer = clone->layout->workspace, .changed = paths };
	g_autofree char *copy = clone_path(clone, pass.layer);

	tree_walk(copy, note_changed, &pass);
	tree_walk(pass.layer, note_removed, &pass);
}
