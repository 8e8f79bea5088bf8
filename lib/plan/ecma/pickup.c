#include "plan/ecma/pickup.h"

#include "base/file.h"
#include "base/text.h"
#include "plan/ecma/glob.h"
#include "project/package.h"
#include "syntax/node.h"

#define ROOT_MARK "<rootDir>"

/* The literal strings of a configuration, as lists under the keys that matter. */
typedef struct {
	const Source *source;
	Runner runner;
	cJSON *found;
} Settings;

static void note(cJSON *found, const char *key, const char *value)
{
	cJSON *list = json_get(found, key);

	if (value)
		json_append_str(list ? list : json_set(found, key, cJSON_CreateArray()), value);
}

static char *key_of(const Source *source, TSNode pair)
{
	TSNode key = node_field(pair, "key");

	return node_is(key, "string") ? node_string_value(source, key) : node_text(source, key);
}

static void note_literal(Settings *settings, const char *key, TSNode node)
{
	g_autofree char *value = node_is(node, "regex")
					 ? node_text(settings->source, node_field(node, "pattern"))
					 : node_string_value(settings->source, node);

	note(settings->found, key, value);
}

static bool read_setting(TSNode node, void *data)
{
	Settings *settings = data;

	if (!node_is(node, "pair"))
		return true;
	g_autofree char *key = key_of(settings->source, node);
	TSNode value = node_unwrap(node_field(node, "value"));

	if (!text_in(key, settings->runner == RUNNER_JEST
				  ? STRINGS("testMatch", "testRegex", "testPathIgnorePatterns",
					    "roots", "rootDir")
				  : STRINGS("include", "exclude", "dir", "root")))
		return text_in(key, STRINGS("test", "projects"));
	note_literal(settings, key, value);
	if (node_is(value, "array"))
		node_each_child (item, value)
			note_literal(settings, key, item);
	return false;
}

/* Plugins take `include` too, so a Vite configuration is only read under `test`. */
static bool find_settings(TSNode node, void *data)
{
	Settings *settings = data;

	if (!node_is(node, "pair"))
		return true;
	g_autofree char *key = key_of(settings->source, node);

	if (settings->runner == RUNNER_JEST || text_is(key, "test"))
		node_walk(node, read_setting, nullptr, settings);
	return false;
}

static const char *runner_argument(const Project *project, const char *prefix)
{
	for (char **word = project->runner_args; *word; word++)
		if (g_str_has_prefix(*word, prefix))
			return *word + strlen(prefix);
	return nullptr;
}

static char *find_config(const Project *project)
{
	const char *chosen = runner_argument(project, "--config=");
	const char *const *names = project->runner == RUNNER_JEST
					   ? STRINGS("jest.config")
					   : STRINGS("vitest.config", "vite.config");
	const char *const *endings = STRINGS("ts", "mts", "cts", "js", "mjs", "cjs", "json");

	if (chosen)
		return g_canonicalize_filename(chosen, project->root);
	for (; *names; names++)
		for (const char *const *ending = endings; *ending; ending++) {
			g_autofree char *path =
				g_strconcat(project->root, "/", *names, ".", *ending, nullptr);

			if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
				return g_steal_pointer(&path);
		}
	return nullptr;
}

static void read_config(const Project *project, const char *path, cJSON *found)
{
	const cJSON *inline_config = json_get(package_manifest(project->root), "jest");
	g_autofree char *text = path ? file_read(path, nullptr) : nullptr;

	if (!path && project->runner == RUNNER_JEST && inline_config)
		text = json_print(inline_config);
	if (!text)
		return;
	bool is_json = !path || g_str_has_suffix(path, ".json");
	g_autofree char *code = g_strconcat(is_json ? "x = " : "", text, nullptr);
	g_autoptr(Source) source = source_parse("config.ts", code);

	node_walk(ts_tree_root_node(source->tree), find_settings, nullptr,
		  &(Settings){ source, project->runner, found });
}

