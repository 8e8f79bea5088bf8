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
	{ "config", TAKES_ONE, "-c" },          { "root", TAKES_ONE, "-r" },
	{ "dir", TAKES_ONE, nullptr },          { "environment", TAKES_ONE, nullptr },
	{ "pool", TAKES_ONE, nullptr },         { "project", TAKES_ONE, nullptr },
	{ "mode", TAKES_ONE, nullptr },         { "workspace", TAKES_ONE, nullptr },
	{ "configLoader", TAKES_ONE, nullptr }, { "testTimeout", TAKES_ONE, nullptr },
	{ "hookTimeout", TAKES_ONE, nullptr },  { "execArgv", TAKES_ONE, nullptr },
	{ "globals", TAKES_NOTHING, nullptr },  { "dom", TAKES_NOTHING, nullptr },
	{ nullptr, TAKES_NOTHING, nullptr },
};

static const Option jest_options[] = {
	{ "config", TAKES_ONE, "-c" },
	{ "rootDir", TAKES_ONE, nullptr },
	{ "env", TAKES_ONE, nullptr },
	{ "testEnvironment", TAKES_ONE, nullptr },
	{ "testEnvironmentOptions", TAKES_ONE, nullptr },
	{ "preset", TAKES_ONE, nullptr },
	{ "globals", TAKES_ONE, nullptr },
	{ "transform", TAKES_ONE, nullptr },
	{ "moduleNameMapper", TAKES_ONE, nullptr },
	{ "resolver", TAKES_ONE, nullptr },
	{ "globalSetup", TAKES_ONE, nullptr },
	{ "globalTeardown", TAKES_ONE, nullptr },
	{ "testTimeout", TAKES_ONE, nullptr },
	{ "timers", TAKES_ONE, nullptr },
	{ "setupFiles", TAKES_MANY, nullptr },
	{ "setupFilesAfterEnv", TAKES_MANY, nullptr },
	{ "projects", TAKES_MANY, nullptr },
	{ "selectProjects", TAKES_MANY, nullptr },
	{ "roots", TAKES_MANY, nullptr },
	{ "modulePaths", TAKES_MANY, nullptr },
	{ "moduleDirectories", TAKES_MANY, nullptr },
	{ "moduleFileExtensions", TAKES_MANY, nullptr },
	{ "transformIgnorePatterns", TAKES_MANY, nullptr },
	{ "snapshotSerializers", TAKES_MANY, nullptr },
	{ "automock", TAKES_NOTHING, nullptr },
	{ "clearMocks", TAKES_NOTHING, nullptr },
	{ "resetMocks", TAKES_NOTHING, nullptr },
	{ "restoreMocks", TAKES_NOTHING, nullptr },
	{ "resetModules", TAKES_NOTHING, nullptr },
	{ "injectGlobals", TAKES_NOTHING, nullptr },
	{ nullptr, TAKES_NOTHING, nullptr },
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
	return nullptr;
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
		g_ptr_array_add(kept, g_strconcat("--", option->name, attached, nullptr));
		return words;
	}
	while (words[1] && words[1][0] != '-') {
		g_ptr_array_add(kept, g_strconcat("--", option->name, "=", *++words, nullptr));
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
			g_ptr_array_add(kept, g_strconcat(with_value[i][0], "=", value, nullptr));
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
