/* How a project's tests are written, by a vote among a sample of them, or else of its sources. */
#include "base/file.h"
#include "base/text.h"
#include "plan/conventions.h"
#include "plan/ecma/layout.h"
#include "project/package.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

enum {
	SAMPLE_FILES = 7,
	SAMPLE_BYTES =
		12000, /* of each: habits show early, and parsing is the planner's main cost */
};

/* Each is positive for the first choice, negative for the second, and 0 with no evidence. */
typedef struct {
	int single_quotes_or_double;
	int semicolons_or_none;
	int it_or_test;
	int globals_or_imports;
	int require_or_import;
	int endings_or_none;
	int source_endings_or_emitted; /* "./a.ts" or "./a.js" */
	int tabs_or_spaces;
	int four_spaces_or_two;
} Votes;

typedef struct {
	const Source *source;
	Votes *votes;
} Ballot;

static int vote(bool first, bool second)
{
	return (int)first - (int)second;
}

static const char *framework_of(const Project *project)
{
	static const char *const names[] = { [RUNNER_VITEST] = "vitest",
					     [RUNNER_JEST] = "@jest/globals",
					     [RUNNER_NODE] = "node:test" };

	return names[project->runner];
}

static bool vote_on_node(TSNode node, void *data)
{
	const Ballot *ballot = data;
	const char *text = ballot->source->text;
	Votes *votes = ballot->votes;

	if (node_is(node, "string")) {
		votes->single_quotes_or_double += text[ts_node_start_byte(node)] == '\'' ? 1 : -1;
	} else if (node_in(node, STRINGS("expression_statement", "lexical_declaration",
					 "import_statement", "return_statement"))) {
		votes->semicolons_or_none += text[ts_node_end_byte(node) - 1] == ';' ? 1 : -1;
	} else if (node_is(node, "call_expression")) {
		TSNode callee = node_field(node, "function");

		votes->it_or_test += vote(node_text_is(ballot->source, callee, "it"),
					  node_text_is(ballot->source, callee, "test"));
	}
	return !node_in(node, STRINGS("string", "jsx_attribute"));
}

/* The first line inside a block that opens at the margin is indented once. */
static void vote_on_indent(const char *text, Votes *votes)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (char **line = lines; line[0] && line[1]; line++) {
		size_t spaces = strspn(line[1], " ");

		if (g_ascii_isspace(**line) || !g_str_has_suffix(g_strchomp(*line), "{"))
			continue;
		votes->tabs_or_spaces += vote(*line[1] == '\t', spaces > 0);
		votes->four_spaces_or_two += vote(spaces == 4, spaces == 2);
	}
}

static bool uses_import_syntax(const Import *import)
{
	return node_in(import->node, STRINGS("import_statement", "export_statement"));
}

/* True if the file imports the functions that declare tests, not just `vi` or `jest`. */
static bool vote_on_imports(const Project *project, Source *source, Votes *votes)
{
	bool imports_framework = false;

	array_each (Import, import, source_imports(source)) {
		const char *specifier = import->specifier;
		bool has_ending = path_is_source(specifier);

		if (!path_is_typescript(source->path))
			votes->require_or_import += uses_import_syntax(import) ? -1 : 1;
		if (*specifier == '.' && !g_str_has_suffix(specifier, ".json"))
			votes->endings_or_none += has_ending ? 1 : -1;
		if (*specifier == '.' && has_ending)
			votes->source_endings_or_emitted += path_is_typescript(specifier) ? 1 : -1;
		if (text_is(specifier, framework_of(project)))
			array_each (Binding, binding, import->bindings)
				imports_framework |=
					text_in(binding->imported,
						STRINGS("it", "test", "describe", "expect", "*"));
	}
	return imports_framework;
}

