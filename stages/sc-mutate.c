#include "base/options.h"
#include "gate/mutation.h"
#include "jail/jail.h"

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr, "Put the mutants of its target to each candidate.",
		      jail_options, nullptr);
	return runners_serve(mutation_measure);
}
