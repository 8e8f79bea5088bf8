/* Any pattern, under each flag that changes how it is read. */
#include "fuzz.h"

#include "base/text.h"
#include "mutant/ecma/regex.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *pattern = g_strndup((const char *)data, size);

	for (const char *const *flags = STRINGS("", "u", "v"); *flags; flags++) {
		g_autoptr(GPtrArray) mutants = regex_mutants(pattern, *flags);

		array_each (char, mutant, mutants)
			g_assert_true(*mutant && !text_is(mutant, pattern));
	}
	return 0;
}
