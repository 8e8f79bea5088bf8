#include "base/cache.h"

#include "base/file.h"
#include "base/text.h"

static char *entry_path(const char *subject, const char *key)
{
	g_autofree char *hash = text_hash(key, strlen(key));
	g_autofree char *relative = g_build_filename("cache", subject, hash, NULL);

	return path_state(relative);
}

cJSON *cache_get(const char *subject, const char *key)
{
	g_autofree char *path = entry_path(subject, key);
	g_autofree char *text = file_read(path, NULL);

	return text ? json_parse(text, strlen(text), NULL) : NULL;
}

void cache_put(const char *subject, const char *key, const cJSON *value)
{
	g_autofree char *path = entry_path(subject, key);
	g_autofree char *text = json_print(value);

	file_write(path, text, NULL);
}
