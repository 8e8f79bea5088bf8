#include "base/error.h"
#include "base/options.h"
#include "doctor/doctor.h"
#include "jail/jail.h"

static gboolean json;

static const GOptionEntry options[] = {
	{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object per check", nullptr },
	G_OPTION_ENTRY_NULL,
};

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, "[PATH]",
		      "Check that this machine, and the project at PATH, have what a run needs.",
		      options, jail_options, nullptr);
	Report report = { .json = json };
	const char *path = argc > 1 ? argv[1] : ".";

	if (argc > 2)
		die(EXIT_USAGE, "unexpected argument '%s'; name one project at a time", argv[2]);
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		die(EXIT_USAGE, "'%s' does not exist; check the path", path);
	doctor_check_tools(&report);
	doctor_check_project(&report, path);
	return report.any_failed ? EXIT_UNMEASURED : EXIT_DONE;
}
