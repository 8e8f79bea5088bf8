#include "models/server.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "models/served.h"
#include "project/package.h"

#include <arpa/inet.h>
#include <math.h>

enum {
	DEFAULT_MAX_TOKENS = 2048,
	ANTHROPIC_MAX_TOKENS = 8192, /* its models may think, and that counts */
	/* Prices change. Those that are assumed are high, so that a cap errs on the safe side. */
	ASSUMED_INPUT_PRICE = 15,
	ASSUMED_OUTPUT_PRICE = 75,
	DEFAULT_TIMEOUT_S = 300,
	MAX_TIMEOUT_S = 24 * 60 * 60,
	MAX_TOKENS = 1 << 20,
};

#define DEFAULT_KEY_VARIABLE "SIDECREW_API_KEY"
#define ANTHROPIC_URL "https://api.anthropic.com"
#define ENDPOINT "/chat/completions"

static struct {
	char *worker, *model, *max_spend;
	int seed, timeout_s, max_tokens;
	gboolean no_cache;
} chosen = { .seed = 1 };

const GOptionEntry server_options[] = {
	{ "worker", 0, 0, G_OPTION_ARG_FILENAME, &chosen.worker,
	  "builtin, local, anthropic, the URL of a server, or a name from workers.json", "W" },
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &chosen.model, "The model to ask the server for",
	  "NAME" },
	{ "seed", 0, 0, G_OPTION_ARG_INT, &chosen.seed, "The seed of the search or model (1)",
	  "N" },
	{ "timeout", 0, 0, G_OPTION_ARG_INT, &chosen.timeout_s,
	  "How long to wait for each answer of a model (300)", "SECONDS" },
	{ "max-tokens", 0, 0, G_OPTION_ARG_INT, &chosen.max_tokens,
	  "The limit on each answer of a model (2048)", "N" },
	{ "max-spend", 0, 0, G_OPTION_ARG_FILENAME, &chosen.max_spend,
	  "The most that a run may spend on answers", "DOLLARS" },
	{ "no-cache", 0, 0, G_OPTION_ARG_NONE, &chosen.no_cache,
	  "Ask the model even what it has answered before", nullptr },
	G_OPTION_ENTRY_NULL,
};

bool server_options_mean_builtin(void)
{
	return !chosen.worker || text_is(chosen.worker, "builtin");
}

unsigned server_options_seed(void)
{
	return (unsigned)chosen.seed;
}

void server_free(Server *server)
{
	if (!server)
		return;
	g_free(server->name);
	g_free(server->url);
	g_free(server->host);
	g_free(server->model);
	g_free(server->revision);
	g_free(server->key_variable);
	cJSON_Delete(server->request);
	g_free(server);
}

static bool is_loopback(const char *host)
{
	struct in_addr v4;
	struct in6_addr v6;

	if (inet_pton(AF_INET, host, &v4) == 1)
		return ntohl(v4.s_addr) >> 24 == 127;
	if (inet_pton(AF_INET6, host, &v6) == 1)
		return IN6_IS_ADDR_LOOPBACK(&v6);
	return g_ascii_strcasecmp(host, "localhost") == 0;
}

/* The URL is never echoed here, since what is wrong with it may be that it holds a secret. */
static bool set_url(Server *server, const char *url, GError **error)
{
	g_autoptr(GUri) uri = url ? g_uri_parse(url, G_URI_FLAGS_ENCODED, nullptr) : nullptr;

	if (!uri || !text_in(g_uri_get_scheme(uri), STRINGS("http", "https")) ||
	    !g_uri_get_host(uri) || !*g_uri_get_host(uri))
		return fail(
			error, REASON_BAD_TASK,
			"the worker's URL is not valid; write it like http://127.0.0.1:8080/v1");
	if (g_uri_get_userinfo(uri) || g_uri_get_query(uri) || g_uri_get_fragment(uri))
		return fail(error, REASON_BAD_TASK,
			    "the worker's URL has a password, query or fragment, which records "
			    "would show; put a key in $" DEFAULT_KEY_VARIABLE);
	GString *base = g_string_new(url);

	while (base->str[base->len - 1] == '/')
		g_string_truncate(base, base->len - 1);
	if (g_str_has_suffix(base->str, ENDPOINT))
		g_string_truncate(base, base->len - strlen(ENDPOINT));
	else if (text_in(g_uri_get_path(uri), STRINGS("", "/")))
		g_string_append(base, "/v1");
	server->url = g_string_free(base, FALSE);
	server->is_loopback = is_loopback(g_uri_get_host(uri));
	server->host = g_strdup_printf("%s:%d", server->is_loopback ? "" : g_uri_get_host(uri),
				       g_uri_get_port(uri));
	return true;
}

