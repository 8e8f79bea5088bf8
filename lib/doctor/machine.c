#include "doctor/doctor.h"

#include "base/text.h"
#include "jail/jail.h"

/* The first line of a program's --version; nullptr if it is missing or fails. */
static char *version_of(const char *program)
{
	g_autoptr(GString) output = proc_output(nullptr, STRINGS(program, "--version"));

	return output ? g_strndup(output->str, strcspn(output->str, "\n")) : nullptr;
}

/* `package` is its name on Debian and in Homebrew. */
static void check_tool(Report *report, const char *program, const char *pattern, const char *wanted,
		       const char *package)
{
	g_autofree char *version = version_of(program);
	g_autofree char *path = g_find_program_in_path(program);

	if (version && g_regex_match_simple(pattern, version, G_REGEX_RAW, 0))
		report_add(report, package, FINDING_OK, "%s", version);
	else if (path)
		report_add(report, package, FINDING_FAILED,
			   "'%s' is not %s; install the package '%s', and put it first on PATH",
			   path, wanted, package);
	else
		report_add(report, package, FINDING_FAILED,
			   "%s is not on PATH; install the package '%s'", program, package);
}

void doctor_check_tools(Report *report)
{
	check_tool(report, "jq", "^jq-(?!1\\.[0-5]\\b)", "jq 1.6 or later", "jq");
	check_tool(report, "parallel", "GNU parallel", "GNU parallel", "parallel");
	check_tool(report, "git", "^git version", "a working git", "git");
}

bool doctor_check_jail(Report *report, const char *workspace)
{
	g_autoptr(GError) error = nullptr;
	JailKind kind = {};
	bool works = jail_choose(workspace, &kind, &error);

	if (works && !text_is(kind.confinement, "bubblewrap"))
		report_add(report, "bubblewrap", FINDING_NOT_CHECKED, "not in use");
	else
		check_tool(report, "bwrap", "^bubblewrap", "a working bubblewrap", "bubblewrap");
	if (works)
		report_add(report, "jail", FINDING_OK, "view: %s, confinement: %s", kind.view,
			   kind.confinement);
	else
		report_add(report, "jail", FINDING_FAILED, "%s", error->message);
	return works;
}
