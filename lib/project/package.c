#include "project/package.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

static char *skip_string(char *at)
{
	for (at++; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	return at + (*at != '\0');
}

/* The length of the comment that starts here, or 0. */
static size_t comment_length(const char *at)
{
	if (g_str_has_prefix(at, "//"))
		return strcspn(at, "\r\n");
	const char *end = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : nullptr;

	return end ? (size_t)(end + 2 - at) : 0;
}

/* Turn what strict JSON forbids into spaces, so that offsets in messages still hold. */
static void blank_extras(char *at)
{
	char *comma = nullptr;

	if (g_str_has_prefix(at, "\xEF\xBB\xBF"))
		at[0] = at[1] = at[2] = ' ';
	while (*at) {
		size_t comment = *at == '/' ? comment_length(at) : 0;

		memset(at, ' ', comment);
		if (comma && (*at == '}' || *at == ']'))
			*comma = ' ';
		if (!g_ascii_isspace(*at))
			comma = *at == ',' ? at : nullptr;
		at = *at == '"' ? skip_string(at) : at + 1;
	}
}

static cJSON *parse_config(const char *path, GError **error)
{
	g_autoptr(GError) cause = nullptr;
	g_autofree char *bytes = file_read(path, error);

	if (!bytes)
		return nullptr;
	g_autofree char *text = g_utf8_make_valid(bytes, -1);

	blank_extras(text);
	if (!text[strspn(text, " \t\r\n")])
		return cJSON_CreateObject();
	g_autoptr(cJSON) config = json_parse(text, strlen(text), &cause);

	if (cJSON_IsObject(config))
		return g_steal_pointer(&config);
	fail(error, REASON_NO_TOOLCHAIN, "cannot read '%s' (%s); mend that file", path,
	     cause ? cause->message : "not a JSON object");
	return nullptr;
}

const cJSON *config_read(const char *path, GError **error)
{
	static GHashTable *known;

	if (!known)
		known = g_hash_table_new(g_str_hash, g_str_equal);
	cJSON *config = g_hash_table_lookup(known, path);

	if (!config && (config = parse_config(path, error)))
		g_hash_table_insert(known, g_strdup(path), config);
	return config;
}

const cJSON *package_manifest(const char *folder)
{
	g_autofree char *path = g_build_filename(folder, "package.json", nullptr);

	return config_read(path, nullptr);
}

char *package_enclosing(const char *folder)
{
	g_auto(GStrv) above = folder_and_above(folder);

	for (char **at = above; *at; at++)
		if (package_manifest(*at))
			return g_strdup(*at);
	return nullptr;
}

bool package_depends_on(const char *folder, const char *name)
{
	const cJSON *manifest = package_manifest(folder);

	json_each (field, manifest)
		if (text_in(field->string, STRINGS("dependencies", "devDependencies",
						   "peerDependencies", "optionalDependencies")) &&
		    cJSON_GetObjectItemCaseSensitive(field, name))
			return true;
	return false;
}

char *package_find(const char *folder, const char *name)
{
	g_auto(GStrv) above = folder_and_above(folder);

	for (char **at = above; *at; at++) {
		g_autofree char *package = g_build_filename(*at, "node_modules", name, nullptr);

		if (folder_has(package, STRINGS("package.json")))
			return path_real(package);
	}
	return nullptr;
}

char *package_split(const char *specifier, char **subpath)
{
	size_t length = strcspn(specifier, "/");

	if (*specifier == '@' && specifier[length])
		length += 1 + strcspn(specifier + length + 1, "/");
	*subpath = g_strconcat(".", specifier + length, nullptr);
	return g_strndup(specifier, length);
}

/* What the star of pattern stands for in key: "" if they are equal, nullptr if they do not match.
 */
static char *match_star(const char *pattern, const char *key)
{
	const char *star = strchr(pattern, '*');

	if (!star)
		return text_is(pattern, key) ? g_strdup("") : nullptr;
	size_t before = (size_t)(star - pattern), fixed = strlen(pattern) - 1;

	if (strlen(key) < fixed || strncmp(key, pattern, before) != 0 ||
	    !g_str_has_suffix(key, star + 1))
		return nullptr;
	return g_strndup(key + before, strlen(key) - fixed);
}

static void add_leaves(const cJSON *value, const char *star, GPtrArray *targets)
{
	if (cJSON_IsString(value)) {
		GString *target = g_string_new(value->valuestring);

		g_string_replace(target, "*", star, 0);
		g_ptr_array_add(targets, g_string_free(target, FALSE));
	}
	json_each (item, value)
		add_leaves(item, star, targets);
}

void package_map_targets(const cJSON *map, const char *key, GPtrArray *targets)
{
	g_autofree char *best_star = nullptr;
	const cJSON *best = nullptr;
	size_t best_rank = 0;

	json_each (entry, map) {
		g_autofree char *star = entry->string ? match_star(entry->string, key) : nullptr;

		if (!star)
			continue;
		size_t rank = strchr(entry->string, '*') ? strcspn(entry->string, "*") : G_MAXSIZE;

		if (best && rank <= best_rank)
			continue;
		best = entry;
		best_rank = rank;
		g_free(best_star);
		best_star = g_steal_pointer(&star);
	}
	if (best)
		add_leaves(best, best_star, targets);
	else if (text_is(key, ".") && map &&
		 !(map->child && map->child->string && map->child->string[0] == '.'))
		add_leaves(map, "", targets); /* the short form, which names no subpath */
}

bool folder_has(const char *folder, const char *const *names)
{
	for (; *names; names++) {
		g_autofree char *path = g_build_filename(folder, *names, nullptr);

		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return true;
	}
	return false;
}

GStrv folder_and_above(const char *folder)
{
	GPtrArray *folders = g_ptr_array_new();
	char *at = g_strdup(folder);

	for (; strlen(at) > 1; at = g_path_get_dirname(at))
		g_ptr_array_add(folders, at);
	g_ptr_array_add(folders, at);
	g_ptr_array_add(folders, nullptr);
	return (GStrv)g_ptr_array_free(folders, FALSE);
}

char *path_real(const char *path)
{
	return realpath(path, nullptr);
}

bool path_has_part(const char *path, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = path; (at = strstr(at, name)); at++)
		if ((at == path || at[-1] == '/') && (at[length] == '/' || at[length] == '\0'))
			return true;
	return false;
}
