#include "toolchain/ecma/reading.h"

#include "base/file.h"
#include "base/text.h"
#include "project/package.h"
#include "toolchain/ecma/program.h"
#include "toolchain/modules.h"

/* Twice, because a @ts-expect-error on a file's last line would swallow the first. */
#define DELIBERATE_ERROR "\nconst sidecrewCanary1: never = 0;\nconst sidecrewCanary2: never = 0;\n"
#define DELIBERATE_CODE "TS2322"
#define AS_MODULE "export {};\n"
#define CANARY_FILE "sidecrew-canary.ts"

typedef struct {
	const Project *project;
	GPtrArray *files; /* TextFile: all that is laid over the project */
	GPtrArray *roots; /* the paths that the configuration names */
	GHashTable *laid; /* the paths in `files` */
	GHashTable *own;  /* those whose text is not the project's */
} Layout;

/* Adopts text. */
static void lay(Layout *layout, const char *path, char *text)
{
	TextFile *file = g_new(TextFile, 1);

	*file = (TextFile){ g_strdup(path), text };
	g_ptr_array_add(layout->files, file);
	g_hash_table_add(layout->laid, file->path);
}

static void lay_own(Layout *layout, const char *path, char *text)
{
	lay(layout, path, text);
	g_hash_table_add(layout->own, g_strdup(path));
	if (path_is_typescript(path))
		g_ptr_array_add(layout->roots, g_strdup(path));
}

/* Errors in a file that is merely imported do not count, so spare tsc the search for them. */
static void lay_unchecked(Layout *layout, const char *path)
{
	if (g_hash_table_contains(layout->laid, path))
		return;
	g_autofree char *absolute = g_build_filename(layout->project->root, path, nullptr);
	g_autofree char *text = file_read(absolute, nullptr);

	if (!text)
		return;
	const char *rest = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0);

	/* A #! line may stand only at the very top, so it becomes a comment. */
	lay(layout, path,
	    g_strconcat("// @ts-nocheck\n", g_str_has_prefix(rest, "#!") ? "//" : "", rest,
			nullptr));
}

/* As tsc names it: with no "./" and no needless "..". */
static char *plain_path(const Project *project, const char *path)
{
	g_autofree char *absolute = g_canonicalize_filename(path, project->root);

	return path_relative(absolute, project->root);
}

/* Under a name of its own beside its place, a file is seen by no other, and replaces none. */
static char *sibling_path(const char *path, guint number)
{
	const char *ending = strrchr(path, '.');

	return g_strdup_printf("%.*s.sidecrew-%u%s", (int)(ending - path), path, number, ending);
}

static Finding *lay_check(Layout *layout, Needs *needs, guint number)
{
	const Check *check = needs->check;
	const TextFile *first = check->files->pdata[0];
	g_autofree char *place = plain_path(layout->project, first->path);
	Finding *finding = g_new(Finding, 1);

	*finding = (Finding){ .needs = needs,
			      .path = needs->alone ? g_strdup(place) : sibling_path(place, number),
			      .errors = diagnostics_new() };
	lay_own(layout, finding->path,
		g_strconcat(first->text, DELIBERATE_ERROR, check->changed ? AS_MODULE : "",
			    nullptr));
	array_each (TextFile, file, check->files) {
		g_autofree char *path = plain_path(layout->project, file->path);

		if (file != first)
			lay_own(layout, path, g_strdup(file->text));
	}
	return finding;
}

static bool is_installed(const Project *project, const char *name)
{
	g_autofree char *folder = package_find(project->root, name);

	return folder != nullptr;
}