static bool take_count(int *count, double value, int most, const char *name, GError **error)
{
	if (!(value >= 1 && value <= most) || value != (int)value)
		return fail(error, REASON_BAD_TASK, "%s must be a whole number from 1 to %d", name,
			    most);
	*count = (int)value;
	return true;
}

static bool take_text(char **text, const cJSON *field, GError **error)
{
	if (!cJSON_IsString(field))
		return fail(error, REASON_BAD_TASK, "%s must be a string", field->string);
	g_free(*text);
	*text = g_strdup(field->valuestring);
	return true;
}

static bool take_dollars(double *dollars, double value, const char *name, GError **error)
{
	*dollars = value;
	return (value > 0 && isfinite(value)) ||
	       fail(error, REASON_BAD_TASK, "%s must be a number of dollars above 0", name);
}

static bool take_field(Server *server, const cJSON *field, GError **error)
{
	const char *key = field->string;
	double number = cJSON_GetNumberValue(field);

	if (text_is(key, "model"))
		return take_text(&server->model, field, error);
	if (text_is(key, "revision"))
		return take_text(&server->revision, field, error);
	if (text_is(key, "api_key_env"))
		return take_text(&server->key_variable, field, error);
	if (text_is(key, "max_tokens"))
		return take_count(&server->max_tokens, number, MAX_TOKENS, key, error);
	if (text_is(key, "timeout_s"))
		return take_count(&server->timeout_s, number, MAX_TIMEOUT_S, key, error);
	if (text_is(key, "max_spend"))
		return take_dollars(&server->max_spend, number, key, error);
	if (text_is(key, "input_price"))
		return take_dollars(&server->input_price, number, key, error);
	if (text_is(key, "output_price"))
		return take_dollars(&server->output_price, number, key, error);
	if (text_is(key, "api"))
		return text_in(cJSON_GetStringValue(field), STRINGS("openai", "anthropic")) ||
		       fail(error, REASON_BAD_TASK, "api must be \"openai\" or \"anthropic\"");
	if (text_is(key, "request"))
		return cJSON_IsObject(field) ||
		       fail(error, REASON_BAD_TASK, "request must be an object");
	return text_is(key, "url") ||
	       fail(error, REASON_BAD_TASK, "unknown field '%s'; sc-ask(1) lists the fields", key);
}

/* Returns its URL. */
static const char *default_to_anthropic(Server *server)
{
	const char *gateway = g_getenv("ANTHROPIC_BASE_URL");

	server->api = API_ANTHROPIC;
	server->max_tokens = ANTHROPIC_MAX_TOKENS;
	g_free(server->key_variable);
	server->key_variable = g_strdup("ANTHROPIC_API_KEY");
	return gateway && *gateway ? gateway : ANTHROPIC_URL;
}

/* For the worker named "anthropic", the entry may be nullptr. */
static bool take_entry(Server *server, const cJSON *entry, GError **error)
{
	const char *api = json_get(entry, "api") ? json_str(entry, "api") : server->name;
	const char *usual_url = text_is(api, "anthropic") ? default_to_anthropic(server) : nullptr;

	if (!set_url(server, json_get(entry, "url") ? json_str(entry, "url") : usual_url, error))
		return false;
	json_each (field, entry)
		if (!take_field(server, field, error))
			return false;
	server->request = cJSON_Duplicate(json_get(entry, "request"), true);
	return true;
}

static void take_served(Server *server, const cJSON *served)
{
	set_url(server, json_str(served, "url"), nullptr);
	server->is_served = true;
	server->model = g_strdup(json_str(served, "model"));
	server->revision = g_strdup(json_str(served, "revision"));
	g_clear_pointer(&server->key_variable, g_free);
	server->request = cJSON_CreateObject();
	/* mlx_lm.server would load any other name; llama-server's prompt cache changes answers. */
	if (text_is(json_str(served, "program"), "mlx_lm.server"))
		json_set_str(server->request, "model", SERVER_MLX_MODEL);
	else
		json_set_bool(server->request, "cache_prompt", false);
}

static bool look_up_served(Server *server, const char *config_path, GError **error)
{
	g_autoptr(cJSON) served = served_read();
	const char *model = json_true(served, "ready") ? json_str(served, "model") : nullptr;
	bool any_will_do = text_is(server->name, "local");

	if (!model && any_will_do)
		return fail(error, REASON_BAD_TASK,
			    "no model is being served; run 'sidecrew serve'");
	if (!any_will_do && !text_is(server->name, model))
		return fail(error, REASON_BAD_TASK,
			    "no worker is named '%s'; give builtin, a URL or a model that "
			    "'sidecrew serve' is running, or add it to '%s'",
			    server->name, config_path);
	if (chosen.model && !text_is(chosen.model, model))
		return fail(error, REASON_BAD_TASK,
			    "the model being served is '%s'; leave out --model, or serve '%s'",
			    model, chosen.model);
	take_served(server, served);
	return true;
}

