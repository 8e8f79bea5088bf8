#include "project/script.h"

#include "base/file.h"
#include "base/text.h"
#include "project/arguments.h"
#include "project/dotenv.h"
#include "project/package.h"

enum {
	MAX_LINES = 64 /* ends scripts that call each other in a circle */
};

typedef const char *const *Words;

typedef struct {
	TestScript *script;
	const char *root, *workspace;
	const cJSON *scripts;
	const char *command; /* the one being read */
	int lines_read;
} Reader;

static void read_line(Reader *reader, const char *line, Words extra);
static void read_words(Reader *reader, Words words);

static void cannot_reproduce(Reader *reader)
{
	g_autofree char *shown = text_one_line(reader->command, 80);

	if (!reader->script->unreproduced)
		reader->script->unreproduced = g_strdup_printf("`%s`", shown);
}

static void assign(Reader *reader, const char *word)
{
	g_autofree char *name = g_strndup(word, env_name_length(word));
	bool unknown = false;
	g_autofree char *value = env_expand(reader->script->env, word + strlen(name) + 1, &unknown);

	if (unknown || text_is(name, "PATH"))
		cannot_reproduce(reader);
	else
		reader->script->env = g_environ_setenv(reader->script->env, name, value, TRUE);
}

/* A missing file sets nothing for the user either. */
static void load_dotenv(Reader *reader, const char *name, DotenvRules rules)
{
	g_autofree char *path = g_canonicalize_filename(name, reader->root);
	g_autofree char *real = path_real(path);
	bool plain = real && path_within(real, reader->workspace) &&
		     !g_regex_match_simple("\\.([cm]?js|json|vault)$", name, 0, 0);
	g_autofree char *text = plain ? file_read(real, nullptr) : nullptr;

	if (text && !strstr(text, "encrypted:") && !strstr(text, "$("))
		dotenv_apply(&reader->script->env, text, rules);
	else if (real || strchr(name, '$'))
		cannot_reproduce(reader);
}

/* dotenv -c MODE: the most particular file comes first, and wins. */
static void add_cascade(GPtrArray *files, const char *mode)
{
	if (mode)
		g_ptr_array_add(files, g_strdup_printf(".env.%s.local", mode));
	g_ptr_array_add(files, g_strdup(".env.local"));
	if (mode)
		g_ptr_array_add(files, g_strdup_printf(".env.%s", mode));
	g_ptr_array_add(files, g_strdup(".env"));
}

/* dotenv-cli, dotenvx and env-cmd. */
static void read_dotenv_tool(Reader *reader, const char *tool, Words words)
{
	bool env_cmd = text_is(tool, "env-cmd");
	DotenvRules rules = { .override = env_cmd, .expand = !env_cmd };
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	Words file_options = env_cmd || text_is(tool, "dotenvx")
				     ? STRINGS("-f", "--file", "--env-file")
				     : STRINGS("-e", "-f");
	const char *value = nullptr;

	for (words += text_is(*words, "run"); *words && **words == '-'; words++) {
		if ((value = option_value(&words, file_options)))
			g_ptr_array_add(files, g_strdup(value));
		else if ((value = option_value(&words, STRINGS("-v"))) && env_name_length(value))
			assign(reader, value);
		else if (text_is(*words, "-c"))
			add_cascade(files, words[1] && *words[1] != '-' ? *++words : nullptr);
		else if (text_in(*words,
				 STRINGS("-o", "--override", "--overload", "--no-override")))
			rules.override = !text_is(*words, "--no-override");
		else if (text_is(*words, "--no-expand"))
			rules.expand = false;
		else if (!text_in(*words, STRINGS("--", "-q", "--quiet", "--silent")))
			cannot_reproduce(reader);
	}
	if (!files->len)
		g_ptr_array_add(files, g_strdup(".env"));
	array_each (char, file, files)
		load_dotenv(reader, file, rules);
	read_words(reader, words);
}

/* The jail hides .env, so do here what a preloaded dotenv/config would have done. */
static void load_preloaded_dotenv(Reader *reader, const GPtrArray *arguments)
{
	array_each (char, argument, arguments) {
		const char *named = g_environ_getenv(reader->script->env, "DOTENV_CONFIG_PATH");
		g_autofree char *file = g_strdup(named ? named : ".env");

		if (g_str_has_suffix(argument, "=dotenv/config"))
			load_dotenv(reader, file, (DotenvRules){});
	}
}

