#include "gate/basis.h"

#include "base/cache.h"
#include "base/file.h"
#include "base/text.h"
#include "project/fingerprint.h"
#include "project/package.h"

#define SUBJECT "basis"

/* The project's own files by content. Installed ones are many and large, and go by their stamp. */
static char *state_of(const char *path)
{
	g_autofree char *text =
		path_has_part(path, "node_modules") ? nullptr : file_read(path, nullptr);

	return text ? text_hash(text, strlen(text)) : file_stamp(path, nullptr);
}

char *basis_store(const GPtrArray *paths, gint64 since)
{
	g_autoptr(cJSON) states = cJSON_CreateObject();

	array_each (char, path, paths) {
		gint64 changed = 0;
		g_autofree char *state = state_of(path);
		g_autofree char *stamp = file_stamp(path, &changed);

		if (!state || !stamp || changed > since)
			return nullptr;
		cJSON_AddStringToObject(states, path, state);
	}
	g_autofree char *text = json_print(states);
	char *name = text_hash(text, strlen(text));

	cache_put(SUBJECT, name, states);
	return name;
}

bool basis_holds(const char *name)
{
	g_autoptr(cJSON) states = cache_get(SUBJECT, name);

	if (!cJSON_IsObject(states) || !json_first(states))
		return false;
	json_each (kept, states) {
		g_autofree char *state = state_of(kept->string);

		if (!text_is(state, kept->valuestring))
			return false;
	}
	return true;
}
