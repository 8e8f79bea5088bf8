#include "jail/layout.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/masks.h"
#include "jail/policy.h"
#include "jail/scratch.h"
#include "jail/tree.h"

#include <stdlib.h>

bool path_within_any(const char *path, const GPtrArray *folders)
{
	array_each (char, folder, folders)
		if (path_within(path, folder))
			return true;
	return false;
}

char *path_resolve(const char *path)
{
	g_autofree char *plain = g_canonicalize_filename(path, nullptr);
	g_autofree char *existing = g_strdup(plain);
	char real[PATH_MAX];

	while (!realpath(*existing ? existing : "/", real))
		*strrchr(existing, '/') = '\0';
	return g_build_filename(real, plain + strlen(existing), nullptr);
}

bool path_names_packages(const char *path)
{
	return g_str_has_suffix(path, "/node_modules");
}

static void add_layer(Layout *layout, const char *folder)
{
	for (guint i = layout->layers->len; i-- > 0;)
		if (path_within(layout->layers->pdata[i], folder))
			g_ptr_array_remove_index(layout->layers, i);
	g_ptr_array_add(layout->layers, g_strdup(folder));
}

/* A link named node_modules may lead to a folder of any name. */
static bool holds_packages(const Layout *layout, const char *real)
{
	g_autofree char *own = g_build_filename(layout->dir, "node_modules", nullptr);
	g_autofree char *own_real = path_resolve(own);

	return (path_names_packages(real) || text_is(real, own_real)) &&
	       g_file_test(real, G_FILE_TEST_IS_DIR) && !path_within(layout->workspace, real);
}

static void show(Layout *layout, const char *path)
{
	g_autofree char *name = g_canonicalize_filename(path, nullptr);
	g_autofree char *real = path_resolve(name);

	if (!g_file_test(real, G_FILE_TEST_EXISTS))
		return;
	if (!text_is(name, real))
		g_hash_table_insert(layout->aliases, g_strdup(name), g_strdup(real));
	if (path_within_any(real, layout->layers))
		return;
	if (holds_packages(layout, real))
		add_layer(layout, real);
	else
		g_ptr_array_add(layout->read_only, g_steal_pointer(&real));
}

/* Node installed as ~/bin/node has the home as its prefix, and that must not open the home. */
static void show_needed(Layout *layout, const char *path)
{
	g_autofree char *home = path_resolve(g_get_home_dir());
	g_autofree char *local = g_build_filename(home, ".local", nullptr);
	g_autofree char *real = path_resolve(path);

	if (!path_within(local, real)) {
		show(layout, path);
		return;
	}
	for (const char *const *part = STRINGS("bin", "lib"); *part; part++) {
		g_autofree char *below = g_build_filename(real, *part, nullptr);

		show(layout, below);
	}
}

static void cover_secrets(Layout *layout, const char *folder)
{
	g_autofree char *manifest = g_build_filename(folder, "package.json", nullptr);

	if (!g_file_test(manifest, G_FILE_TEST_EXISTS))
		return;
	g_autoptr(GHashTable) secrets = masks_find(folder, folder);
	g_autoptr(GList) paths = g_hash_table_get_keys(secrets);

	for (const GList *path = paths; path; path = path->next)
		if (!g_file_test(path->data, G_FILE_TEST_IS_SYMLINK) &&
		    !path_within_any(path->data, layout->layers))
			g_ptr_array_add(layout->covered, g_strdup(path->data));
}

static bool is_masked(const Layout *layout, const char *path)
{
	GHashTableIter each;
	void *masked;

	g_hash_table_iter_init(&each, layout->masked);
	while (g_hash_table_iter_next(&each, &masked, nullptr))
		if (path_within(path, masked))
			return true;
	return false;
}

/* Links within the view are followed, as tools follow them. A last one that leaves is replaced. */
static char *landing_place(const Layout *layout, const char *relative)
{
	g_autofree char *path = g_canonicalize_filename(relative, layout->dir);
	g_autofree char *real = path_resolve(path);

	if (path_within_any(real, layout->layers))
		return g_steal_pointer(&real);
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *real_folder = path_resolve(folder);

	return g_build_filename(real_folder, strrchr(path, '/'), nullptr);
}

/* A link that leads nowhere now may lead somewhere in a clone, so nothing is laid through one. */
static bool can_hold_file(const char *place)
{
	g_autofree char *folder = g_path_get_dirname(place);
	struct stat status;

	while (lstat(*folder ? folder : "/", &status) < 0)
		*strrchr(folder, '/') = '\0';
	return S_ISDIR(status.st_mode) && (lstat(place, &status) < 0 || !S_ISDIR(status.st_mode));
}

static bool lay(Layout *layout, const TextFile *file, GError **error)
{
	g_autofree char *place = landing_place(layout, file->path);

	if (g_path_is_absolute(file->path) || !path_within_any(place, layout->layers) ||
	    is_masked(layout, place) || !can_hold_file(place))
		return fail(error, REASON_PATH_OUTSIDE_TASK,
			    "'%s' is not a place for a file in the project; use a path inside it",
			    file->path);
	text_files_put(layout->files, place, file->text);
	return true;
}

Layout *layout_new(const JailSpec *spec, GError **error)
{
	g_autoptr(Layout) layout = g_new(Layout, 1);

	*layout = (Layout){
		.workspace = g_strdup(spec->workspace),
		.dir = g_strdup(spec->dir),
		.layers = g_ptr_array_new_with_free_func(g_free),
		.read_only = g_ptr_array_new_with_free_func(g_free),
		.aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.masked = masks_find(spec->workspace, spec->dir),
		.covered = g_ptr_array_new_with_free_func(g_free),
		.files = text_files_new(),
	};
	g_ptr_array_add(layout->layers, g_strdup(spec->workspace));
	for (const char *const *path = spec->read_only; path && *path; path++)
		show_needed(layout, *path);
	array_each (char, folder, layout->read_only)
		cover_secrets(layout, folder);
	for (const char *const *path = policy_exposed(); *path; path++)
		show(layout, *path);
	if (spec->files)
		array_each (TextFile, file, spec->files)
			if (!lay(layout, file, error))
				return nullptr;
	return g_steal_pointer(&layout);
}

bool layout_furnish(const Layout *layout, const char *store, const char *root, GError **error)
{
	g_autofree char *hosts = g_build_filename(store, "hosts", nullptr);

	for (const char *const *part = STRINGS("tmp", "home", "shm"); *part; part++) {
		g_autofree char *folder = g_build_filename(store, *part, nullptr);

		scratch_remove(folder);
		mkdir(folder, S_IRWXU);
	}
	array_each (TextFile, file, layout->files) {
		g_autofree char *path = g_strconcat(root, file->path, nullptr);

		if (!tree_put(path, file->text, error))
			return false;
	}
	/* Vitest needs localhost, and not every machine's own file has it. */
	return tree_put(hosts, "127.0.0.1 localhost\n::1 localhost\n", error);
}

void layout_free(Layout *layout)
{
	if (!layout)
		return;
	g_free(layout->workspace);
	g_free(layout->dir);
	g_ptr_array_unref(layout->layers);
	g_ptr_array_unref(layout->read_only);
	g_hash_table_unref(layout->aliases);
	g_hash_table_unref(layout->masked);
	g_ptr_array_unref(layout->covered);
	g_ptr_array_unref(layout->files);
	g_free(layout);
}
