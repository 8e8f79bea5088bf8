#include "toolchain/ecma/typings.h"

#include "base/file.h"
#include "base/text.h"
#include "project/files.h"
#include "project/package.h"
#include "toolchain/ecma/needs.h"
#include "toolchain/ecma/program.h"

enum {
	LAST_MAJOR_TO_READ_ALL = 5
};

static char *read_entry(const char *package)
{
	const cJSON *manifest = package_manifest(package);
	const char *named = json_str(manifest, json_get(manifest, "typings") ? "typings" : "types");
	const char *entry = named && *named ? named : "index";
	g_autofree char *path =
		g_strconcat(package, "/", entry, path_is_typescript(entry) ? "" : ".d.ts", nullptr);

	return file_read(path, nullptr);
}

static bool may_be_ambient(const char *package)
{
	g_autofree char *text = read_entry(package);

	return text && (text_may_declare_globals(text) || strstr(text, "export as namespace") ||
			!g_regex_match_simple("^(export|import) ", text,
					      G_REGEX_MULTILINE | G_REGEX_RAW, 0));
}

static void add_ambient_in(const char *folder, cJSON *names)
{
	g_autofree char *types = g_build_filename(folder, "node_modules", "@types", nullptr);
	g_autoptr(GDir) listing = g_dir_open(types, 0, nullptr);
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *package = g_build_filename(types, name, nullptr);

		if (*name != '.' && may_be_ambient(package))
			g_ptr_array_add(found, g_strdup(name));
	}
	paths_sort(found);
	array_each (char, name, found)
		json_append_str(names, name);
}

cJSON *typings_ambient(const Project *project, const Tsconfig *base)
{
	if (!base || json_get(base->options, "types") || json_get(base->options, "typeRoots") ||
	    program_compiler_major(project) > LAST_MAJOR_TO_READ_ALL)
		return nullptr;
	g_auto(GStrv) above = folder_and_above(base->path);
	cJSON *names = cJSON_CreateArray();

	for (char **folder = above + 1; *folder; folder++)
		add_ambient_in(*folder, names);
	return names;
}
