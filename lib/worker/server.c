#include "worker/server.h"

#include "base/error.h"
#include "base/text.h"
#include "project/package.h"

#include <arpa/inet.h>

enum {
	DEFAULT_MAX_TOKENS = 2048,
	DEFAULT_TIMEOUT_S = 300,
	MAX_TIMEOUT_S = 24 * 60 * 60,
	MAX_TOKENS = 1 << 20,
};

#define DEFAULT_KEY_VARIABLE "SIDECREW_API_KEY"
#define ENDPOINT "/chat/completions"

static struct {
	char *worker, *model;
	int seed, timeout_s;
} chosen = { .seed = 1 };

const GOptionEntry server_options[] = {
	{ "worker", 0, 0, G_OPTION_ARG_FILENAME, &chosen.worker,
	  "builtin, the URL of a server, or a name from workers.json", "W" },
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &chosen.model, "The model to ask the server for",
	  "NAME" },
	{ "seed", 0, 0, G_OPTION_ARG_INT, &chosen.seed, "The seed of the search or model (1)",
	  "N" },
	{ "timeout", 0, 0, G_OPTION_ARG_INT, &chosen.timeout_s,
	  "How long to wait for each answer of a model (300)", "SECONDS" },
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
	g_free(server->model);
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
	g_autoptr(GUri) uri = url ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;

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

static bool take_field(Server *server, const cJSON *field, GError **error)
{
	const char *key = field->string;

	if (text_is(key, "model"))
		return take_text(&server->model, field, error);
	if (text_is(key, "api_key_env"))
		return take_text(&server->key_variable, field, error);
	if (text_is(key, "max_tokens"))
		return take_count(&server->max_tokens, cJSON_GetNumberValue(field), MAX_TOKENS, key,
				  error);
	if (text_is(key, "timeout_s"))
		return take_count(&server->timeout_s, cJSON_GetNumberValue(field), MAX_TIMEOUT_S,
				  key, error);
	if (text_is(key, "request"))
		return cJSON_IsObject(field) ||
		       fail(error, REASON_BAD_TASK, "request must be an object");
	return text_is(key, "url") ||
	       fail(error, REASON_BAD_TASK,
		    "unknown field '%s'; use url, model, api_key_env, max_tokens, timeout_s or "
		    "request",
		    key);
}

static bool take_entry(Server *server, const cJSON *entry, GError **error)
{
	if (!set_url(server, json_str(entry, "url"), error))
		return false;
	json_each (field, entry)
		if (!take_field(server, field, error))
			return false;
	server->request = cJSON_Duplicate(json_get(entry, "request"), true);
	return true;
}

static bool look_up(Server *server, GError **error)
{
	g_autofree char *path =
		g_build_filename(g_get_user_config_dir(), "sidecrew", "workers.json", NULL);
	bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
	const cJSON *config = exists ? config_read(path, error) : NULL;
	const cJSON *entry = cJSON_GetObjectItemCaseSensitive(config, server->name);

	if (exists && !config)
		return false;
	if (!entry)
		return fail(error, REASON_BAD_TASK,
			    "no worker is named '%s'; give builtin or an http:// URL, or add it to "
			    "'%s'",
			    server->name, path);
	if (take_entry(server, entry, error))
		return true;
	g_prefix_error(error, "worker '%s' in '%s': ", server->name, path);
	return false;
}

Server *server_from_options(void)
{
	g_autoptr(GError) error = NULL;

	if (server_options_mean_builtin())
		die(EXIT_USAGE, "the builtin worker has no server; give --worker a URL or a name");
	Server *server = g_new(Server, 1);

	*server = (Server){ .name = g_strdup(chosen.worker),
			    .key_variable = g_strdup(DEFAULT_KEY_VARIABLE),
			    .seed = chosen.seed,
			    .max_tokens = DEFAULT_MAX_TOKENS,
			    .timeout_s = DEFAULT_TIMEOUT_S };
	bool found = strstr(server->name, "://") ? set_url(server, server->name, &error)
						 : look_up(server, &error);

	if (!found || (chosen.timeout_s && !take_count(&server->timeout_s, chosen.timeout_s,
						       MAX_TIMEOUT_S, "--timeout", &error)))
		die(EXIT_USAGE, "%s", error->message);
	if (chosen.model) {
		g_free(server->model);
		server->model = g_strdup(chosen.model);
	}
	return server;
}
