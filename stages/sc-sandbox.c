#include "base/options.h"
#include "gate/sandbox.h"
#include "jail/jail.h"
#include "record/stage.h"

static void check_record(cJSON *record, [[maybe_unused]] void *data)
{
	sandbox_check(record);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr,
		      "Check that each candidate is honest and stays in its place.", jail_options,
		      nullptr);
	return stage_run(&(Stage){ .each = check_record });
}