/* A file that must fail to compile. It also brings in the types that the runner provides. */
static char *canary_text(const Project *project, const Setting *setting)
{
	GString *text = g_string_new(nullptr);
	bool jest = setting->runner_globals && project->runner == RUNNER_JEST;

	if (setting->runner_globals && project->runner == RUNNER_VITEST)
		g_string_append(text, "/// <reference types=\"vitest/globals\" />\n");
	if ((setting->left_out || project->runner == RUNNER_NODE) &&
	    is_installed(project, "@types/node"))
		g_string_append(text, "/// <reference types=\"node\" />\n");
	if (jest && is_installed(project, "@types/jest")) {
		g_string_append(text, "/// <reference types=\"jest\" />\n");
	} else if (jest && is_installed(project, "@jest/globals")) {
		g_string_append(text, "declare global {\n");
		for (const char *const *name =
			     STRINGS("describe", "it", "test", "expect", "jest", "beforeAll",
				     "beforeEach", "afterAll", "afterEach");
		     *name; name++)
			g_string_append_printf(text,
					       "const %s: typeof import(\"@jest/globals\").%s;\n",
					       *name, *name);
		g_string_append(text, "}\n");
	}
	g_string_append(text, DELIBERATE_ERROR AS_MODULE);
	return g_string_free(text, FALSE);
}

/* Where a configuration leaves tests out, it leaves out the files that add matchers and globals. */
static void add_test_support(Layout *layout)
{
	const Project *project = layout->project;

	array_each (char, file, project_declarations(project))
		if (modules_serves_tests(file) || !strchr(file, '/'))
			g_ptr_array_add(layout->roots, g_strdup(file));
	array_each (char, file, project_files(project))
		if (path_is_typescript(file) && !path_is_test(file) && modules_serves_tests(file) &&
		    (strstr(file, "etup") || file_may_declare_globals(project, file)))
			g_ptr_array_add(layout->roots, g_strdup(file));
}

static void lay_ambient(Layout *layout, const Tsconfig *base)
{
	g_autoptr(GPtrArray) ambient = program_ambient_files(layout->project, base);

	array_each (char, file, ambient) {
		if (path_is_declaration(file))
			continue;
		g_autoptr(GPtrArray) reached = modules_reached(layout->project, file);

		array_each (char, path, reached)
			lay_unchecked(layout, path);
	}
}

static void lay_imported(Layout *layout, const GPtrArray *checks, bool whole)
{
	array_each (Needs, needs, checks) {
		GHashTableIter reached;
		void *path = nullptr;

		g_hash_table_iter_init(&reached, needs->reached);
		while (g_hash_table_iter_next(&reached, &path, nullptr))
			lay_unchecked(layout, path);
	}
	if (whole)
		array_each (char, path, project_files(layout->project))
			lay_unchecked(layout, path);
}

/* Our line for one of tsc's, which also ends at a lone CR, U+2028 or U+2029. 0 past the end. */
static int own_line(const char *text, int line)
{
	int own = 1;

	for (const char *at = text; line > 1; at++) {
		at += strcspn(at, "\n\r\xE2");
		if (!*at)
			return 0;
		own += *at == '\n';
		line -= *at == '\n' || (*at == '\r' && at[1] != '\n') ||
			g_str_has_prefix(at, "\u2028") || g_str_has_prefix(at, "\u2029");
	}
	return own;
}

static int last_line(const char *text)
{
	int line = 1;

	for (; *text; text++)
		line += *text == '\n' && text[1];
	return line;
}

/* Messages name files too, with or without their ending. */
static void drop_sibling_marks(Diagnostic *error)
{
	static GRegex *mark;
	g_autofree char *message = error->message;

	if (!mark)
		mark = g_regex_new("\\.sidecrew-\\d+", G_REGEX_RAW, 0, nullptr);
	error->message = g_regex_replace_literal(mark, message, -1, 0, "", 0, nullptr);
}

