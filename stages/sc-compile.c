#include "base/options.h"
#include "gate/compile.h"
#include "gate/subject.h"
#include "jail/jail.h"
#include "record/stage.h"

static gboolean previews;
static Stage stage;

static const GOptionEntry options[] = {
	{ "gather", 0, 0, G_OPTION_ARG_INT, &stage.silence_ms,
	  "Wait this long for more records to share a compiler call", "MS" },
	{ "preview", 0, 0, G_OPTION_ARG_NONE, &previews,
	  "Let sc-measure begin on a record while it is compiled", nullptr },
	G_OPTION_ENTRY_NULL,
};

static void compile_batch(GPtrArray *records, [[maybe_unused]] void *data)
{
	if (previews)
		stage_preview(records->pdata[0]);
	compile_records(records);
}

int main(int argc, char **argv)
{
	options_parse(
		&argc, &argv, nullptr,
		"Type-check each candidate, and its target's mutants, with the project's compiler.",
		options, jail_options, nullptr);
	const Project *expected = subject_expected_project();
	JailKind kind;

	/* The trial takes a moment, and the first record has yet to come. */
	if (expected)
		jail_choose(expected->workspace, &kind, nullptr);
	stage.batch = compile_batch;
	return stage_run(&stage);
}