/* The folders and globs that the test script gives its runner, as in `node --test test/`. */
static void read_script(const Project *project, cJSON *found)
{
	const char *script = json_str(package_manifest(project->root), "scripts.test");
	g_auto(GStrv) words = nullptr;
	bool after_runner = false;

	if (!script || !g_shell_parse_argv(script, nullptr, &words, nullptr))
		return;
	for (char **word = words; *word; word++) {
		g_autofree char *path = g_build_filename(project->root, *word, nullptr);
		bool is_operand = after_runner && **word != '-' &&
				  (word[-1][0] != '-' || strchr(word[-1], '=') ||
				   text_in(word[-1], STRINGS("--test", "--run", "--coverage")));

		if (is_operand && strchr(*word, '*') && project->runner == RUNNER_NODE)
			note(found, "include", *word);
		else if (is_operand && g_file_test(path, G_FILE_TEST_IS_DIR))
			note(found, "operands", *word);
		after_runner = text_in(*word, STRINGS("jest", "vitest", "--test")) ||
			       (after_runner && !text_in(*word, STRINGS("&&", "||", ";", "|")));
	}
}

static char *join_inside(const char *base, const char *path)
{
	if (g_str_has_prefix(path, ROOT_MARK))
		path += strlen(ROOT_MARK);
	g_autofree char *joined = g_build_filename("/", base, path, nullptr);
	g_autofree char *canonical = g_canonicalize_filename(joined, nullptr);

	return g_strdup(canonical + strspn(canonical, "/"));
}

static char *find_base(const Project *project, const char *config, const cJSON *found)
{
	const char *const *keys = STRINGS("rootDir", "dir", "root");
	g_autofree char *folder = config && project->runner == RUNNER_JEST
					  ? g_path_get_dirname(config)
					  : g_strdup(project->root);
	g_autofree char *start = path_relative(folder, project->root);

	for (; *keys; keys++) {
		g_autofree char *option = g_strconcat("--", *keys, "=", nullptr);
		const char *written = cJSON_GetStringValue(json_first(json_get(found, *keys)));

		if (runner_argument(project, option))
			return join_inside("", runner_argument(project, option));
		if (json_count(found, *keys) == 1)
			return join_inside(start, written);
	}
	return join_inside(start, "");
}

static void add_regex(GPtrArray *list, const char *pattern)
{
	GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);

	if (regex)
		g_ptr_array_add(list, regex);
}

/* What a pattern spells out of its folders and of its suffix is where to try a first test. */
static void add_hints(Pickup *pickup, const char *pattern)
{
	g_autoptr(GRegex) folder =
		g_regex_new("^/?((?:[\\w-]+/)+)|/((?:[\\w-]+/)+)", G_REGEX_RAW, 0, nullptr);
	g_autoptr(GRegex) suffix =
		g_regex_new("\\*\\\\?((?:[._-]\\w+\\\\?)+)\\.", G_REGEX_RAW, 0, nullptr);
	g_autoptr(GMatchInfo) folder_match = nullptr;
	g_autoptr(GMatchInfo) suffix_match = nullptr;

	if (g_regex_match(folder, pattern, 0, &folder_match)) {
		g_autofree char *named = g_match_info_fetch(folder_match, 0);

		g_ptr_array_add(pickup->hints, join_inside("", named));
	}
	if (g_regex_match(suffix, pattern, 0, &suffix_match)) {
		g_autofree char *named = g_match_info_fetch(suffix_match, 1);
		g_auto(GStrv) pieces = g_strsplit(named, "\\", -1);

		g_ptr_array_add(pickup->suffixes, g_strjoinv("", pieces));
	}
}

static void add_glob(Pickup *pickup, GPtrArray *list, const char *glob)
{
	g_autofree char *inside = join_inside(pickup->base, glob + (*glob == '!'));
	g_autofree char *rooted = g_strconcat("/", inside, nullptr);
	g_autofree char *pattern = glob_to_regex(rooted);

	add_regex(*glob == '!' ? pickup->excluded : list, pattern);
	if (*glob != '!' && list == pickup->included)
		add_hints(pickup, rooted);
}

