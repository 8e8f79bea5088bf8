/* project_resolve(): from an import specifier to the source file that it means. */
#include "base/file.h"
#include "base/text.h"
#include "project/package.h"
#include "project/tsconfig.h"

static char *source_at(const char *stem, const char *const *endings)
{
	for (; *endings; endings++) {
		g_autofree char *path = g_strconcat(stem, *endings, nullptr);

		if (path_is_source(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return path_real(path);
	}
	return nullptr;
}

/* The TypeScript file that is imported by the name of its output. */
static char *source_of_output(const char *path)
{
	const char *ending = strrchr(path, '.');

	if (!text_in(ending, STRINGS(".js", ".jsx", ".mjs", ".cjs")))
		return nullptr;
	g_autofree char *stem = g_strndup(path, (gsize)(ending - path));

	return source_at(stem, text_is(ending, ".mjs")   ? STRINGS(".mts")
			       : text_is(ending, ".cjs") ? STRINGS(".cts")
							 : STRINGS(".ts", ".tsx"));
}

static char *resolve_path(const char *folder, const char *relative)
{
	const char *const *endings =
		STRINGS("", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs");
	g_autofree char *path = g_canonicalize_filename(relative, folder);
	g_autofree char *index = g_build_filename(path, "index", nullptr);
	bool is_folder = g_str_has_suffix(relative, "/") || g_str_has_suffix(relative, ".");
	char *found = is_folder ? nullptr : source_of_output(path);

	if (!found && !is_folder)
		found = source_at(path, endings);
	return found ? found : source_at(index, endings);
}

static char *resolve_first(const char *folder, const GPtrArray *targets)
{
	char *found = nullptr;

	for (guint i = 0; !found && i < targets->len; i++)
		found = resolve_path(folder, targets->pdata[i]);
	return found;
}

/* "./dist/esm/a.js" may have been built from src/esm/a.ts or src/a.ts. */
static char *resolve_unbuilt(const char *package, const char *target)
{
	g_autofree char *sources = g_build_filename(package, "src", nullptr);
	g_autofree char *stem = g_strdup(target + (g_str_has_prefix(target, "./") ? 2 : 0));
	char *ending = strrchr(stem, '.');
	char *found = nullptr;

	if (text_in(ending, STRINGS(".js", ".mjs", ".cjs")))
		*ending = '\0';
	if (g_str_has_prefix(stem, "dist/") || g_str_has_prefix(stem, "build/") ||
	    g_str_has_prefix(stem, "out/") || g_str_has_prefix(stem, "lib/"))
		for (const char *rest = stem; !found && (rest = strchr(rest, '/'));)
			found = resolve_path(sources, ++rest);
	return found;
}

/*
 * Which condition holds is up to the runner, so take the target that is source. If the runner then
 * loads a built copy, the gate finds that the source was never loaded, and says so.
 */
static char *resolve_targets(const char *package, const GPtrArray *targets)
{
	array_each (char, target, targets) {
		g_autofree char *found = resolve_path(package, target);

		if (found && path_is_typescript(found))
			return g_steal_pointer(&found);
	}
	array_each (char, target, targets) {
		g_autofree char *found = resolve_unbuilt(package, target);

		if (found)
			return g_steal_pointer(&found);
	}
	return resolve_first(package, targets);
}

static char *resolve_in_package(const char *package, const char *subpath)
{
	const cJSON *manifest = package_manifest(package);
	g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);

	package_map_targets(json_get(manifest, *subpath == '#' ? "imports" : "exports"), subpath,
			    targets);
	if (text_is(subpath, "."))
		for (const char *const *field = STRINGS("source", "module", "main"); *field;
		     field++)
			if (json_str(manifest, *field))
				g_ptr_array_add(targets, g_strdup(json_str(manifest, *field)));
	if (!targets->len)
		g_ptr_array_add(targets, g_strdup(subpath));
	return resolve_targets(package, targets);
}

static char *resolve_relative(const char *folder, const char *specifier)
{
	g_autofree char *package = g_canonicalize_filename(specifier, folder);
	char *found = resolve_path(folder, specifier);

	return found || !package_manifest(package) ? found : resolve_in_package(package, ".");
}

static char *resolve_alias(const Project *project, const char *from, const char *specifier)
{
	const Tsconfig *config = tsconfig_governing(project, from, nullptr, nullptr);

	if (!config)
		return nullptr;
	g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
	const char *base_url = json_str(config->options, "baseUrl");

	package_map_targets(json_get(config->options, "paths"), specifier, written);
	array_each (char, target, written) {
		g_autofree char *path =
			tsconfig_absolute(config, base_url ? base_url : config->paths_base, target);
		char *found = resolve_path("/", path);

		if (found)
			return found;
	}
	return base_url ? resolve_path(base_url, specifier) : nullptr;
}

static bool is_built_in(const char *name)
{
	return text_in(name, STRINGS("assert", "async_hooks", "buffer", "child_process", "cluster",
				     "console", "constants", "crypto", "dgram",
				     "diagnostics_channel", "dns", "domain", "events", "fs", "http",
				     "http2", "https", "inspector", "module", "net", "os", "path",
				     "perf_hooks", "process", "punycode", "querystring", "readline",
				     "repl", "stream", "string_decoder", "timers", "tls", "tty",
				     "url", "util", "v8", "vm", "worker_threads", "zlib"));
}

/* The shortest source file that an import of `tail` would mean in some folder. */
static char *find_by_tail(const Project *project, const char *tail)
{
	g_autofree char *marked = g_strconcat("/", tail, nullptr);
	char *best = nullptr;

	marked[strlen(marked) - (path_is_source(tail) ? strlen(strrchr(tail, '.')) : 0)] = '\0';
	array_each (char, file, project_files(project)) {
		const char *at = strstr(file, marked);

		if (!at || (best && strlen(file) + strlen(project->root) >= strlen(best)))
			continue;
		g_autofree char *folder =
			g_strdup_printf("%s/%.*s", project->root, (int)(at - file), file);
		char *found = resolve_path(folder, tail);

		if (found) {
			g_free(best);
			best = found;
		}
	}
	return best;
}

/*
 * A name that no package has is an alias in the runner's config, which is code. So look for a file
 * whose path ends as the import does. The gate checks that the runner loads it.
 */
static char *guess_alias(const Project *project, const char *package, const char *specifier)
{
	g_autofree char *sources = g_build_filename(package, "src", nullptr);
	const char *whole = specifier + strspn(specifier, "@~#$/");
	const char *slash = strchr(specifier, '/');
	char *found = nullptr;

	for (const char *const *tail = STRINGS(whole, slash ? slash + 1 : nullptr); !found && *tail;
	     tail++)
		if (**tail && !(found = resolve_path(sources, *tail)) &&
		    !(found = resolve_path(package, *tail)))
			found = find_by_tail(project, *tail);
	return found;
}

static char *resolve_name(const Project *project, const char *folder, const char *specifier)
{
	g_autofree char *own = package_enclosing(folder);
	g_autofree char *subpath = nullptr;
	g_autofree char *name = package_split(specifier, &subpath);

	if (own && *specifier == '#' && json_get(package_manifest(own), "imports"))
		return resolve_in_package(own, specifier);
	if (own && text_is(json_str(package_manifest(own), "name"), name) &&
	    json_get(package_manifest(own), "exports"))
		return resolve_in_package(own, subpath);
	g_autofree char *package = package_find(folder, name);

	if (!package)
		return own && !is_built_in(name) ? guess_alias(project, own, specifier) : nullptr;
	return path_within(package, project->workspace) &&
			       !path_has_part(package + strlen(project->workspace), "node_modules")
		       ? resolve_in_package(package, subpath)
		       : nullptr;
}

char *project_resolve(const Project *project, const char *from, const char *specifier)
{
	g_autofree char *importer = g_canonicalize_filename(from, project->root);
	g_autofree char *folder = g_path_get_dirname(importer);
	g_autofree char *found = nullptr;

	if (!*specifier || g_str_has_prefix(specifier, "node:"))
		return nullptr;
	if (*specifier == '.' || *specifier == '/')
		found = resolve_relative(folder, specifier);
	else if (!(found = resolve_alias(project, from, specifier)))
		found = resolve_name(project, folder, specifier);
	if (!found || !path_within(found, project->workspace) ||
	    path_has_part(found + strlen(project->workspace), "node_modules"))
		return nullptr;
	return path_relative(found, project->root);
}
