#include "base/options.h"
#include "gate/mutation.h"
#include "jail/jail.h"

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr, "Do what sc-run and sc-mutate do, in one runner.",
		      jail_options, nullptr);
	return runners_serve(mutation_measure_after_run);
}