static void add_jest_regex(Pickup *pickup, GPtrArray *list, const char *written)
{
	g_autofree char *base = g_strconcat(*pickup->base ? "^/" : "^", pickup->base, nullptr);
	g_autoptr(GString) pattern = g_string_new(written);

	g_string_replace(pattern, ROOT_MARK, base, 0);
	add_regex(list, pattern->str);
	if (list == pickup->included)
		add_hints(pickup, pattern->str);
}

static void add_defaults(Pickup *pickup, const Project *project)
{
	enum {
		FIRST_JEST_TO_TAKE_MJS = 30
	};
	Runner runner = project->runner;
	const char *version = project->runner_version ? project->runner_version : "";

	if (runner == RUNNER_JEST &&
	    g_ascii_strtoll(version, nullptr, 10) >= FIRST_JEST_TO_TAKE_MJS)
		add_regex(pickup->included, "(/__tests__/.*|[/.](spec|test))\\.[cm]?[jt]sx?$");
	else if (runner == RUNNER_JEST)
		add_regex(pickup->included, "/__tests__/.*\\.[jt]sx?$|[/.](spec|test)\\.[jt]sx?$");
	else if (runner == RUNNER_VITEST)
		add_regex(pickup->included, "\\.(spec|test)\\.[cm]?[jt]sx?$");
	else
		add_regex(pickup->included, "(/test/.*|[/._-]test|/test-[^/]*)\\.[cm]?[jt]s$");
}

static void add_patterns(Pickup *pickup, const cJSON *found)
{
	json_each (list, found)
		json_each (item, list) {
			const char *key = list->string, *value = item->valuestring;

			if (text_in(key, STRINGS("include", "testMatch")))
				add_glob(pickup, pickup->included, value);
			else if (text_is(key, "exclude") && json_count(found, "include") <= 1)
				add_glob(pickup, pickup->excluded, value);
			else if (text_is(key, "testRegex"))
				add_jest_regex(pickup, pickup->included, value);
			else if (text_is(key, "testPathIgnorePatterns"))
				add_jest_regex(pickup, pickup->excluded, value);
		}
}

static void add_folders(Pickup *pickup, const cJSON *found)
{
	json_each (operand, json_get(found, "operands"))
		g_ptr_array_add(pickup->folders, join_inside("", operand->valuestring));
	if (pickup->folders->len == 0)
		json_each (root, json_get(found, "roots"))
			g_ptr_array_add(pickup->folders,
					join_inside(pickup->base, root->valuestring));
	if (pickup->folders->len == 0)
		g_ptr_array_add(pickup->folders, g_strdup(pickup->base));
	array_each (char, folder, pickup->folders)
		if (*folder)
			g_ptr_array_add(pickup->hints, g_strdup(folder));
}

const Pickup *pickup_read(const Project *project)
{
	g_autofree char *config = project->runner == RUNNER_NODE ? nullptr : find_config(project);
	g_autoptr(cJSON) found = cJSON_CreateObject();
	Pickup *pickup = g_new(Pickup, 1);

	read_config(project, config, found);
	read_script(project, found);
	*pickup =
		(Pickup){ g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
			  g_ptr_array_new(), g_ptr_array_new(), find_base(project, config, found) };
	add_patterns(pickup, found);
	if (pickup->included->len == 0)
		add_defaults(pickup, project);
	add_folders(pickup, found);
	return pickup;
}

static bool any_matches(const GPtrArray *regexes, const char *path)
{
	array_each (GRegex, regex, regexes)
		if (g_regex_match(regex, path, 0, nullptr))
			return true;
	return false;
}

bool pickup_accepts(const Pickup *pickup, const char *path)
{
	g_autofree char *rooted = g_strconcat("/", path, nullptr);

	array_each (char, folder, pickup->folders)
		if (!*folder || path_within(path, folder))
			return any_matches(pickup->included, rooted) &&
			       !any_matches(pickup->excluded, rooted);
	return false;
}
