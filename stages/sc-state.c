#include "base/options.h"
#include "base/text.h"
#include "driver/run.h"
#include "driver/shard.h"
#include "driver/tally.h"
#include "driver/watch.h"

#include <stdio.h>

static int jobs;

static const GOptionEntry entries[] = {
	{ "jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, "With shard: the most lanes", "N" },
	G_OPTION_ENTRY_NULL,
};

static bool print_path(const char *run, [[maybe_unused]] GError **error)
{
	return puts(run) >= 0;
}

static bool begin(const char *run, GError **error)
{
	g_autoptr(Ledger) ledger = run_lock(run, error) ? ledger_open(run, error) : nullptr;

	if (!ledger || !run_set_latest(run, nullptr, error))
		return false;
	array_each (char, root, ledger->roots)
		if (!run_set_latest(run, root, error))
			return false;
	run_remove(run, "tally.json");
	run_renew_folder(run, "jails");
	return watch_begin(ledger, error);
}

static bool shard(const char *run, GError **error)
{
	Round round = {};

	return shard_round(run, (unsigned)MAX(jobs, 0), &round, error) &&
	       printf("%u %u\n", round.lanes, round.records);
}

static bool end(const char *run, GError **error)
{
	g_autoptr(Ledger) before = ledger_open(run, error);
	g_autoptr(Ledger) after =
		before && watch_end(before, error) ? ledger_open(run, error) : nullptr;
	g_autoptr(cJSON) tally = after ? tally_take(after) : nullptr;

	if (!tally)
		return false;
	run_remove(run, "jails");
	run_remove(run, "shards");
	run_remove(run, "todo.ndjson");
	run_write(run, "tally.json", tally, nullptr); /* it only makes `status` quick */
	return true;
}

static bool cancel(const char *run, GError **error)
{
	if (!run_is_driven(run))
		return puts("Nothing is running.") >= 0;
	return run_cancel(run, error) && puts("Stopped. Go on from here: sidecrew resume") >= 0;
}

static const struct {
	const char *name;
	bool (*act)(const char *run, GError **error);
} actions[] = {
	{ "new", print_path }, { "find", print_path }, { "begin", begin },
	{ "shard", shard },    { "end", end },         { "cancel", cancel },
};

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;
	size_t chosen = 0;

	options_parse(&argc, &argv, "new COMMAND | {find|begin|shard|end|cancel} [RUN]",
		      "Keep a run's folder for the driver.", entries, nullptr);
	while (argc > 1 && chosen < G_N_ELEMENTS(actions) &&
	       !text_is(argv[1], actions[chosen].name))
		chosen++;
	if (argc < 2 || argc > 3 || chosen == G_N_ELEMENTS(actions) || (chosen == 0 && argc < 3))
		die(EXIT_USAGE,
		    "expected an action and at most one operand; see 'sc-state --help'");
	const char *operand = argc > 2 ? argv[2] : nullptr;
	g_autofree char *run =
		chosen == 0 ? run_create(operand, &error) : run_find(operand, nullptr, &error);

	if (run)
		actions[chosen].act(run, &error);
	if (!error)
		return EXIT_DONE;
	complain("%s", error->message);
	return error_exit_status(error);
}
