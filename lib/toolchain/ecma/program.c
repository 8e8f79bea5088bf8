#include "toolchain/ecma/program.h"

#include "base/file.h"
#include "base/text.h"
#include "toolchain/ecma/typings.h"
#include "toolchain/ecma/unbuilt.h"

int program_compiler_major(const Project *project)
{
	const char *version = project->compiler_version;

	return version ? (int)g_ascii_strtoll(version, nullptr, 10) : 0;
}

/* Those named one by one may be ignored by git, as next-env.d.ts is, or lie above the package. */
static void add_named_declarations(const Project *project, char **paths, GPtrArray *files)
{
	for (; paths && *paths; paths++) {
		g_autofree char *file = path_relative(*paths, project->root);

		if (path_is_declaration(file) && g_file_test(*paths, G_FILE_TEST_IS_REGULAR) &&
		    !g_ptr_array_find_with_equal_func(files, file, g_str_equal, nullptr))
			g_ptr_array_add(files, g_steal_pointer(&file));
	}
}

/* A match in a comment or a string counts, which only costs time. */
static bool extends_foreign_interface(const Project *project, const char *file)
{
	g_autofree char *path = g_build_filename(project->root, file, nullptr);
	g_autofree char *text = path_is_typescript(file) ? file_read(path, nullptr) : nullptr;
	const char *from = text ? strstr(text, "declare") : nullptr;

	return from && g_regex_match_simple("declare\\s+(global|module)\\b.*\\binterface\\b", from,
					    G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

/* The project's files that shape types even where nothing imports them. They are sought once. */
static const GPtrArray *ambient_in(const Project *project)
{
	static GHashTable *known;

	if (!known)
		known = g_hash_table_new(nullptr, nullptr);
	GPtrArray *files = g_hash_table_lookup(known, project);

	if (files)
		return files;
	files = g_ptr_array_copy((GPtrArray *)project_declarations(project), nullptr, nullptr);
	array_each (char, file, project_files(project))
		if (extends_foreign_interface(project, file))
			g_ptr_array_add(files, file);
	g_hash_table_insert(known, (void *)project, files);
	return files;
}

GPtrArray *program_ambient_files(const Project *project, const Tsconfig *base)
{
	GPtrArray *files = g_ptr_array_new_with_free_func(g_free);

	array_each (char, file, ambient_in(project)) {
		g_autofree char *path = g_build_filename(project->root, file, nullptr);

		if (!base || tsconfig_includes(base, path))
			g_ptr_array_add(files, g_strdup(file));
	}
	if (base) {
		add_named_declarations(project, base->files, files);
		add_named_declarations(project, base->include, files);
	}
	return files;
}

/* What a runner's own transform accepts. */
static void set_defaults(const Project *project, cJSON *options)
{
	bool modern = program_compiler_major(project) >= 5;

	json_set_str(options, "target", "esnext");
	json_set_str(options, "module", "esnext");
	json_set_str(options, "moduleResolution", modern ? "bundler" : "node");
	json_set_str(options, "jsx", "preserve");
	json_set_bool(options, "strict", false);
	json_set_bool(options, "allowJs", true);
	json_set_bool(options, "esModuleInterop", true);
	json_set_bool(options, "resolveJsonModule", true);
	if (modern)
		json_set_bool(options, "allowImportingTsExtensions", true);
}

/*
 * Undo what is about output, or would skip the check. Only options that base sets are named,
 * because each version of the compiler refuses those that it does not know.
 */
static void override_output(const Tsconfig *base, cJSON *options)
{
	json_each (option, base->options)
		if (text_in(option->string,
			    STRINGS("composite", "incremental", "declaration", "declarationMap",
				    "emitDeclarationOnly", "isolatedDeclarations", "noCheck",
				    "explainFiles", "listEmittedFiles", "traceResolution",
				    "diagnostics", "extendedDiagnostics")))
			json_set_bool(options, option->string, false);
		else if (text_in(option->string, STRINGS("tsBuildInfoFile", "declarationDir",
							 "outFile", "generateTrace")))
			json_set_str(options, option->string, nullptr);
}

static cJSON *make_options(const Project *project, const Program *program)
{
	cJSON *options = cJSON_CreateObject();
	int major = program_compiler_major(project);
	cJSON *paths = program->base ? unbuilt_paths(program->base) : nullptr;
	cJSON *types = program->whole ? nullptr : typings_ambient(project, program->base);

	if (types)
		json_set(options, "types", types);
	if (paths)
		json_set(options, "paths", paths);
	if (program->base)
		override_output(program->base, options);
	else
		set_defaults(project, options);
	json_set_bool(options, "noEmit", true);
	json_set_bool(options, "skipLibCheck", true);
	json_set_str(options, "rootDir", "/"); /* tests often lie outside the project's own */
	if (major == 5 || major == 6)          /* a deprecated option would stop the whole check */
		json_set_str(options, "ignoreDeprecations", major == 5 ? "5.0" : "6.0");
	if (program->allow_js ||
	    (program->base && g_str_has_suffix(program->base->path, "jsconfig.json")))
		json_set_bool(options, "allowJs", true);
	return options;
}

/* Paths in the config are relative, since the view need not be at the project's own path. */
static void append_path(cJSON *list, const Project *project, const char *folder, const char *file)
{
	g_autofree char *path = g_canonicalize_filename(file, project->root);
	g_autofree char *relative = path_relative(path, folder);

	json_append_str(list, relative);
}

static void set_inputs(const Project *project, const Program *program, const char *folder,
		       cJSON *config)
{
	const Tsconfig *base = program->base;
	g_autoptr(GPtrArray) ambient = program_ambient_files(project, base);
	cJSON *files = json_set(config, "files", cJSON_CreateArray());

	array_each (char, file, ambient)
		append_path(files, project, folder, file);
	for (char **file = program->whole && base ? base->files : nullptr; file && *file; file++)
		append_path(files, project, folder, *file);
	array_each (char, file, program->roots)
		append_path(files, project, folder, file);
	if (!program->whole)
		json_set(config, "include", cJSON_CreateArray());
	else if (!base || !(base->include || base->files))
		json_append_str(json_set(config, "include", cJSON_CreateArray()), "**/*");
}

char *program_put_config(const Project *project, const Program *program, GPtrArray *files)
{
	const Tsconfig *base = program->base;
	g_autofree char *folder = base ? g_path_get_dirname(base->path) : g_strdup(project->root);
	g_autofree char *path = g_build_filename(folder, "tsconfig.sidecrew.json", nullptr);
	g_autoptr(cJSON) config = cJSON_CreateObject();
	char *relative = path_relative(path, project->root);

	if (base) {
		g_autofree char *name = g_strconcat(".", strrchr(base->path, '/'), nullptr);

		json_set_str(config, "extends", name);
	}
	json_set(config, "compilerOptions", make_options(project, program));
	set_inputs(project, program, folder, config);
	g_autofree char *text = json_print(config);

	text_files_put(files, relative, text);
	return relative;
}