static bool look_up(Server *server, GError **error)
{
	g_autofree char *path =
		g_build_filename(g_get_user_config_dir(), "sidecrew", "workers.json", nullptr);
	bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
	const cJSON *config = exists ? config_read(path, error) : nullptr;
	const cJSON *entry = cJSON_GetObjectItemCaseSensitive(config, server->name);

	if (exists && !config)
		return false;
	if (!entry && !text_is(server->name, "anthropic"))
		return look_up_served(server, path, error);
	if (take_entry(server, entry, error))
		return true;
	if (entry)
		g_prefix_error(error, "worker '%s' in '%s': ", server->name, path);
	return false;
}

static bool take_options(Server *server, GError **error)
{
	char *rest = nullptr;
	double cap = chosen.max_spend ? g_ascii_strtod(chosen.max_spend, &rest) : 0;

	if (chosen.model && !text_is(chosen.model, server->model)) {
		g_free(server->model);
		server->model = g_strdup(chosen.model);
		g_clear_pointer(&server->revision, g_free);
	}
	if (rest && !take_dollars(&server->max_spend, *rest ? 0 : cap, "--max-spend", error))
		return false;
	if (chosen.max_tokens &&
	    !take_count(&server->max_tokens, chosen.max_tokens, MAX_TOKENS, "--max-tokens", error))
		return false;
	return !chosen.timeout_s ||
	       take_count(&server->timeout_s, chosen.timeout_s, MAX_TIMEOUT_S, "--timeout", error);
}

static bool check_anthropic(const Server *server, GError **error)
{
	const char *key = g_getenv(server->key_variable);

	if (!server->model)
		return fail(error, REASON_BAD_TASK,
			    "Anthropic's API has several models; choose one with --model");
	if (server->max_spend == 0)
		return fail(error, REASON_BAD_TASK,
			    "Anthropic's API costs money; set a cap with --max-spend DOLLARS");
	return (key && *key) ||
	       fail(error, REASON_BAD_TASK, "Anthropic's API needs a key; put it in $%s",
		    server->key_variable);
}

static Server *server_new(const char *name)
{
	Server *server = g_new(Server, 1);

	*server = (Server){ .name = g_strdup(name),
			    .key_variable = g_strdup(DEFAULT_KEY_VARIABLE),
			    .seed = chosen.seed,
			    .max_tokens = DEFAULT_MAX_TOKENS,
			    .timeout_s = DEFAULT_TIMEOUT_S,
			    .caches = !chosen.no_cache,
			    .input_price = ASSUMED_INPUT_PRICE,
			    .output_price = ASSUMED_OUTPUT_PRICE };
	return server;
}

Server *server_from_options(void)
{
	g_autoptr(GError) error = nullptr;

	if (server_options_mean_builtin())
		die(EXIT_USAGE, "the builtin worker has no server; give --worker a URL or a name");
	Server *server = server_new(chosen.worker);
	bool found = strstr(server->name, "://") ? set_url(server, server->name, &error)
						 : look_up(server, &error);

	if (found && take_options(server, &error) &&
	    (server->api != API_ANTHROPIC || check_anthropic(server, &error)))
		return server;
	server_free(server);
	die(EXIT_USAGE, "%s", error->message);
}

Server *server_from_served(const cJSON *served)
{
	Server *server = server_new(json_str(served, "model"));

	take_served(server, served);
	return server;
}

/* The API key goes by the environment. */
GStrv server_ask_command(const Server *server)
{
	GPtrArray *words = g_ptr_array_new();

	g_ptr_array_add(words, path_shipped("bin/sc-ask"));
	g_ptr_array_add(words, g_strconcat("--worker=", server->name, nullptr));
	g_ptr_array_add(words, g_strdup_printf("--seed=%d", server->seed));
	g_ptr_array_add(words, g_strdup_printf("--timeout=%d", server->timeout_s));
	g_ptr_array_add(words, g_strdup_printf("--max-tokens=%d", server->max_tokens));
	if (server->model)
		g_ptr_array_add(words, g_strconcat("--model=", server->model, nullptr));
	if (server->max_spend > 0)
		g_ptr_array_add(words, g_strdup_printf("--max-spend=%.9g", server->max_spend));
	if (!server->caches)
		g_ptr_array_add(words, g_strdup("--no-cache"));
	g_ptr_array_add(words, nullptr);
	return (GStrv)g_ptr_array_free(words, FALSE);
}
