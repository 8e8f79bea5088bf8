#include "base/options.h"
#include "base/text.h"
#include "driver/lane.h"

#include <stdio.h>

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;
	const char *run = g_getenv("SIDECREW_RUN");

	options_parse(&argc, &argv, "SHARD COMMAND...",
		      "Run a pipeline over one shard of $SIDECREW_RUN, and keep its results.",
		      nullptr);
	if (argc < 3 || !run)
		die(EXIT_USAGE, "it needs SIDECREW_RUN, a shard and a command; see sc-lane(1)");
	argv[argc] = nullptr;
	int status = lane_run(run, argv[1], (const char *const *)argv + 2, &error);
	g_autofree char *message = error ? text_one_line(error->message, G_MAXINT) : nullptr;

	if (message)
		puts(message);
	return status;
}
