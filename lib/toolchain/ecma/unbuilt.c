#include "toolchain/ecma/unbuilt.h"

#include "base/file.h"
#include "base/text.h"
#include "project/package.h"

typedef struct {
	cJSON *paths;
	const char *origin; /* the folder from which its targets start */
	const char *package, *sources, *output;
} Tracer;

static void append_target(cJSON *list, const char *origin, const char *path, const char *ending)
{
	g_autofree char *relative = path_relative(path, origin);
	g_autofree char *target = g_strconcat("./", relative, ending, nullptr);

	json_append_str(list, target);
}

/* Map specifier to the source of the first target under `value` that is build output. */
static void trace(const Tracer *tracer, const char *specifier, const cJSON *value)
{
	json_each (condition, value)
		trace(tracer, specifier, condition);
	if (!cJSON_IsString(value) || cJSON_GetObjectItemCaseSensitive(tracer->paths, specifier))
		return;
	g_autofree char *built = g_canonicalize_filename(value->valuestring, tracer->package);

	if (!path_within(built, tracer->output))
		return;
	g_autofree char *stem =
		g_strconcat(tracer->sources, built + strlen(tracer->output), nullptr);
	cJSON *targets = json_set(tracer->paths, specifier, cJSON_CreateArray());

	if (path_is_declaration(stem) || path_is_source(stem))
		*(path_is_declaration(stem) ? g_strrstr(stem, ".d.") : strrchr(stem, '.')) = '\0';
	for (const char *const *ending = STRINGS(".ts", ".tsx", ".mts", ".cts", ""); *ending;
	     ending++)
		append_target(targets, tracer->origin, stem, *ending);
}

static void trace_exports(const Tracer *tracer, const cJSON *manifest)
{
	const char *name = json_str(manifest, "name");
	const cJSON *exports = json_get(manifest, "exports");

	if (!name)
		return;
	json_each (entry, exports) {
		bool subpath = entry->string && *entry->string == '.';
		g_autofree char *specifier =
			g_strconcat(name, subpath ? entry->string + 1 : "", nullptr);

		trace(tracer, specifier, entry);
	}
	if (cJSON_IsString(exports))
		trace(tracer, name, exports);
	for (const char *const *field = STRINGS("types", "main"); !exports && *field; field++)
		trace(tracer, name, json_get(manifest, *field));
}

static void trace_config(Tracer tracer, const Tsconfig *config, bool is_base)
{
	g_autofree char *folder = g_path_get_dirname(config->path);
	g_autofree char *package = package_enclosing(folder);
	const cJSON *manifest = package ? package_manifest(package) : nullptr;

	tracer.package = package;
	tracer.output = json_str(config->options, "outDir");
	tracer.sources = json_str(config->options, "rootDir");
	if (!tracer.sources)
		tracer.sources = folder;
	if (!tracer.output || (!is_base && g_file_test(tracer.output, G_FILE_TEST_EXISTS)))
		return;
	if (!is_base || json_get(manifest, "exports"))
		trace_exports(&tracer, manifest);
	json_each (entry, is_base ? json_get(manifest, "imports") : nullptr)
		if (entry->string)
			trace(&tracer, entry->string, entry);
}

static void trace_references(const Tracer *tracer, const Tsconfig *config, GHashTable *seen)
{
	for (char **path = config->references; *path; path++) {
		const Tsconfig *reference = tsconfig_open(*path, nullptr);

		if (!reference || !g_hash_table_add(seen, (void *)reference))
			continue;
		trace_config(*tracer, reference, false);
		trace_references(tracer, reference, seen);
	}
}

/* `paths` is replaced whole, so the project's own entries are written again, from the new origin.
 */
static void add_own_paths(const Tracer *tracer, const Tsconfig *base)
{
	const char *base_url = json_str(base->options, "baseUrl");

	json_each (entry, json_get(base->options, "paths")) {
		if (!entry->string)
			continue;
		cJSON *targets = json_set(tracer->paths, entry->string, cJSON_CreateArray());

		json_each (target, entry) {
			g_autofree char *path =
				cJSON_IsString(target)
					? tsconfig_absolute(base,
							    base_url ? base_url : base->paths_base,
							    target->valuestring)
					: nullptr;

			if (path)
				append_target(targets, tracer->origin, path, "");
		}
	}
}

cJSON *unbuilt_paths(const Tsconfig *base)
{
	g_autoptr(cJSON) paths = cJSON_CreateObject();
	g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
	g_autofree char *folder = g_path_get_dirname(base->path);
	const char *base_url = json_str(base->options, "baseUrl");
	Tracer tracer = { .paths = paths, .origin = base_url ? base_url : folder };

	trace_config(tracer, base, true);
	trace_references(&tracer, base, seen);
	if (!json_first(paths))
		return nullptr;
	add_own_paths(&tracer, base);
	return g_steal_pointer(&paths);
}
