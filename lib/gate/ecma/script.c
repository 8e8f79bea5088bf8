#include "gate/ecma/script.h"

#include "project/files.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

enum {
	EXCERPT_CHARS = 70
};

static void script_free(void *data)
{
	Script *script = data;

	g_ptr_array_unref(script->variables);
	g_array_unref(script->comments);
	g_free(script->root);
	g_free(script);
}

Shelf *shelf_new(const Project *project, const GPtrArray *files)
{
	Shelf *shelf = g_new(Shelf, 1);

	*shelf = (Shelf){
		.project = project,
		.files = files,
		.scripts = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, script_free),
		.parsed = g_hash_table_new(g_str_hash, g_str_equal),
		.helpers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
		.sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
		.origins = g_ptr_array_new_with_free_func(g_free),
		.strings = g_string_chunk_new(1 << 14),
	};
	return shelf;
}

void shelf_free(Shelf *shelf)
{
	if (!shelf)
		return;
	g_hash_table_unref(shelf->scripts);
	g_hash_table_unref(shelf->parsed);
	g_hash_table_unref(shelf->helpers);
	g_clear_pointer(&shelf->listed, g_ptr_array_unref);
	g_ptr_array_unref(shelf->sources);
	g_ptr_array_unref(shelf->origins);
	g_string_chunk_free(shelf->strings);
	g_free(shelf);
}

Script *shelf_add(Shelf *shelf, Source *source)
{
	Script *script = g_new(Script, 1);

	*script = (Script){ .shelf = shelf,
			    .source = source,
			    .comments = g_array_new(false, false, sizeof(TSNode)) };
	script->root = terms_build(script, source, shelf->strings, script->comments);
	script->variables = scope_bind(script->root);
	g_hash_table_insert(shelf->scripts, source->path, script);
	if (!shelf->test_path)
		shelf->test_path = source->path;
	return script;
}

const TextFile *shelf_laid_over(const Shelf *shelf, const char *path)
{
	if (shelf->files)
		array_each (TextFile, file, shelf->files)
			if (text_is(file->path, path))
				return file;
	return nullptr;
}

void shelf_lend(Shelf *shelf, Source *source)
{
	g_hash_table_insert(shelf->parsed, source->path, source);
	g_hash_table_insert(shelf->helpers, g_strdup(source->path), nullptr);
}

Source *shelf_source(Shelf *shelf, const char *path)
{
	Source *source = path ? g_hash_table_lookup(shelf->parsed, path) : nullptr;

	if (source || !path || !source_is_supported(path))
		return source;
	const TextFile *file = shelf_laid_over(shelf, path);

	source = file ? source_parse(path, file->text)
		      : source_read(shelf->project->root, path, nullptr);
	if (source) {
		g_ptr_array_add(shelf->sources, source);
		g_hash_table_insert(shelf->parsed, source->path, source);
	}
	return source;
}

Script *shelf_read(Shelf *shelf, const char *path)
{
	Script *script = path ? g_hash_table_lookup(shelf->scripts, path) : nullptr;
	Source *source = script ? nullptr : shelf_source(shelf, path);

	return source ? shelf_add(shelf, source) : script;
}

bool shelf_has_file(const Shelf *shelf, const char *absolute)
{
	g_autofree char *relative = path_relative(absolute, shelf->project->root);

	return shelf_laid_over(shelf, relative) || g_file_test(absolute, G_FILE_TEST_IS_REGULAR);
}

bool shelf_has_file_named(Shelf *shelf, const char *name)
{
	if (!shelf->project)
		return false;
	if (!shelf->listed)
		shelf->listed = files_list(shelf->project->root);
	array_each (char, path, shelf->listed) {
		const char *slash = strrchr(path, '/');

		if (text_is(slash ? slash + 1 : path, name))
			return true;
	}
	return false;
}

const char *shelf_keep(Shelf *shelf, char *text)
{
	g_autofree char *owned = text;

	return owned ? g_string_chunk_insert_const(shelf->strings, owned) : nullptr;
}

bool script_is_typescript(const Script *script)
{
	return text_in(strrchr(script->source->path, '.'), STRINGS(".ts", ".tsx", ".mts", ".cts"));
}

static char *without_ending(const char *path)
{
	return source_is_supported(path) ? g_strndup(path, strrchr(path, '.') - path)
					 : g_strdup(path);
}

/* The candidate's own files are not on disk, where the project would look for them. */
static const char *resolve_laid_over(const Script *script, const char *specifier)
{
	const char *root = script->shelf->project->root;
	g_autofree char *joined = g_build_filename(script->source->path, "..", specifier, nullptr);
	g_autofree char *absolute = g_canonicalize_filename(joined, root);
	g_autofree char *wanted = without_ending(absolute);

	array_each (TextFile, file, script->shelf->files) {
		g_autofree char *path = g_canonicalize_filename(file->path, root);
		g_autofree char *stem = without_ending(path);

		if (text_is(stem, wanted))
			return file->path;
	}
	return nullptr;
}

const char *script_resolve(Script *script, const char *specifier)
{
	Shelf *shelf = script->shelf;

	if (!specifier || !shelf->project)
		return nullptr;
	const char *own = shelf->files && specifier[0] == '.' ? resolve_laid_over(script, specifier)
							      : nullptr;

	return own ? own
		   : shelf_keep(shelf,
				project_resolve(shelf->project, script->source->path, specifier));
}

static bool uses_test_framework(Shelf *shelf, const char *path)
{
	static GRegex *mention;
	g_autofree char *absolute = g_build_filename(shelf->project->root, path, nullptr);
	g_autofree char *text = file_read(absolute, nullptr);

	if (!mention)
		mention =
			g_regex_new("^(?![ \\t]*(\\*|//)).*?((from|require\\()\\s*['\"]"
				    "(vitest|@jest/globals|node:test|chai)['\"]|"
				    "(?<![.\\w])expect\\(.*\\)\\.(not\\.)?to[A-Z]|"
				    "\\b(jest|vi)\\.(fn|mock|spyOn)\\()",
				    G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
	/* A source file may hold its own tests, behind import.meta.vitest. */
	return text && !strstr(text, "import.meta.vitest") &&
	       g_regex_match(mention, text, 0, nullptr);
}

bool shelf_is_helper(Shelf *shelf, const char *path)
{
	void *known;

	if (!path)
		return false;
	if (g_hash_table_lookup_extended(shelf->helpers, path, nullptr, &known))
		return known != nullptr;
	bool is_helper = shelf_laid_over(shelf, path) ||
			 modules_only_serves_tests(shelf->project, path) ||
			 uses_test_framework(shelf, path);

	g_hash_table_insert(shelf->helpers, g_strdup(path), is_helper ? shelf : nullptr);
	return is_helper;
}

GPtrArray *script_with_helpers(Script *test)
{
	GPtrArray *scripts = g_ptr_array_new();

	g_ptr_array_add(scripts, test);
	for (guint i = 0; i < scripts->len; i++) {
		Script *script = scripts->pdata[i];

		array_each (Import, import, source_imports(script->source)) {
			const char *path = script_resolve(script, import->specifier);
			Script *helper = !import->is_type_only && shelf_is_helper(test->shelf, path)
						 ? shelf_read(test->shelf, path)
						 : nullptr;

			if (helper && !g_ptr_array_find(scripts, helper, nullptr))
				g_ptr_array_add(scripts, helper);
		}
	}
	return scripts;
}

const char *term_excerpt(const Term *term)
{
	g_autofree char *text = node_text(term->script->source, term->node);

	return shelf_keep(term->script->shelf, text_one_line(text, EXCERPT_CHARS));
}
