#include "base/options.h"
#include "base/text.h"
#include "plan/next.h"
#include "plan/tasks.h"

static struct {
	gboolean verify, ignore_existing;
	char *since, *min_score, *plan, *next;
	char **targets;
} given;

static const GOptionEntry entries[] = {
	{ "ignore-existing", 0, 0, G_OPTION_ARG_NONE, &given.ignore_existing,
	  "Measure as if the project had no tests", nullptr },
	{ "since", 0, 0, G_OPTION_ARG_FILENAME, &given.since,
	  "Only what was added or changed since a git ref", "REF" },
	{ "min-score", 0, 0, G_OPTION_ARG_FILENAME, &given.min_score,
	  "Reject survivors that score less: 0 to 1, or a percentage", "N" },
	{ "plan", 0, 0, G_OPTION_ARG_FILENAME, &given.plan, "Check and complete a file of tasks",
	  "FILE" },
	{ "verify", 0, 0, G_OPTION_ARG_NONE, &given.verify, "The paths are tests to be gated",
	  nullptr },
	{ "target", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.targets,
	  "With --verify: the function under test", "FILE#FUNCTION" },
	{ "next", 0, 0, G_OPTION_ARG_FILENAME, &given.next, "Print what a run has still to do",
	  "RUN" },
	G_OPTION_ENTRY_NULL,
};

static double parse_score(const char *text)
{
	char *end = nullptr;
	double score = g_ascii_strtod(text, &end) / (g_str_has_suffix(text, "%") ? 100 : 1);

	if (end == text || !text_in(end, STRINGS("", "%")) || !(score >= 0 && score <= 1))
		die(EXIT_USAGE,
		    "--min-score '%s' is not a score; give 0 to 1, or a percentage as 80%%", text);
	return score;
}

static void check_usage(bool has_paths)
{
	if (given.next && (has_paths || given.plan || given.verify || given.since))
		die(EXIT_USAGE, "--next takes only a run; leave the rest out");
	if (given.plan && (has_paths || given.verify || given.since))
		die(EXIT_USAGE, "--plan takes no paths, --since or --verify; list the tasks in it");
	if (given.targets && !given.verify)
		die(EXIT_USAGE, "--target is for --verify; give FILE#FUNCTION as a path instead");
	if (given.verify && !has_paths && !given.since)
		die(EXIT_USAGE, "nothing to verify; name a test file, or give --since REF");
}

static bool plan_next(GError **error)
{
	g_autoptr(Ledger) ledger = ledger_open(given.next, error);

	if (ledger)
		next_write(ledger);
	return ledger != nullptr;
}

static bool plan(const char *const *paths, GError **error)
{
	g_autoptr(GPtrArray) scope = scope_new();
	g_autoptr(Since) since = given.since ? since_open(given.since, error) : nullptr;
	PlanOptions options = { given.ignore_existing,
				given.min_score ? parse_score(given.min_score) : -1, since };

	if (given.since && !since)
		return false;
	if (given.plan)
		return plan_from_file(given.plan, &options, error);
	for (; *paths; paths++)
		if (!scope_add(scope, *paths, error))
			return false;
	return given.verify ? plan_given(scope, given.targets, &options, error)
			    : plan_tests(scope, &options, error);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;

	options_parse(&argc, &argv, "[PATH[#FUNCTION]]...",
		      "Print one task for each function to be tested, or each test to be gated.",
		      entries, nullptr);
	check_usage(argc > 1);
	argv[argc] = nullptr;
	if (given.next ? plan_next(&error)
		       : plan(argc > 1 ? (const char *const *)argv + 1 : STRINGS("."), &error))
		return EXIT_DONE;
	complain("%s", error->message);
	return error_exit_status(error);
}
