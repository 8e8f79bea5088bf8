#include "base/options.h"
#include "jail/jail.h"
#include "record/stage.h"
#include "worker/assign.h"
#include "worker/generate.h"

static gboolean dry_run, with_builtin;

static const GOptionEntry options[] = {
	{ "dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run,
	  "Ask no worker; add the prompt that a model would get", nullptr },
	{ "with-builtin", 0, 0, G_OPTION_ARG_NONE, &with_builtin,
	  "Let builtin try first, and ask the model about what is left", nullptr },
	G_OPTION_ENTRY_NULL,
};

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr, "Ask a worker for a candidate for each task.",
		      server_options, options, jail_options, nullptr);
	g_autoptr(Server) server = server_options_mean_builtin() ? nullptr : server_from_options();
	g_autoptr(Asker) model = server ? asker_new(server) : nullptr;
	Generator generator = { model, server_options_seed(), with_builtin, dry_run };
	int status = stage_run(&(Stage){
		.batch = generate_candidates, .cut = assign_last_group, .data = &generator });

	generate_close();
	return status;
}
