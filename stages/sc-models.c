#include "base/machine.h"
#include "base/options.h"
#include "base/text.h"
#include "models/bench.h"
#include "models/catalog.h"
#include "models/hub.h"
#include "models/serve.h"
#include "models/served.h"
#include "record/record.h"

#include <stdio.h>

#define ROW "%-22s %-11s %9s %9s  %-4s  %-8s  %s\n"

enum {
	DEFAULT_CONTEXT = 8192,
	MAX_NAME_CHARS = 100,
};

static gboolean json, determinism;
static ServeOptions serving = { .launch.context = DEFAULT_CONTEXT };

static const GOptionEntry options[] = {
	{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print NDJSON", nullptr },
	{ "port", 0, 0, G_OPTION_ARG_INT, &serving.launch.port, "With serve: the port", "N" },
	{ "context", 0, 0, G_OPTION_ARG_INT, &serving.launch.context,
	  "With serve: the room for a prompt and its answer (8192)", "TOKENS" },
	{ "threads", 0, 0, G_OPTION_ARG_INT, &serving.launch.threads,
	  "With serve: the threads for the model", "N" },
	{ "wait", 0, 0, G_OPTION_ARG_NONE, &serving.wait, "With serve: wait for memory", nullptr },
	{ "allow-unpinned", 0, 0, G_OPTION_ARG_NONE, &serving.allow_unpinned,
	  "With serve: take a local model that has no pin", nullptr },
	{ "determinism", 0, 0, G_OPTION_ARG_NONE, &determinism,
	  "With bench: ask the same five times, and compare", nullptr },
	G_OPTION_ENTRY_NULL,
};

/* Print the result under --json, and otherwise one line for a person. */
G_GNUC_PRINTF(2, 3) static void report(const cJSON *result, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	g_autofree char *line = text_one_line(text, G_MAXINT);

	va_end(arguments);
	if (!json)
		puts(line);
	else if (result)
		record_write(result);
}

static char *in_gigabytes(double megabytes)
{
	return megabytes > 0 ? g_strdup_printf("%.1f GB", megabytes / 1024) : g_strdup("?");
}

static void print_row(const cJSON *entry)
{
	const char *licence = json_str(entry, "licence"), *revision = json_str(entry, "revision");
	g_autofree char *name = text_one_line(json_str(entry, "name"), MAX_NAME_CHARS);
	g_autofree char *marked =
		g_strconcat(name, json_true(entry, "default") ? " *" : "", nullptr);
	g_autofree char *size = in_gigabytes(catalog_bytes(entry) / (1 << 20));
	g_autofree char *memory = in_gigabytes(json_number(entry, "memory_mb", 0));
	g_autofree char *pin = g_strndup(revision ? revision : "-", 8);

	printf(ROW, marked, licence ? licence : "-", size, memory,
	       json_true(entry, "fits") ? "yes" : "no", pin, json_str(entry, "state"));
}

static int list([[maybe_unused]] const char *operand, [[maybe_unused]] GError **error)
{
	g_autoptr(cJSON) entries = catalog_all(), served = served_read();
	double spare_gb = machine_spare_mb() / 1024.0;

	if (!json)
		printf(ROW, "MODEL", "LICENCE", "SIZE", "MEMORY", "FITS", "PIN", "STATE");
	json_each (entry, entries) {
		bool runs = text_is(json_str(served, "model"), json_str(entry, "name"));
		const char *at_rest = catalog_is_present(entry) ? "pulled" : "absent";

		json_set_bool(entry, "fits", runs || catalog_fits(entry));
		json_set_str(entry, "state", runs ? "served" : at_rest);
		if (json)
			record_write(entry);
		else
			print_row(entry);
	}
	if (!json)
		printf("\n* is the default. %.1f GB are free, and a model must leave %.1f GB.\n"
		       "A model without a pin gets its pin and size from 'sidecrew models pull'.\n",
		       machine_free_mb() / 1024.0, spare_gb);
	return EXIT_DONE;
}

static int pull(const char *name, GError **error)
{
	g_autoptr(cJSON) entry = catalog_resolve(name, error);
	bool is_here =
		entry && (json_str(entry, "repo") ? hub_pull(entry, error)
						  : !text_is(name, json_str(entry, "name")) ||
							    catalog_verify(entry, error));

	if (!is_here || !catalog_pin(entry, error))
		return error_exit_status(*error);
	report(entry, "Pinned at %s. Next: sidecrew serve %s", json_str(entry, "revision"),
	       json_str(entry, "name"));
	return EXIT_DONE;
}

static int serve(const char *name, GError **error)
{
	const LaunchOptions *launch = &serving.launch;

	if (launch->port < 0 || launch->port > G_MAXUINT16)
		die(EXIT_USAGE, "--port must be a whole number from 1 to %d", G_MAXUINT16);
	if (launch->context < 1 || launch->threads < 0)
		die(EXIT_USAGE, "--context and --threads must be above 0");
	g_autoptr(cJSON) served = serve_start(name, serving, error);

	if (!served)
		return error_exit_status(*error);
	report(served, "%s is ready at %s. Next: sidecrew test --worker local",
	       json_str(served, "model"), json_str(served, "url"));
	return EXIT_DONE;
}

static int stop([[maybe_unused]] const char *operand, GError **error)
{
	g_autoptr(cJSON) served = served_read();

	if (!served) {
		report(nullptr, "No model is being served.");
		return EXIT_DONE;
	}
	if (!serve_stop(served, error))
		return EXIT_UNMEASURED;
	json_set_bool(served, "ready", false);
	report(served, "Stopped %s.", json_str(served, "model"));
	return EXIT_DONE;
}

static int bench([[maybe_unused]] const char *operand, GError **error)
{
	g_autoptr(Server) server = server_from_options();
	g_autoptr(cJSON) result = (determinism ? bench_determinism : bench_speed)(server, error);
	const char *model = json_str(result, "model");
	int asked = json_int(result, "asked", 0), distinct = json_int(result, "distinct", 0);

	if (!result)
		return EXIT_UNMEASURED;
	if (!determinism)
		report(result,
		       "%s reads %.0f and writes %.1f tokens a second. That is its baseline.",
		       model, json_number(result, "reading", 0), json_number(result, "writing", 0));
	else if (distinct == 1)
		report(result, "%s gave the same answer %d times.", model, asked);
	else
		report(result, "%s gave %d different answers in %d, so its runs will not repeat.",
		       model, distinct, asked);
	return distinct > 1 ? EXIT_REJECTED : EXIT_DONE;
}

static const struct {
	const char *name;
	int (*act)(const char *operand, GError **error); /* returns the exit status */
	int operands;
} actions[] = {
	{ "list", list, 0 }, { "pull", pull, 1 },   { "serve", serve, 1 },
	{ "stop", stop, 0 }, { "bench", bench, 0 },
};

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;

	options_parse(&argc, &argv, "list | pull [MODEL] | serve [MODEL] | stop | bench",
		      "Fetch, serve and measure models.", options, server_options, nullptr);
	for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(actions); i++) {
		if (!text_is(argv[1], actions[i].name))
			continue;
		if (argc > 2 + actions[i].operands)
			die(EXIT_USAGE, "unexpected argument '%s'; see --help", argv[argc - 1]);
		int status = actions[i].act(argc > 2 ? argv[2] : nullptr, &error);

		if (error)
			complain("%s", error->message);
		return status;
	}
	die(EXIT_USAGE, "expected an action; see 'sc-models --help'");
}