static void found_runner(Reader *reader, Runner runner, Words words)
{
	TestScript *script = reader->script;

	script->found = true;
	script->runner = runner;
	if (runner != RUNNER_NODE)
		arguments_keep_runner(runner, words, script->runner_args);
	for (; *words; words++)
		if (g_str_has_prefix(*words, "dotenv_config_path="))
			script->env = g_environ_setenv(script->env, "DOTENV_CONFIG_PATH",
						       strchr(*words, '=') + 1, TRUE);
	load_preloaded_dotenv(reader, script->node_args);
	load_preloaded_dotenv(reader, script->runner_args);
}

static void read_node(Reader *reader, const char *tool, Words words)
{
	GPtrArray *kept = reader->script->node_args;
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	bool is_test = g_strv_contains(words, "--test");

	if (text_is(tool, "tsx"))
		g_ptr_array_add(kept, g_strdup("--import=tsx"));
	for (; *words && **words == '-'; words++) {
		const char *file =
			option_value(&words, STRINGS("--env-file", "--env-file-if-exists"));

		if (file)
			g_ptr_array_insert(files, 0, (char *)file); /* the last one wins */
		else
			arguments_keep_node(&words, kept);
	}
	array_each (char, file, files)
		load_dotenv(reader, file, (DotenvRules){});
	if (is_test)
		found_runner(reader, RUNNER_NODE, words);
	else if (*words && path_has_part(*words, "node_modules"))
		read_words(reader, words);
	else
		cannot_reproduce(reader);
	if (!reader->script->found)
		g_ptr_array_set_size(kept, 0);
}

static const char *script_text(const Reader *reader, const char *name)
{
	return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(reader->scripts, name));
}

/* Each script has a shell of its own: what it exports ends with it. */
static void read_in_subshell(Reader *reader, const char *line, Words extra)
{
	g_auto(GStrv) outer = g_strdupv(reader->script->env);

	if (line)
		read_line(reader, line, extra);
	if (reader->script->found)
		return;
	g_strfreev(reader->script->env);
	reader->script->env = g_steal_pointer(&outer);
}

static void read_script(Reader *reader, const char *name, Words extra)
{
	g_autofree char *before = g_strconcat("pre", name, nullptr);

	read_in_subshell(reader, script_text(reader, before), nullptr);
	read_in_subshell(reader, script_text(reader, name), extra);
}

static void read_package_manager(Reader *reader, Words words)
{
	bool exec = false;

	for (; *words && (**words == '-' || text_in(*words, STRINGS("run", "run-script", "exec")));
	     words++) {
		exec |= text_is(*words, "exec");
		if (**words == '-' && !text_in(*words, STRINGS("--", "-s", "--silent", "-T"))) {
			cannot_reproduce(reader); /* it may run in other packages */
			return;
		}
	}
	if (*words && !exec && script_text(reader, *words))
		read_script(reader, *words, words + 1);
	else
		read_words(reader, words);
}

/* npm-run-all and its kin, whose operands are patterns for the names of scripts. */
static void read_script_list(Reader *reader, Words words)
{
	for (; *words; words++)
		json_each (entry, reader->scripts)
			if (entry->string && g_pattern_match_simple(*words, entry->string))
				read_script(reader, entry->string, nullptr);
}

/* "node_modules/jest/bin/jest.js" gives "jest". */
static char *program_name(const char *word)
{
	char *name = g_path_get_basename(word);

	if (path_has_part(word, "node_modules"))
		name[strcspn(name, ".")] = '\0';
	else if (strchr(word, '/') && *word != '/')
		*name = '\0'; /* the project's own script, whatever it is called */
	return name;
}

/* Go on from the first word that starts a program which can lead to a runner. */
static void read_wrapped(Reader *reader, Words words)
{
	for (; *words; words++) {
		g_autofree char *name = program_name(*words);

		if (text_in(name, STRINGS("vitest", "jest", "node", "tsx", "npm", "pnpm", "yarn",
					  "cross-env", "dotenv", "dotenvx", "env-cmd"))) {
			read_words(reader, words);
			return;
		}
	}
}

/* Commands that check or tidy, and leave nothing that a test needs. */
static bool is_harmless(const char *name)
{
	return text_in(name, STRINGS("tsc", "tsgo", "vue-tsc", "eslint", "tslint", "oxlint",
				     "biome", "prettier", "xo", "standard", "tsd", "knip",
				     "publint", "attw", "cspell", "stylelint", "echo", "exit",
				     "true", "clear", "rm", "rimraf", "del", "set"));
}