static Votes poll_files(const Project *project, const GPtrArray *files)
{
	Votes votes = {};
	guint sampled = MIN(files->len, SAMPLE_FILES);

	for (guint i = 0; i < sampled; i++) {
		const char *file = files->pdata[i * files->len / sampled];
		g_autofree char *path = g_build_filename(project->root, file, nullptr);
		g_autofree char *text = file_read(path, nullptr);

		if (!text)
			continue;
		text[strnlen(text, SAMPLE_BYTES)] = '\0';
		g_autoptr(Source) source = source_parse(file, text);

		node_walk(ts_tree_root_node(source->tree), vote_on_node, nullptr,
			  &(Ballot){ source, &votes });
		vote_on_indent(text, &votes);
		votes.globals_or_imports += vote_on_imports(project, source, &votes) ? -1 : 1;
	}
	return votes;
}

static void fill(int *votes, int fallback)
{
	if (*votes == 0)
		*votes = fallback;
}

static bool is_module_package(const Project *project)
{
	return text_is(json_str(package_manifest(project->root), "type"), "module");
}

/* Jest's globals are always there, but TypeScript only knows them from @types/jest. */
static bool has_typed_globals(const Project *project)
{
	return project->runner == RUNNER_JEST &&
	       (!text_is(project->language, "typescript") ||
		package_depends_on(project->root, "@types/jest") ||
		package_depends_on(project->workspace, "@types/jest"));
}

static void fill_from_sources(const Project *project, Votes *votes)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new();

	array_each (char, file, project_files(project))
		if (!modules_serves_tests(file) && !strstr(file, ".config."))
			g_ptr_array_add(sources, file);
	Votes code = poll_files(project, sources);

	fill(&votes->single_quotes_or_double, code.single_quotes_or_double);
	fill(&votes->semicolons_or_none, code.semicolons_or_none);
	fill(&votes->tabs_or_spaces, code.tabs_or_spaces);
	fill(&votes->four_spaces_or_two, code.four_spaces_or_two);
	fill(&votes->endings_or_none, code.endings_or_none);
	fill(&votes->source_endings_or_emitted, code.source_endings_or_emitted);
	fill(&votes->endings_or_none, is_module_package(project) && project->runner != RUNNER_JEST);
	fill(&votes->source_endings_or_emitted, project->runner == RUNNER_NODE);
	fill(&votes->globals_or_imports, has_typed_globals(project) && !is_module_package(project));
}

static const Votes *votes_of(const Project *project)
{
	static GHashTable *known;

	if (!known)
		known = g_hash_table_new(nullptr, nullptr);
	if (!g_hash_table_contains(known, project)) {
		Votes votes = poll_files(project, layout_tests(project));

		fill_from_sources(project, &votes);
		g_hash_table_insert(known, (void *)project, g_memdup2(&votes, sizeof votes));
	}
	return g_hash_table_lookup(known, project);
}

static bool has_module_syntax(const Source *source)
{
	node_each_child (statement, ts_tree_root_node(source->tree))
		if (node_in(statement, STRINGS("import_statement", "export_statement")))
			return true;
	return false;
}

static bool is_commonjs(const Project *project, const Source *source, const char *test_path)
{
	int habit = votes_of(project)->require_or_import;

	if (project->runner == RUNNER_VITEST || path_is_typescript(test_path) ||
	    g_str_has_suffix(test_path, ".mjs"))
		return false;
	if (g_str_has_suffix(test_path, ".cjs"))
		return true;
	return !is_module_package(project) && (habit ? habit > 0 : !has_module_syntax(source));
}

static bool jest_runs_modules(const Project *project)
{
	const char *flag = "--experimental-vm-modules";
	const char *options = g_environ_getenv(project->env, "NODE_OPTIONS");

	return project->runner == RUNNER_JEST &&
	       ((options && strstr(options, flag)) ||
		text_in(flag, (const char *const *)project->node_args));
}

