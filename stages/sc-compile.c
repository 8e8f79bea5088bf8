#include "base/options.h"
#include "gate/compile.h"
#include "jail/jail.h"
#include "record/stage.h"

static void compile_batch(GPtrArray *records, G_GNUC_UNUSED void *data)
{
	compile_records(records);
}

int main(int argc, char **argv)
{
	options_parse(
		&argc, &argv, NULL,
		"Type-check each candidate, and its target's mutants, with the project's compiler.",
		jail_options, NULL);
	return stage_run(&(Stage){ .batch = compile_batch });
}
