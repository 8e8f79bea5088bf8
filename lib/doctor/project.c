#include "doctor/doctor.h"

#include "base/file.h"
#include "base/text.h"
#include "doctor/semver.h"
#include "project/package.h"
#include "toolchain/launch.h"
#include "toolchain/modules.h"
#include "toolchain/session.h"

#include <sys/stat.h>

enum {
	/* Lower than what builds sidecrew: a project's tests run on the Node that it asks for. */
	OLDEST_NODE = 18,
	START_TIMEOUT_S = 300, /* long enough that a busy machine passes */
	MAX_FILES_TRIED = 3,
	MAX_CAUSE_CHARS = 300,
};

/* What Node prints in the jail. nullptr, after a report of the failure, unless it exits with 0. */
static char *node_output(Report *report, const char *check, const Project *project,
			 const char *const *argv, const char *remedy)
{
	g_autoptr(GError) error = nullptr;
	g_autoptr(Jail) jail = launch_node(project, (JailSpec){ .argv = argv }, &error);

	if (!jail) {
		report_add(report, check, FINDING_FAILED, "%s", error->message);
		return nullptr;
	}
	Proc *proc = jail_proc(jail);

	proc_wait(proc, START_TIMEOUT_S);
	g_autofree char *output = text_one_line(proc->output->str, MAX_CAUSE_CHARS);

	if (proc->end == PROC_EXITED && proc->status == 0)
		return g_steal_pointer(&output);
	report_add(report, check, FINDING_FAILED, "it does not start in the jail (%s); %s", output,
		   remedy);
	return nullptr;
}

static const char *wanted_node(const Project *project)
{
	const char *range = json_str(package_manifest(project->root), "engines.node");

	return range ? range : json_str(package_manifest(project->workspace), "engines.node");
}

/* False if Node does not run at all. */
static bool check_node(Report *report, const Project *project)
{
	g_autofree char *version =
		node_output(report, "node", project, STRINGS("--version"), "install Node again");
	g_autofree char *supported = g_strdup_printf(">=%d", OLDEST_NODE);
	const char *range = wanted_node(project);

	if (!version)
		return false;
	RangeAnswer answer = semver_in_range(version, range ? range : "*");

	if (semver_in_range(version, supported) == RANGE_EXCLUDES)
		report_add(report, "node", FINDING_FAILED,
			   "%s is too old for sidecrew; put Node %d or later first on PATH",
			   version, OLDEST_NODE);
	else if (answer == RANGE_EXCLUDES)
		report_add(report, "node", FINDING_FAILED,
			   "%s is outside the project's engines, '%s'; put a Node that it allows "
			   "first on PATH",
			   version, range);
	else if (answer == RANGE_UNREADABLE)
		report_add(report, "node", FINDING_NOT_CHECKED,
			   "cannot compare %s with the project's engines, '%s'", version,
			   range ? range : "*");
	else
		report_add(report, "node", FINDING_OK, "%s at %s", version, project->node);
	return true;
}

static void check_compiler(Report *report, const Project *project)
{
	if (text_is(project->language, "javascript")) {
		report_add(report, "compiler", FINDING_NOT_CHECKED, "plain JavaScript needs none");
		return;
	}
	if (!project->compiler_dir) {
		report_add(report, "compiler", FINDING_FAILED,
			   "typescript is not installed; add it to the project's devDependencies");
		return;
	}
	g_autofree char *tsc = g_build_filename(project->compiler_dir, "bin", "tsc", nullptr);
	g_autofree char *version =
		node_output(report, "compiler", project, STRINGS(tsc, "--version"),
			    "install the project's packages again");

	if (version)
		report_add(report, "compiler", FINDING_OK, "typescript %s",
			   project->compiler_version);
}

/* The report of one plain round; nullptr if the runner gave none. */
static cJSON *run_file(Session *session, const char *path, const GPtrArray *files, GError **error)
{
	cJSON *result = nullptr;

	if (session_start_worker(session, path, files, error) &&
	    session_round(session, &(Round){}, &result) != SESSION_OK)
		session_failure(session, error);
	return result;
}

/* An empty file tells a fault of the runner or its configuration from one of a test. */
static bool check_runner(Report *report, Session *session)
{
	static const char path[] = "sidecrew-doctor.test.js";
	const Project *project = session_project(session);
	g_autoptr(GPtrArray) files = text_files_new();
	g_autoptr(GError) error = nullptr;

	text_files_put(files, path, "\n");
	g_autoptr(cJSON) result = run_file(session, path, files, &error);

	if (!result) {
		/* The remedy that sends the user here is of no use here. */
		char *advice = strstr(error->message, ", then try 'sidecrew doctor'");

		if (advice)
			*advice = '\0';
		report_add(report, "runner", FINDING_FAILED, "%s", error->message);
		return false;
	}
	report_add(report, "runner", FINDING_OK, "%s %s", runner_name(project->runner),
		   project->runner_version ? project->runner_version : "--test");
	return true;
}

