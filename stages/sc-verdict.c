#include "base/options.h"
#include "record/stage.h"
#include "verdict/verdict.h"

static void decide(cJSON *record, G_GNUC_UNUSED void *data)
{
	verdict_decide(record);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, NULL, "Decide whether each candidate survives.", NULL);
	return stage_run(&(Stage){ .each = decide, .sees_stopped = true });
}
