/* Any text as each of the small languages in a project's settings. */
#include "fuzz.h"

#include "base/text.h"
#include "doctor/semver.h"
#include "inputs/pattern.h"
#include "plan/ecma/glob.h"
#include "project/dotenv.h"

static void read_dotenv(const char *text)
{
	g_auto(GStrv) env = g_new0(char *, 1);
	bool unknown = false;

	dotenv_apply(&env, text, (DotenvRules){ .override = true, .expand = true });
	g_free(env_expand(env, text, &unknown));
	for (char **entry = env; *entry; entry++)
		g_assert_nonnull(strchr(*entry, '='));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *raw = g_strndup((const char *)data, size);
	g_autofree char *text = g_utf8_make_valid(raw, -1);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	read_dotenv(text);
	semver_in_range("20.1.0", text);
	semver_in_range(text, ">=18");
	g_free(glob_to_regex(text));
	g_free(pattern_sample(text, random));
	return 0;
}
