#include "project/arguments.h"

#include "base/text.h"

typedef enum {
	TAKES_NOTHING,
	TAKES_ONE,
	TAKES_MANY,
} Takes;

typedef struct {
	const char *name;
	Takes takes;
	const char *letter;
} Option;

static const Option vitest_options[] = {
	{ "config", TAKES_ONE, "-c" },       { "root", TAKES_ONE, "-r" },
	{ "dir", TAKES_ONE, NULL },          { "environment", TAKES_ONE, NULL },
	{ "pool", TAKES_ONE, NULL },         { "project", TAKES_ONE, NULL },
	{ "mode", TAKES_ONE, NULL },         { "workspace", TAKES_ONE, NULL },
	{ "configLoader", TAKES_ONE, NULL }, { "testTimeout", TAKES_ONE, NULL },
	{ "hookTimeout", TAKES_ONE, NULL },  { "execArgv", TAKES_ONE, NULL },
	{ "globals", TAKES_NOTHING, NULL },  { "dom", TAKES_NOTHING, NULL },
	{ NULL, TAKES_NOTHING, NULL },
};

static const Option jest_options[] = {
	{ "config", TAKES_ONE, "-c" },
	{ "rootDir", TAKES_ONE, NULL },
	{ "env", TAKES_ONE, NULL },
	{ "testEnvironment", TAKES_ONE, NULL },
	{ "testEnvironmentOptions", TAKES_ONE, NULL },
	{ "preset", TAKES_ONE, NULL },
	{ "globals", TAKES_ONE, NULL },
	{ "transform", TAKES_ONE, NULL },
	{ "moduleNameMapper", TAKES_ONE, NULL },
	{ "resolver", TAKES_ONE, NULL },
	{ "globalSetup", TAKES_ONE, NULL },
	{ "globalTeardown", TAKES_ONE, NULL },
	{ "testTimeout", TAKES_ONE, NULL },
	{ "timers", TAKES_ONE, NULL },
	{ "setupFiles", TAKES_MANY, NULL },
	{ "setupFilesAfterEnv", TAKES_MANY, NULL },
	{ "projects", TAKES_MANY, NULL },
	{ "selectProjects", TAKES_MANY, NULL },
	{ "roots", TAKES_MANY, NULL },
	{ "modulePaths", TAKES_MANY, NULL },
	{ "moduleDirectories", TAKES_MANY, NULL },
	{ "moduleFileExtensions", TAKES_MANY, NULL },
	{ "transformIgnorePatterns", TAKES_MANY, NULL },
	{ "snapshotSerializers", TAKES_MANY, NULL },
	{ "automock", TAKES_NOTHING, NULL },
	{ "clearMocks", TAKES_NOTHING, NULL },
	{ "resetMocks", TAKES_NOTHING, NULL },
	{ "restoreMocks", TAKES_NOTHING, NULL },
	{ "resetModules", TAKES_NOTHING, NULL },
	{ "injectGlobals", TAKES_NOTHING, NULL },
	{ NULL, TAKES_NOTHING, NULL },
};

const char *option_value(const char *const **words, const char *const *names)
{
	const char *word = **words;

	for (; *names; names++) {
		if (text_is(word, *names) && (*words)[1])
			return *++*words;
		if (g_str_has_prefix(word, *names) && word[strlen(*names)] == '=')
			return word + strlen(*names) + 1;
	}
	return NULL;
}

/* Both runners read --root-dir as --rootDir. */
static bool names_option(const char *word, const Option *option)
{
	const char *name = option->name;

	if (option->letter && g_str_has_prefix(word, option->letter))
		return word[2] == '\0' || word[2] == '=';
	if (!g_str_has_prefix(word, "--"))
		return false;
	for (word += 2; *word && *word != '='; word++)
		if (*word != '-' && g_ascii_tolower(*word) != g_ascii_tolower(*name++))
			return false;
	return *name == '\0';
}

/* Keep the option at `words` with its values, and return the last word used. */
static const char *const *keep(const Option *option, const char *const *words, GPtrArray *kept)
{
	const char *attached = strchr(*words, '=');

	if (attached || option->takes == TAKES_NOTHING) {
		g_ptr_array_add(kept, g_strconcat("--", option->name, attached, NULL));
		return words;
	}
	while (words[1] && words[1][0] != '-') {
		g_ptr_array_add(kept, g_strconcat("--", option->name, "=", *++words, NULL));
		if (option->takes == TAKES_ONE)
			break;
	}
	return words;
}

void arguments_keep_runner(Runner runner, const char *const *words, GPtrArray *kept)
{
	for (; *words; words++) {
		const Option *option = runner == RUNNER_JEST ? jest_options : vitest_options;

		while (option->name && !names_option(*words, option))
			option++;
		if (option->name)
			words = keep(option, words, kept);
	}
}

static bool only_steers_the_run(const char *word)
{
	static const char *const prefixes[] = {
		"--test",
		"--watch",
		"--inspect",
		"--experimental-test-coverage",
		"--experimental-test-isolation",
		"--max-old-space-size", /* Project.heap_mb has it */
		"--max_old_space_size",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(word, prefixes[i]))
			return true;
	return false;
}

void arguments_keep_node(const char *const **words, GPtrArray *kept)
{
	static const char *const with_value[][3] = {
		{ "--require", "-r" },
		{ "--import" },
		{ "--loader", "--experimental-loader" },
		{ "--conditions", "-C" },
		{ "--disable-warning" },
		{ "--unhandled-rejections" },
		{ "--icu-data-dir" },
		{ "--experimental-specifier-resolution" },
		{ "--experimental-default-type" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(with_value); i++) {
		const char *value = option_value(words, with_value[i]);

		if (value) {
			g_ptr_array_add(kept, g_strconcat(with_value[i][0], "=", value, NULL));
			return;
		}
	}
	if (option_value(words, STRINGS("--test-reporter", "--test-reporter-destination",
					"--test-name-pattern", "--test-skip-pattern",
					"--test-concurrency", "--test-timeout", "--test-shard")))
		return;
	if (!only_steers_the_run(**words) && !text_is(**words, "--"))
		g_ptr_array_add(kept, g_strdup(**words));
}
