#include "project/fingerprint.h"

#include "base/file.h"
#include "base/text.h"
#include "project/files.h"

#include <stdint.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

char *file_stamp(const char *path, gint64 *changed)
{
	struct stat status;

	if (stat(path, &status) < 0)
		return nullptr;
	if (changed)
		*changed = (gint64)status.st_mtim.tv_sec * G_USEC_PER_SEC +
			   status.st_mtim.tv_nsec / 1000;
	return g_strdup_printf("%jd %jd.%09ld", (intmax_t)status.st_size,
			       (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

cJSON *fingerprint_take(const Project *project)
{
	g_autoptr(GPtrArray) files = files_list(project->workspace);
	cJSON *fingerprint = cJSON_CreateObject();

	array_each (char, file, files) {
		g_autofree char *path = g_build_filename(project->workspace, file, nullptr);
		g_autofree char *stamp = file_stamp(path, nullptr);
		g_autofree char *relative = path_relative(path, project->root);
		g_autofree char *key = g_utf8_make_valid(relative, -1);

		/* Not json_set(), which would search all the keys for each file. */
		if (stamp)
			cJSON_AddStringToObject(fingerprint, key, stamp);
	}
	return fingerprint;
}

GPtrArray *fingerprint_changes(const cJSON *before, const cJSON *after)
{
	g_autoptr(GHashTable) differing = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *changes = g_ptr_array_new_with_free_func(g_free);
	GHashTableIter iterator;
	void *path = nullptr;

	json_each (file, cJSON_IsObject(before) ? before : nullptr)
		g_hash_table_insert(differing, file->string, file->valuestring);
	json_each (file, cJSON_IsObject(after) ? after : nullptr)
		if (text_is(g_hash_table_lookup(differing, file->string), file->valuestring))
			g_hash_table_remove(differing, file->string);
		else
			g_hash_table_add(differing, file->string);
	g_hash_table_iter_init(&iterator, differing);
	while (g_hash_table_iter_next(&iterator, &path, nullptr))
		g_ptr_array_add(changes, g_strdup(path));
	paths_sort(changes);
	return changes;
}