static void add_to_first_file(Finding *finding, const Diagnostic *error, bool checked)
{
	const TextFile *first = finding->needs->check->files->pdata[0];
	int line = own_line(first->text, error->line);

	if (!line && checked) {
		finding->proven |= text_is(error->code, DELIBERATE_CODE);
		return;
	}
	Diagnostic *own = diagnostic_copy(error);

	g_free(own->file);
	own->file = g_strdup(first->path);
	own->line = line ? line : last_line(first->text);
	if (line && finding->needs->check->changed)
		own->line = error->line; /* its LineRanges count as the compiler does */
	drop_sibling_marks(own);
	g_ptr_array_add(finding->errors, own);
}

static void sort_error(Reading *reading, const Layout *layout, const Diagnostic *error)
{
	array_each (Finding, finding, reading->findings)
		if (text_is(error->file, finding->path)) {
			add_to_first_file(finding, error, reading->checked);
			return;
		}
	if (text_is(error->file, CANARY_FILE))
		return;
	Diagnostic *copy = diagnostic_copy(error);

	/* Only a check that is alone has further files. */
	if (error->file && g_hash_table_contains(layout->own, error->file)) {
		g_ptr_array_add(((Finding *)reading->findings->pdata[0])->errors, copy);
		return;
	}
	copy->line -= error->file && g_hash_table_contains(layout->laid, error->file);
	g_ptr_array_add(reading->elsewhere, copy);
}

/* The view may be at another path than the project: the canary file shows where. */
static GPtrArray *files_read(const Layout *layout, const GPtrArray *listed)
{
	const Project *project = layout->project;
	GPtrArray *read = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *up = path_relative(project->workspace, project->root);
	g_autofree char *root = nullptr;

	array_each (char, path, listed)
		if (!root && g_str_has_suffix(path, "/" CANARY_FILE))
			root = g_path_get_dirname(path);
	if (!root)
		return read;
	g_autofree char *view = g_canonicalize_filename(up, root);

	array_each (char, path, listed) {
		g_autofree char *relative = path_relative(path, root);

		if (!path_within(path, view))
			g_ptr_array_add(read, g_strdup(path));
		else if (!g_hash_table_contains(layout->own, relative))
			g_ptr_array_add(read, g_canonicalize_filename(relative, project->root));
	}
	return read;
}

static void finding_free(void *data)
{
	Finding *finding = data;

	g_free(finding->path);
	g_ptr_array_unref(finding->errors);
	g_free(finding);
}

void reading_free(Reading *reading)
{
	if (!reading)
		return;
	g_ptr_array_unref(reading->findings);
	g_ptr_array_unref(reading->elsewhere);
	g_clear_pointer(&reading->read, g_ptr_array_unref);
	tsc_output_free(reading->output);
	g_free(reading);
}

Reading *reading_take(const Project *project, const Setting *setting, const GPtrArray *checks,
		      bool whole, GError **error)
{
	g_autoptr(GPtrArray) files = text_files_new();
	g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) laid = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	Layout layout = { project, files, roots, laid, own };
	g_autoptr(Reading) reading = g_new0(Reading, 1);

	reading->findings = g_ptr_array_new_with_free_func(finding_free);
	reading->elsewhere = diagnostics_new();
	array_each (Needs, needs, checks)
		g_ptr_array_add(reading->findings,
				lay_check(&layout, needs, reading->findings->len));
	if (whole && setting->left_out)
		add_test_support(&layout);
	lay_own(&layout, CANARY_FILE, canary_text(project, setting));
	lay_imported(&layout, checks, whole);
	lay_ambient(&layout, setting->base);
	g_autofree char *config = program_put_config(
		project, &(Program){ .base = setting->base, .roots = roots, .whole = whole },
		files);

	if (!(reading->output = tsc_run(project, config, files, error)))
		return nullptr;
	array_each (Diagnostic, found, reading->output->errors)
		reading->checked |=
			text_is(found->file, CANARY_FILE) && text_is(found->code, DELIBERATE_CODE);
	array_each (Diagnostic, found, reading->output->errors)
		sort_error(reading, &layout, found);
	reading->read = files_read(&layout, reading->output->listed);
	return g_steal_pointer(&reading);
}
