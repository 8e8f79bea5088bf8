#include "base/options.h"
#include "record/stage.h"
#include "verdict/route.h"

static void route(cJSON *record, [[maybe_unused]] void *data)
{
	route_record(record);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr,
		      "Decide whether to accept, review, retry, escalate or drop each record.",
		      nullptr);
	return stage_run(&(Stage){ .each = route, .sees_stopped = true });
}
