#include "project/tsconfig.h"

#include "base/file.h"
#include "base/text.h"
#include "project/package.h"

#define CONFIG_DIR "${configDir}"

char *tsconfig_absolute(const Tsconfig *config, const char *folder, const char *written)
{
	g_autofree char *own = g_path_get_dirname(config->path);
	bool from_own = g_str_has_prefix(written, CONFIG_DIR);
	g_autofree char *path = from_own ? g_strconcat(".", written + strlen(CONFIG_DIR), nullptr)
					 : g_strdup(written);

	return g_canonicalize_filename(g_strdelimit(path, "\\", '/'), from_own ? own : folder);
}

static void take_list(const Tsconfig *config, const char *folder, const cJSON *list, char ***into)
{
	if (!cJSON_IsArray(list))
		return;
	char **next = g_new0(char *, cJSON_GetArraySize(list) + 1);

	g_strfreev(*into);
	*into = next;
	json_each (item, list)
		if (cJSON_IsString(item))
			*next++ = tsconfig_absolute(config, folder, item->valuestring);
}

static void take_options(Tsconfig *config, const char *folder, const cJSON *options)
{
	json_each (option, cJSON_IsObject(options) ? options : nullptr) {
		if (cJSON_IsString(option) &&
		    text_in(option->string, STRINGS("baseUrl", "rootDir", "outDir"))) {
			g_autofree char *path =
				tsconfig_absolute(config, folder, option->valuestring);

			json_set_str(config->options, option->string, path);
		} else {
			json_set(config->options, option->string, cJSON_Duplicate(option, true));
		}
		if (text_is(option->string, "paths")) {
			g_free(config->paths_base);
			config->paths_base = g_strdup(folder);
		}
	}
}

/* The config file that path means: itself, itself with .json, or the one in that folder. */
static char *config_file(const char *path)
{
	for (const char *const *ending = STRINGS("", ".json", "/tsconfig.json"); *ending;
	     ending++) {
		g_autofree char *file = g_strconcat(path, *ending, nullptr);

		if (g_file_test(file, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&file);
	}
	return nullptr;
}

static char *find_in_package(const char *folder, const char *specifier)
{
	g_autofree char *subpath = nullptr;
	g_autofree char *name = package_split(specifier, &subpath);
	g_autofree char *package = package_find(folder, name);
	g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);

	if (!package)
		return nullptr;
	const char *named = json_str(package_manifest(package), "tsconfig");

	package_map_targets(json_get(package_manifest(package), "exports"), subpath, targets);
	g_ptr_array_add(targets, g_strdup(named && text_is(subpath, ".") ? named : subpath));
	array_each (char, target, targets) {
		g_autofree char *path = g_canonicalize_filename(target, package);
		g_autofree char *file = config_file(path);

		if (file && g_str_has_suffix(file, ".json"))
			return g_steal_pointer(&file);
	}
	return nullptr;
}

static bool apply_file(Tsconfig *config, const char *path, GError **error);

static bool apply_base(Tsconfig *config, const char *folder, const char *name, GError **error)
{
	if (!name)
		return true;
	g_autofree char *local = tsconfig_absolute(config, folder, name);
	g_autofree char *base =
		*name == '.' || *name == '/' ? config_file(local) : find_in_package(folder, name);

	return !base ||
	       g_ptr_array_find_with_equal_func(config->chain, base, g_str_equal, nullptr) ||
	       apply_file(config, base, error);
}

static bool apply_file(Tsconfig *config, const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	const cJSON *json = config_read(path, error);

	if (!json)
		return false;
	g_ptr_array_add(config->chain, g_strdup(path));
	if (!apply_base(config, folder, json_str(json, "extends"), error))
		return false;
	json_each (base, json_get(json, "extends"))
		if (!apply_base(config, folder, cJSON_GetStringValue(base), error))
			return false;
	take_options(config, folder, json_get(json, "compilerOptions"));
	take_list(config, folder, json_get(json, "files"), &config->files);
	take_list(config, folder, json_get(json, "include"), &config->include);
	take_list(config, folder, json_get(json, "exclude"), &config->exclude);
	return true;
}

/* References are not inherited. */
static char **read_references(const Tsconfig *config)
{
	g_autoptr(GStrvBuilder) found = g_strv_builder_new();
	g_autofree char *folder = g_path_get_dirname(config->path);

	json_each (reference, json_get(config_read(config->path, nullptr), "references")) {
		const char *written = json_str(reference, "path");
		g_autofree char *path =
			written ? tsconfig_absolute(config, folder, written) : nullptr;
		g_autofree char *file = path ? config_file(path) : nullptr;

		if (file)
			g_strv_builder_add(found, file);
	}
	return g_strv_builder_end(found);
}

static void tsconfig_free(Tsconfig *config)
{
	g_free(config->path);
	cJSON_Delete(config->options);
	g_free(config->paths_base);
	g_strfreev(config->files);
	g_strfreev(config->include);
	g_strfreev(config->exclude);
	g_ptr_array_unref(config->chain);
	g_free(config);
}

