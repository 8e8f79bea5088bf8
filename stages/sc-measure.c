#include "base/options.h"
#include "gate/mutation.h"
#include "gate/run.h"
#include "jail/jail.h"

static bool measure(Candidate *candidate, GError **error)
{
	return run_measure(candidate, error) && mutation_measure(candidate, error);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, NULL, "Do what sc-run and sc-mutate do, in one runner.",
		      jail_options, NULL);
	return runners_serve(measure);
}