cJSON *convention_style(const Project *project, const Source *source, const char *test_path)
{
	const Votes *votes = votes_of(project);
	const char *spaces = votes->four_spaces_or_two > 0 ? "    " : "  ";
	g_autofree char *specifier = convention_specifier(project, source, test_path);
	cJSON *style = cJSON_CreateObject();

	json_set_str(style, "framework", framework_of(project));
	json_set_bool(style, "globals",
		      votes->globals_or_imports > 0 && project->runner != RUNNER_NODE);
	if (jest_runs_modules(project) && !is_commonjs(project, source, test_path))
		json_set_bool(style, "imports_jest", true);
	json_set_str(style, "module", is_commonjs(project, source, test_path) ? "commonjs" : "esm");
	json_set_bool(style, "typescript", path_is_typescript(test_path));
	json_set_str(style, "case", votes->it_or_test < 0 ? "test" : "it");
	json_set_str(style, "quote", votes->single_quotes_or_double > 0 ? "'" : "\"");
	json_set_bool(style, "semicolons", votes->semicolons_or_none >= 0);
	json_set_str(style, "indent", votes->tabs_or_spaces > 0 ? "\t" : spaces);
	json_set_str(style, "specifier", specifier);
	return style;
}

static const char *import_ending(const Project *project, const Source *source,
				 const char *test_path)
{
	const Votes *votes = votes_of(project);
	const char *own = strrchr(source->path, '.');
	bool never_guessed = own[1] == 'm' || own[1] == 'c';
	bool native = !path_is_typescript(test_path) && project->runner == RUNNER_NODE &&
		      !is_commonjs(project, source, test_path);

	if (votes->endings_or_none <= 0 && !never_guessed && !native)
		return "";
	if (!path_is_typescript(own) || votes->source_endings_or_emitted > 0)
		return own;
	return never_guessed ? (own[1] == 'm' ? ".mjs" : ".cjs") : ".js";
}

char *convention_specifier(const Project *project, const Source *source, const char *test_path)
{
	g_autofree char *test = g_canonicalize_filename(test_path, project->root);
	g_autofree char *folder = g_path_get_dirname(test);
	g_autofree char *path = g_canonicalize_filename(source->path, project->root);
	g_autofree char *way = path_relative(path, folder);

	*strrchr(way, '.') = '\0';
	return g_strconcat(g_str_has_prefix(way, "../") ? "" : "./", way,
			   import_ending(project, source, test_path), nullptr);
}

/* "src/with-vat.ts" gives "withVat", and "cart/index.ts" gives "cart". */
static char *name_after_file(const char *file)
{
	g_autofree char *base = g_path_get_basename(file);
	g_autofree char *folder = g_path_get_dirname(file);
	GString *name = g_string_new(nullptr);

	if (g_str_has_prefix(base, "index.") && !text_is(folder, ".")) {
		g_free(base);
		base = g_path_get_basename(folder);
	}
	for (const char *at = base; *at && *at != '.'; at++)
		if (g_ascii_isalpha(*at) || (name->len && g_ascii_isdigit(*at)))
			g_string_append_c(name, name->len && !g_ascii_isalnum(at[-1])
							? g_ascii_toupper(*at)
							: *at);
	if (text_in(name->str,
		    STRINGS("", "default", "delete", "new", "class", "function", "import", "export",
			    "switch", "case", "catch", "try", "in", "for", "if", "do", "with",
			    "while", "const", "let", "var", "enum", "void", "return", "throw",
			    "package", "static", "public", "private", "interface", "module",
			    "require", "test", "it", "describe", "expect", "assert")))
		g_string_assign(name, "subject");
	return g_string_free(name, FALSE);
}

static char *local_name(const Function *function)
{
	const char *const *unnamed = STRINGS("default", "module.exports", "module", "exports");

	if (!text_in(function->export_name, unnamed))
		return g_strdup(function->export_name);
	g_autofree char *own = g_strndup(function->name, strcspn(function->name, ".~"));

	return text_in(own, unnamed) ? name_after_file(function->source->path)
				     : g_steal_pointer(&own);
}

cJSON *convention_import(const Project *project, const Function *function, const char *test_path)
{
	const char *exported = function->export_name;

	if (!exported || function->is_private)
		return cJSON_CreateNull();
	g_autofree char *from = convention_specifier(project, function->source, test_path);
	g_autofree char *name = local_name(function);
	cJSON *import = cJSON_CreateObject();

	json_set_str(import, "from", from);
	json_set_str(import, "name", name);
	json_set_str(import, "form",
		     text_is(exported, "default")          ? "default"
		     : text_is(exported, "module.exports") ? "module"
							   : "named");
	return import;
}
