#include "models/store.h"

#include "base/text.h"

char *store_path(const char *name)
{
	return g_build_filename(g_get_user_state_dir(), "sidecrew", "models", name, nullptr);
}

char *store_path_for(const char *folder, const char *key)
{
	g_autofree char *hash = text_hash(key, strlen(key));
	g_autofree char *name = g_build_filename(folder, hash, nullptr);

	return store_path(name);
}
