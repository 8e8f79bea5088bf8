#include "base/cache.h"

#include "base/file.h"
#include "base/text.h"

static char *entry_path(const char *subject, const char *key)
{
	g_autofree char *hash = text_hash(key, strlen(key));
	g_autofree char *relative = g_build_filename("cache", subject, hash, nullptr);

	return path_state(relative);
}

cJSON *cache_get(const char *subject, const char *key)
{
	g_autofree char *path = entry_path(subject, key);

	return json_read_file(path);
}

void cache_put(const char *subject, const char *key, const cJSON *value)
{
	g_autofree char *path = entry_path(subject, key);

	json_write_file(path, value, nullptr);
}