const Tsconfig *tsconfig_open(const char *path, GError **error)
{
	static GHashTable *known;

	if (!known)
		known = g_hash_table_new(g_str_hash, g_str_equal);
	Tsconfig *config = g_hash_table_lookup(known, path);

	if (config)
		return config;
	config = g_new(Tsconfig, 1);
	*config = (Tsconfig){ .path = g_strdup(path),
			      .options = cJSON_CreateObject(),
			      .chain = g_ptr_array_new_with_free_func(g_free) };
	if (!apply_file(config, path, error)) {
		tsconfig_free(config);
		return nullptr;
	}
	config->references = read_references(config);
	g_hash_table_insert(known, config->path, config);
	return config;
}

/* True if the parts of pattern match the path, or a folder that holds it. */
static bool parts_match(char **pattern, char **path)
{
	if (!*pattern || !*path)
		return !*pattern;
	if (!text_is(*pattern, "**"))
		return g_pattern_match_simple(*pattern, *path) &&
		       parts_match(pattern + 1, path + 1);
	if (text_is(pattern[1], "**"))
		return parts_match(pattern + 1, path);
	return parts_match(pattern + 1, path) || (**path != '.' && parts_match(pattern, path + 1));
}

static bool any_matches(char **patterns, const char *path)
{
	g_auto(GStrv) path_parts = g_strsplit(path, "/", -1);

	for (; patterns && *patterns; patterns++) {
		g_auto(GStrv) parts = g_strsplit(*patterns, "/", -1);

		if (parts_match(parts, path_parts))
			return true;
	}
	return false;
}

bool tsconfig_includes(const Tsconfig *config, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(config->path);
	const char *out = json_str(config->options, "outDir");

	if (config->files && text_in(path, (const char *const *)config->files))
		return true;
	if (config->exclude ? any_matches(config->exclude, path)
			    : out && !text_is(out, folder) && path_within(path, out))
		return false;
	return config->include || config->files ? any_matches(config->include, path)
						: path_within(path, folder);
}

static bool add_with_references(GPtrArray *configs, const char *path, GError **error)
{
	const Tsconfig *config = tsconfig_open(path, error);

	if (!config || g_ptr_array_find(configs, config, nullptr))
		return config != nullptr;
	g_ptr_array_add(configs, (void *)config);
	for (char **reference = config->references; *reference; reference++)
		add_with_references(configs, *reference, nullptr);
	return true;
}

static bool add_in_folder(GPtrArray *configs, const char *folder, bool for_test, GError **error)
{
	static const char *const names[] = {
		"tsconfig.spec.json", "tsconfig.test.json",   "tsconfig.tests.json",
		"tsconfig.jest.json", "tsconfig.vitest.json", "tsconfig.json",
		"jsconfig.json",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *path = g_build_filename(folder, names[i], nullptr);
		bool general = g_str_has_suffix(names[i], "config.json");

		if ((general || for_test) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
		    !add_with_references(configs, path, error))
			return false;
	}
	return true;
}

/*
 * Add the configs that might govern path, likeliest first. Above a package that has its own, a
 * config is a base to extend, whatever it seems to include.
 */
static bool add_above(GPtrArray *configs, const Project *project, const char *path, GError **error)
{
	g_auto(GStrv) above = folder_and_above(path);
	g_autofree char *relative = path_relative(path, project->root);

	for (char **at = above + 1; *at && path_within(*at, project->workspace); at++) {
		if (!add_in_folder(configs, *at, path_is_test(relative), error))
			return false;
		if (configs->len && json_str(package_manifest(*at), "name"))
			break;
	}
	return true;
}

/* One that only lists references has no options worth having. */
static bool is_solution(const Tsconfig *config)
{
	return *config->references && (config->files || config->include) &&
	       !(config->files && *config->files) && !(config->include && *config->include);
}

const Tsconfig *tsconfig_governing(const Project *project, const char *file, const char *other,
				   GError **error)
{
	g_autofree char *absolute = g_canonicalize_filename(file, project->root);
	g_autofree char *package = package_enclosing(absolute);
	const Tsconfig *nearest = nullptr;

	for (const char *const *name = STRINGS(file, other); *name; name++) {
		g_autoptr(GPtrArray) configs = g_ptr_array_new();
		g_autofree char *path = g_canonicalize_filename(*name, project->root);

		/* Another package's config knows nothing of this one's aliases and references. */
		if (nearest && package && path_within(nearest->path, package) &&
		    !path_within(path, package))
			break;
		if (!add_above(configs, project, path, error))
			return nullptr;
		array_each (const Tsconfig, config, configs) {
			if (tsconfig_includes(config, path))
				return config;
			if (!nearest && !is_solution(config))
				nearest = config;
		}
	}
	return nearest;
}
