#include "jail/masks.h"

#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "jail/layout.h"
#include "jail/policy.h"

#include <dirent.h>

enum {
	SEARCHED_FOLDERS = 400,
	SEARCHED_ENTRIES = 10000,
};

typedef struct {
	GHashTable *masked;
	GPtrArray *dotenvs;
	GPtrArray *queue; /* folders, breadth first */
	int entries;
} Search;

static bool is_folder(const struct dirent *entry, const char *path)
{
	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_DIR;
	return !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static void search_folder(Search *search, const char *folder)
{
	DIR *listing = opendir(folder);

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing)); search->entries++) {
		const char *name = entry->d_name;

		if (text_in(name, STRINGS(".", "..", "node_modules")) ||
		    (entry->d_type == DT_REG && *name != '.'))
			continue;
		g_autofree char *path = g_build_filename(folder, name, nullptr);

		if (text_in(name, STRINGS(".git", ".npmrc")))
			g_hash_table_add(search->masked, g_steal_pointer(&path));
		else if (is_folder(entry, path))
			g_ptr_array_add(search->queue, g_steal_pointer(&path));
		else if (g_str_has_prefix(name, ".env"))
			g_ptr_array_add(search->dotenvs, g_steal_pointer(&path));
	}
	closedir(listing);
}

/* Without git, or outside a repository, every one counts as untracked. */
static void mask_untracked(Search *search, const char *workspace)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();

	g_strv_builder_add_many(command, "git", "--literal-pathspecs", "-c", "core.fsmonitor=false",
				"ls-files", "-z", "--", nullptr);
	array_each (char, path, search->dotenvs)
		if (g_hash_table_add(search->masked, g_strdup(path)))
			g_strv_builder_add(command, path);
	g_auto(GStrv) argv = g_strv_builder_end(command);
	g_autoptr(GString) tracked = proc_output(workspace, (const char *const *)argv);

	for (size_t at = 0; tracked && at < tracked->len; at += strlen(tracked->str + at) + 1) {
		g_autofree char *path = g_build_filename(workspace, tracked->str + at, nullptr);

		for (guint i = 0; i < search->dotenvs->len; i++)
			if (text_is(path, search->dotenvs->pdata[i]))
				g_hash_table_remove(search->masked, path);
	}
}

static void unmask_exposed(GHashTable *masked)
{
	for (const char *const *exposed = policy_exposed(); *exposed; exposed++) {
		g_autofree char *path = g_canonicalize_filename(*exposed, nullptr);
		g_autofree char *folder = g_path_get_dirname(path);
		g_autofree char *real_folder = path_resolve(folder);
		g_autofree char *entry = g_build_filename(real_folder, strrchr(path, '/'), nullptr);
		g_autofree char *target = path_resolve(path);

		g_hash_table_remove(masked, entry);
		g_hash_table_remove(masked, target);
	}
}

GHashTable *masks_find(const char *workspace, const char *dir)
{
	g_autoptr(GPtrArray) dotenvs = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
	Search search = { .masked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
			  .dotenvs = dotenvs,
			  .queue = queue };
	g_autofree char *above = g_strdup(dir);

	for (; *above && path_within(above, workspace); *strrchr(above, '/') = '\0')
		search_folder(&search, above);
	for (guint i = 0;
	     i < MIN(queue->len, SEARCHED_FOLDERS) && search.entries < SEARCHED_ENTRIES; i++)
		if (!path_within(dir, queue->pdata[i]))
			search_folder(&search, queue->pdata[i]);
	if (dotenvs->len)
		mask_untracked(&search, workspace);
	unmask_exposed(search.masked);
	return search.masked;
}
