/* compiler.h for TypeScript: which checks share a call, and when one is read again. */
#include "toolchain/compiler.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "project/package.h"
#include "toolchain/ecma/program.h"
#include "toolchain/ecma/reading.h"

typedef struct {
	const Project *project;
	const Setting *setting;
} Call;

Check *check_new(GPtrArray *files)
{
	Check *check = g_new(Check, 1);

	*check = (Check){ .files = files,
			  .errors = diagnostics_new(),
			  .log = g_string_new(nullptr) };
	return check;
}

void check_free(Check *check)
{
	if (!check)
		return;
	g_ptr_array_unref(check->files);
	g_clear_pointer(&check->changed, g_array_unref);
	g_clear_error(&check->failure);
	g_ptr_array_unref(check->errors);
	g_free(check->config);
	g_clear_pointer(&check->read, g_ptr_array_unref);
	g_string_free(check->log, TRUE);
	g_free(check);
}

bool compiler_applies(const char *path)
{
	return path_is_typescript(path);
}

char *compiler_settings(const Project *project, const char *path)
{
	const Tsconfig *base = tsconfig_governing(project, path, nullptr, nullptr);
	g_autoptr(GPtrArray) ambient = program_ambient_files(project, base);
	g_autofree char *manifest = json_print(package_manifest(project->root));
	GString *text = g_string_new(manifest);

	g_string_append_printf(text, "\n%s", project->compiler_dir ? project->compiler_dir : "");
	g_string_append_printf(text, "\n%s",
			       project->compiler_version ? project->compiler_version : "");
	for (guint i = 0; base && i < base->chain->len; i++) {
		g_autofree char *config = json_print(config_read(base->chain->pdata[i], nullptr));

		g_string_append_printf(text, "\n%s\n%s", (char *)base->chain->pdata[i], config);
	}
	array_each (char, file, ambient)
		g_string_append_printf(text, "\n%s", file);
	return g_string_free(text, FALSE);
}

static void log_errors(Check *check, const GPtrArray *errors)
{
	array_each (Diagnostic, error, errors)
		g_string_append_printf(check->log, "%s(%d,%d): error %s: %s\n",
				       error->file ? error->file : "", error->line, error->column,
				       error->code, error->message);
}

static const TextFile *first_file(const Check *check)
{
	return check->files->pdata[0];
}

static void accept_errors(const Reading *reading, Finding *finding)
{
	Check *check = finding->needs->check;

	g_ptr_array_unref(check->errors);
	check->errors = g_ptr_array_ref(finding->errors);
	g_clear_pointer(&check->read, g_ptr_array_unref);
	check->read = g_ptr_array_ref(reading->read);
	g_string_truncate(check->log, 0);
	log_errors(check, finding->errors);
}

/* Take what a call that checked types has found. */
static void accept(const Reading *reading, Finding *finding)
{
	Check *check = finding->needs->check;
	g_autofree char *folded = g_ascii_strdown(first_file(check)->text, -1);
	bool opts_out = strstr(folded, "@ts-nocheck") != nullptr;

	accept_errors(reading, finding);
	if (finding->proven || (opts_out && check->changed))
		return;
	if (opts_out)
		fail(&check->failure, REASON_SUPPRESSION_ADDED,
		     "%s turns the compiler off; remove its @ts-nocheck", first_file(check)->path);
	else if (check->changed || !check->errors->len)
		fail(&check->failure, REASON_COMPILER_FAILED,
		     "tsc did not check '%s'; give it an ordinary name that ends in .ts",
		     first_file(check)->path);
}

/* Say why the check was hidden: by this error, or by none if tsc crashed. */
static void fail_hidden(const Reading *reading, Check *check, const Diagnostic *cause)
{
	g_autofree char *shown =
		cause ? diagnostic_show(cause) : text_one_line(reading->output->other->str, 200);

	log_errors(check, reading->elsewhere);
	g_string_append(check->log, reading->output->other->str);
	if (cause)
		fail(&check->failure, REASON_COMPILER_FAILED,
		     "tsc checks no types while the project has this error; mend it first: %s",
		     shown);
	else
		fail(&check->failure, REASON_COMPILER_FAILED,
		     "tsc ended with status %d and checked nothing (%s); see that `npx tsc "
		     "--noEmit` works",
		     reading->output->status, shown);
}

/* A hiding error that this check would meet alone too. */
static const Diagnostic *own_obstacle(const Reading *reading, const Needs *needs)
{
	array_each (Diagnostic, error, reading->elsewhere)
		if (reading->findings->len == 1 || !error->file ||
		    g_str_has_suffix(error->file, "tsconfig.sidecrew.json") ||
		    g_hash_table_contains(needs->reached, error->file))
			return error;
	return nullptr;
}

/* After a call that checked no types: answer the check if the fault is its own. */
static bool settle_hidden(const Reading *reading, Finding *finding)
{
	Check *check = finding->needs->check;
	const Diagnostic *obstacle = own_obstacle(reading, finding->needs);

	if (finding->errors->len && !check->changed)
		accept_errors(reading, finding); /* a syntax error needs no types to be sure of */
	else if (finding->errors->len)
		fail_hidden(reading, check, obstacle ? obstacle : finding->errors->pdata[0]);
	else if (obstacle || reading->findings->len == 1)
		fail_hidden(reading, check, obstacle);
	else
		return false;
	return true;
}

static bool is_expected(const Check *check, const Diagnostic *error)
{
	for (guint i = 0; check->changed && i < check->changed->len; i++) {
		LineRange range = g_array_index(check->changed, LineRange, i);

		if ((uint32_t)error->line >= range.first && (uint32_t)error->line <= range.last)
			return true;
	}
	return false;
}