static gint64 file_size(const Project *project, const char *path)
{
	g_autofree char *absolute = g_build_filename(project->root, path, nullptr);
	struct stat status;

	return stat(absolute, &status) == 0 ? status.st_size : G_MAXINT64;
}

/* Small files first, since they tend to be quick, and end-to-end tests last. */
static int compare_tests(const void *a, const void *b, void *project)
{
	const char *left = *(const char *const *)a, *right = *(const char *const *)b;
	int order = !!strstr(left, "e2e") - !!strstr(right, "e2e");
	gint64 left_size = file_size(project, left), right_size = file_size(project, right);

	return order ? order : (left_size > right_size) - (left_size < right_size);
}

static GPtrArray *tests_to_try(const Project *project)
{
	const GPtrArray *files = project_files(project);
	GPtrArray *tests = g_ptr_array_new();

	array_each (char, path, files)
		if (modules_is_test(project, path))
			g_ptr_array_add(tests, path);
	g_ptr_array_sort_with_data(tests, compare_tests, (void *)project);
	g_ptr_array_set_size(tests, (int)MIN(tests->len, MAX_FILES_TRIED));
	return tests;
}

/* How many of a file's tests pass. If none does, *cause says why. */
static int count_passes(Session *session, const char *path, char **cause)
{
	g_autoptr(GPtrArray) none = text_files_new();
	g_autoptr(GError) error = nullptr;
	g_autoptr(cJSON) result = run_file(session, path, none, &error);
	const cJSON *failure = json_first(json_get(result, "errors"));
	int passes = 0;

	json_each (test, json_get(result, "tests")) {
		passes += text_is(json_str(test, "state"), "passed");
		if (!failure)
			failure = json_first(json_get(test, "errors"));
	}
	const char *message = error ? error->message : json_str(failure, "message");

	*cause = text_one_line(message ? message : "no test ran", MAX_CAUSE_CHARS);
	return passes;
}

/* A project may have failing tests, so one file that works is enough. */
static void check_suite(Report *report, Session *session)
{
	g_autoptr(GPtrArray) tests = tests_to_try(session_project(session));
	const char *unreproduced = session_project(session)->unreproduced;
	g_autofree char *first_cause = nullptr;

	if (!tests->len) {
		report_add(report, "suite", FINDING_NOT_CHECKED,
			   "the project has no test files yet");
		return;
	}
	array_each (char, path, tests) {
		g_autofree char *cause = nullptr;
		int passes = count_passes(session, path, &cause);

		if (passes) {
			report_add(report, "suite", FINDING_OK, "%s loads; tests passed: %d", path,
				   passes);
			return;
		}
		if (!first_cause)
			first_cause = g_steal_pointer(&cause);
	}
	report_add(
		report, "suite", FINDING_FAILED,
		"no test of %s passes in the jail (%s); if it passes outside, give what it needs "
		"with --env NAME or --expose PATH%s%s",
		(char *)tests->pdata[0], first_cause, unreproduced ? ", or first run " : "",
		unreproduced ? unreproduced : "");
}

/* Say which checks could not be made, so that none seems to have passed. */
static void pass_over(Report *report, const char *const *checks, const char *failed)
{
	for (; *checks; checks++)
		report_add(report, *checks, FINDING_NOT_CHECKED, "not checked: mend '%s' first",
			   failed);
}

static void check_jail_alone(Report *report)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *folder = jail_scratch_dir(&error);

	if (!folder) {
		report_add(report, "jail", FINDING_FAILED, "%s", error->message);
		return;
	}
	doctor_check_jail(report, folder);
	tree_remove(folder);
}

static void check_toolchain(Report *report, const Project *project)
{
	if (!check_node(report, project)) {
		pass_over(report, STRINGS("compiler", "runner", "suite"), "node");
		return;
	}
	g_autoptr(Session) session = session_new(project);

	session_warm(session);
	check_compiler(report, project);
	if (check_runner(report, session))
		check_suite(report, session);
	else
		pass_over(report, STRINGS("suite"), "runner");
}

void doctor_check_project(Report *report, const char *path)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *root = project_find_root(path, &error);
	const Project *project = root ? project_open(root, &error) : nullptr;
	const char *const *toolchain = STRINGS("node", "compiler", "runner", "suite");

	if (!project) {
		check_jail_alone(report);
		report_add(report, "project", FINDING_FAILED, "%s", error->message);
		pass_over(report, toolchain, "project");
		return;
	}
	bool jailed = doctor_check_jail(report, project->workspace);

	report_add(report, "project", FINDING_OK, "%s (%s)", project->root, project->language);
	if (jailed)
		check_toolchain(report, project);
	else
		pass_over(report, toolchain, "jail");
}
