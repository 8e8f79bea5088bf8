#include "base/options.h"
#include "gate/run.h"
#include "jail/jail.h"

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr,
		      "Run each candidate on the original code, then again elsewhere.",
		      jail_options, nullptr);
	return runners_serve(run_measure);
}