/* True if it has an error that says that a name, a member or a module is unknown. */
static bool lacks_a_name(const Check *check)
{
	array_each (Diagnostic, error, check->errors)
		if (text_in(error->code,
			    STRINGS("TS2304", "TS2305", "TS2307", "TS2339", "TS2353", "TS2503",
				    "TS2550", "TS2551", "TS2552", "TS2578", "TS2580", "TS2581",
				    "TS2582", "TS2583", "TS2584", "TS2591", "TS2592", "TS2593",
				    "TS2614", "TS2686", "TS2694", "TS2724", "TS2792", "TS2867",
				    "TS2868", "TS2882", "TS7016", "TS7017", "TS7026", "TS7053")) &&
		    !is_expected(check, error))
			return true;
	return false;
}

/* True if a file that was not read may hold what would put its errors right. */
static bool whole_project_may_help(const Project *project, const Needs *needs)
{
	if (needs->check->failure || !needs->check->errors->len)
		return false;
	if (lacks_a_name(needs->check))
		return true;
	if (!needs->check->changed)
		array_each (char, file, project_files(project))
			if (!g_hash_table_contains(needs->reached, file) &&
			    file_may_declare_globals(project, file))
				return true;
	return false;
}

/*
 * If the whole project cannot be checked, errors that do not look like its doing stand. One about
 * an unknown name cannot be told from a missing declaration.
 */
static void read_whole(const Call *call, const GPtrArray *checks)
{
	g_autoptr(GError) error = nullptr;
	g_autoptr(Reading) reading =
		reading_take(call->project, call->setting, checks, true, &error);

	for (guint i = 0; i < checks->len; i++) {
		Check *check = ((Needs *)checks->pdata[i])->check;

		if (reading && reading->checked)
			accept(reading, reading->findings->pdata[i]);
		else if (check->changed || !lacks_a_name(check))
			continue;
		else if (reading)
			fail_hidden(reading, check,
				    reading->elsewhere->len ? reading->elsewhere->pdata[0]
							    : nullptr);
		else
			check->failure = g_error_copy(error);
	}
}

static void read_narrow(const Call *call, const GPtrArray *checks, GPtrArray *doubtful);

static void read_halves(const Call *call, const GPtrArray *checks, GPtrArray *doubtful)
{
	g_autoptr(GPtrArray) first = g_ptr_array_new();
	g_autoptr(GPtrArray) second = g_ptr_array_new();

	for (guint i = 0; i < checks->len; i++)
		g_ptr_array_add(i < checks->len / 2 ? first : second, checks->pdata[i]);
	read_narrow(call, first, doubtful);
	read_narrow(call, second, doubtful);
}

/* Answer the checks from what they import, and add to `doubtful` those to be read again. */
static void read_narrow(const Call *call, const GPtrArray *checks, GPtrArray *doubtful)
{
	g_autoptr(GError) error = nullptr;
	g_autoptr(Reading) reading =
		reading_take(call->project, call->setting, checks, false, &error);
	g_autoptr(GPtrArray) hidden = g_ptr_array_new();

	for (guint i = 0; i < checks->len; i++) {
		Needs *needs = checks->pdata[i];

		if (reading && reading->checked) {
			accept(reading, reading->findings->pdata[i]);
			if (whole_project_may_help(call->project, needs))
				g_ptr_array_add(doubtful, needs);
		} else if (!reading &&
			   (checks->len == 1 || reason_stops_run(error_reason(error)))) {
			needs->check->failure = g_error_copy(error);
		} else if (!reading || !settle_hidden(reading, reading->findings->pdata[i])) {
			g_ptr_array_add(hidden, needs);
		}
	}
	if (hidden->len == checks->len)
		read_halves(call, hidden, doubtful);
	else if (hidden->len)
		read_narrow(call, hidden, doubtful);
}

static bool may_join(const Needs *needs, const Needs *leader)
{
	return !needs->alone && !leader->alone && needs->setting.base == leader->setting.base &&
	       (needs->check->changed || text_is(needs->sharing_key, leader->sharing_key));
}

static void join_group(GPtrArray *groups, Needs *needs)
{
	array_each (GPtrArray, group, groups)
		if (may_join(needs, group->pdata[0])) {
			g_ptr_array_add(group, needs);
			return;
		}
	GPtrArray *group = g_ptr_array_new_with_free_func((GDestroyNotify)needs_free);

	g_ptr_array_add(group, needs);
	g_ptr_array_add(groups, group);
}

static void plan_check(const Project *project, Check *check, GPtrArray *groups)
{
	if (!project->compiler_dir) {
		fail(&check->failure, REASON_NO_TOOLCHAIN,
		     "'%s' is TypeScript, and no compiler is installed in '%s'; run `npm add -D "
		     "typescript`",
		     first_file(check)->path, project->root);
		return;
	}
	Needs *needs = needs_find(project, check, &check->failure);

	if (!needs)
		return;
	if (needs->setting.base)
		check->config = path_relative(needs->setting.base->path, project->root);
	join_group(groups, needs);
}

void compiler_check(const Project *project, const GPtrArray *checks)
{
	g_autoptr(GPtrArray) groups =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	/* Tests first: they decide a call's setting, and copies of source can join any. */
	array_each (Check, check, checks)
		if (!check->changed)
			plan_check(project, check, groups);
	array_each (Check, check, checks)
		if (check->changed)
			plan_check(project, check, groups);
	array_each (GPtrArray, group, groups) {
		Call call = { project, &((Needs *)group->pdata[0])->setting };
		g_autoptr(GPtrArray) doubtful = g_ptr_array_new();

		read_narrow(&call, group, doubtful);
		if (doubtful->len)
			read_whole(&call, doubtful);
	}
}