static void read_words(Reader *reader, Words words)
{
	for (; *words && (env_name_length(*words) || text_is(*words, "--")); words++)
		if (**words != '-')
			assign(reader, *words);
	if (!*words)
		return;
	g_autofree char *name = program_name(*words++);

	if (text_in(name, STRINGS("vitest", "jest"))) {
		if (!g_strv_contains(words, "--clearCache"))
			found_runner(reader, *name == 'j' ? RUNNER_JEST : RUNNER_VITEST, words);
	} else if (text_in(name, STRINGS("node", "tsx"))) {
		read_node(reader, name, words);
	} else if (text_in(name, STRINGS("cross-env", "env", "export", "exec", "time"))) {
		read_words(reader, words);
	} else if (text_in(name, STRINGS("npm", "pnpm", "yarn", "npx"))) {
		if (text_is(name, "npx"))
			read_words(reader, words + (*words && **words == '-'));
		else
			read_package_manager(reader, words);
	} else if (text_in(name, STRINGS("npm-run-all", "npm-run-all2", "run-s", "run-p"))) {
		read_script_list(reader, words);
	} else if (text_in(name, STRINGS("dotenv", "dotenvx", "env-cmd"))) {
		read_dotenv_tool(reader, name, words);
	} else if (text_in(name, STRINGS("sh", "bash", "glob")) && text_is(*words, "-c") &&
		   words[1]) {
		read_in_subshell(reader, words[1], nullptr);
	} else if (!is_harmless(name)) {
		if (!text_in(name, STRINGS("c8", "nyc")))
			cannot_reproduce(reader);
		read_wrapped(reader, words);
	}
}

/* The length of the first command in line: up to an operator that is not quoted or a redirection.
 */
static size_t command_length(const char *line)
{
	const char *at = line;

	for (char quote = '\0'; *at && (quote || !strchr(";&|\n", *at)); at++) {
		if (at[1] && ((*at == '\\' && quote != '\'') || g_str_has_prefix(at, ">&")))
			at++;
		else if (*at == quote)
			quote = '\0';
		else if (!quote && (*at == '"' || *at == '\''))
			quote = *at;
	}
	return (size_t)(at - line);
}

static void read_command(Reader *reader, const char *command, Words extra)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) own = nullptr;
	g_auto(GStrv) before = g_strdupv(reader->script->env);
	const char *outer = reader->command;

	reader->command = command;
	if (!g_shell_parse_argv(command, nullptr, &own, nullptr) || strstr(command, "$(") ||
	    strchr(command, '`'))
		cannot_reproduce(reader);
	if (own) {
		g_strv_builder_addv(builder, (const char **)own);
		if (extra)
			g_strv_builder_addv(builder, (const char **)extra);
		g_auto(GStrv) words = g_strv_builder_end(builder);

		read_words(reader, (Words)words);
	}
	reader->command = outer;
	if (reader->script->found || (own && text_is(*own, "export")))
		return;
	g_strfreev(reader->script->env);
	reader->script->env = g_steal_pointer(&before);
}

/* Read up to the first command that starts a runner. `extra` is appended to the last one. */
static void read_line(Reader *reader, const char *line, Words extra)
{
	if (++reader->lines_read > MAX_LINES)
		return;
	while (*(line += strspn(line, ";&| \t\r\n")) && !reader->script->found) {
		g_autofree char *command = g_strndup(line, command_length(line));

		line += strlen(command);
		read_command(reader, g_strchomp(command), *line ? nullptr : extra);
	}
}

static TestScript *read_named(const char *root, const char *workspace, const char *name)
{
	TestScript *script = g_new(TestScript, 1);
	Reader reader = { .script = script,
			  .root = root,
			  .workspace = workspace,
			  .scripts = json_get(package_manifest(root), "scripts") };

	*script = (TestScript){ .runner_args = g_ptr_array_new_with_free_func(g_free),
				.node_args = g_ptr_array_new_with_free_func(g_free),
				.env = g_new0(char *, 1) };
	read_script(&reader, name, nullptr);
	return script;
}

TestScript *test_script_read(const char *root, const char *workspace)
{
	TestScript *usual = read_named(root, workspace, "test");

	for (Words name = STRINGS("test:unit", "unit", "test-unit", "tests", "test:run", "test:ci",
				  "vitest", "jest");
	     *name && !usual->found; name++) {
		g_autoptr(TestScript) other = read_named(root, workspace, *name);

		if (!other->found)
			continue;
		if (!other->unreproduced)
			other->unreproduced = g_steal_pointer(&usual->unreproduced);
		test_script_free(usual);
		usual = g_steal_pointer(&other);
	}
	return usual;
}

void test_script_free(TestScript *script)
{
	if (!script)
		return;
	g_ptr_array_unref(script->runner_args);
	g_ptr_array_unref(script->node_args);
	g_strfreev(script->env);
	g_free(script->unreproduced);
	g_free(script);
}
