#include "base/options.h"
#include "record/stage.h"
#include "verdict/verdict.h"

static void decide(cJSON *record, [[maybe_unused]] void *data)
{
	verdict_decide(record);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr, "Decide whether each candidate survives.", nullptr);
	return stage_run(&(Stage){ .each = decide, .sees_stopped = true });
}
