#include "base/options.h"
#include "record/stage.h"
#include "verdict/route.h"

static void route(cJSON *record, G_GNUC_UNUSED void *data)
{
	route_record(record);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, NULL,
		      "Decide whether to accept, review, retry, escalate or drop each record.",
		      NULL);
	return stage_run(&(Stage){ .each = route, .sees_stopped = true });
}
