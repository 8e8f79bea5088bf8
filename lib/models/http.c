#include "models/http.h"

#include "base/error.h"
#include "base/text.h"

enum {
	MAX_REPLY_BYTES = 4 << 20,
	CONNECT_TIMEOUT_S = 15,
	MAX_STALLS = 2, /* in a row, after which the server is not asked again */
	MAX_RETRIES = 2,
	FIRST_PAUSE_MS = 500,
	MAX_PAUSE_S = 120,
	MAX_QUOTED_CHARS = 200,
	/* Shorter keys, such as "ollama", are placeholders and common words. */
	MIN_SECRET_LENGTH = 8,
};

struct Http {
	const Server *server;
	CURL *curl;
	struct curl_slist *headers;
	char *key; /* or nullptr */
	int stalls;
};

void reply_clear(Reply *reply)
{
	if (reply->body)
		g_string_free(reply->body, TRUE);
	cJSON_Delete(reply->json);
	*reply = (Reply){};
}

static size_t collect(char *bytes, size_t size, size_t count, void *data)
{
	GString *body = data;

	if (body->len + size * count > MAX_REPLY_BYTES)
		return 0;
	g_string_append_len(body, bytes, (gssize)(size * count));
	return size * count;
}

CURL *http_handle(void)
{
	CURL *curl = curl_easy_init();

	if (!curl)
		die(EXIT_UNMEASURED, "cannot start libcurl; check its installation");
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "sidecrew");
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
	return curl;
}

static struct curl_slist *make_headers(Api api, const char *key)
{
	struct curl_slist *headers = curl_slist_append(nullptr, "Content-Type: application/json");
	g_autofree char *credential = g_strconcat(
		api == API_ANTHROPIC ? "x-api-key: " : "Authorization: Bearer ", key, nullptr);

	headers = curl_slist_append(headers, "Expect:");
	if (api == API_ANTHROPIC)
		headers = curl_slist_append(headers, "anthropic-version: 2023-06-01");
	return key ? curl_slist_append(headers, credential) : headers;
}

Http *http_new(const Server *server)
{
	const char *key = server->key_variable ? g_getenv(server->key_variable) : nullptr;
	Http *http = g_new0(Http, 1);

	http->server = server;
	http->key = key && *key ? g_strstrip(g_strdup(key)) : nullptr;
	if (http->key && strpbrk(http->key, "\r\n"))
		die(EXIT_USAGE, "$%s holds several lines; set it to the key alone",
		    server->key_variable);
	http->headers = make_headers(server->api, http->key);
	http->curl = http_handle();
	curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, http->headers);
	curl_easy_setopt(http->curl, CURLOPT_TIMEOUT, (long)server->timeout_s);
	/* libcurl silently sends a request again if a connection that it reused is cut. */
	curl_easy_setopt(http->curl, CURLOPT_FORBID_REUSE, 1L);
	if (server->is_loopback)
		curl_easy_setopt(http->curl, CURLOPT_PROXY, "");
	return http;
}

void http_free(Http *http)
{
	curl_easy_cleanup(http->curl);
	curl_slist_free_all(http->headers);
	g_free(http->key);
	g_free(http);
}

char *http_without_key(const Http *http, const char *text)
{
	GString *safe = g_string_new(text);

	if (http->key && strlen(http->key) >= MIN_SECRET_LENGTH)
		g_string_replace(safe, http->key, "[key]", 0);
	return g_string_free(safe, FALSE);
}

/* The key goes first: once cut in half it would not be found. */
char *http_quote(const Http *http, const char *text)
{
	g_autofree char *safe = http_without_key(http, text);

	return text_one_line(safe, MAX_QUOTED_CHARS);
}

static bool fail_to_reach(const Server *server, const Reply *reply, CURLcode code, GError **error)
{
	if (code == CURLE_OPERATION_TIMEDOUT)
		return fail(error, REASON_WORKER_FAILED,
			    "%s gave no answer in time (limit %d s); check the server, or raise "
			    "--timeout",
			    server->url, server->timeout_s);
	if (code == CURLE_WRITE_ERROR)
		return fail(error, REASON_WORKER_FAILED,
			    "%s sent over %d MiB; check that it is a model server", server->url,
			    MAX_REPLY_BYTES >> 20);
	if (!reply->unsent)
		return fail(error, REASON_WORKER_FAILED,
			    "%s broke off its answer (%s); see its log: it may be out of memory",
			    server->url, curl_easy_strerror(code));
	return fail(error, REASON_WORKER_FAILED, "no reply from %s (%s); %s", server->url,
		    curl_easy_strerror(code),
		    server->is_served ? "run 'sidecrew serve' again"
				      : "start the server, or check --worker");
}

static bool exchange_once(Http *http, Reply *reply, GError **error)
{
	long bytes_sent = 0;

	reply_clear(reply);
	reply->unsent = true;
	if (http->stalls >= MAX_STALLS)
		return fail_to_reach(http->server, reply, CURLE_OPERATION_TIMEDOUT, error);
	reply->body = g_string_new(nullptr);
	curl_easy_setopt(http->curl, CURLOPT_WRITEDATA, reply->body);
	CURLcode code = curl_easy_perform(http->curl);

	curl_easy_getinfo(http->curl, CURLINFO_REQUEST_SIZE, &bytes_sent);
	reply->unsent = bytes_sent == 0;
	http->stalls = code == CURLE_OPERATION_TIMEDOUT ? http->stalls + 1 : 0;
	if (code != CURLE_OK)
		return fail_to_reach(http->server, reply, code, error);
	curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &reply->status);
	curl_easy_getinfo(http->curl, CURLINFO_TOTAL_TIME, &reply->seconds);
	reply->json = json_parse(reply->body->str, reply->body->len, nullptr);
	return true;
}

static bool is_at_spend_limit(const Reply *reply)
{
	return text_is(json_str(reply->json, "error.details.error_code"),
		       "enforced_spend_limit_reached");
}

/* False, at once, if no retry could help. */
static bool pause_for_retry(const Http *http, const Reply *reply, int retries)
{
	curl_off_t asked_s = 0;

	curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &asked_s);
	if ((reply->status != 429 && reply->status / 100 != 5) || is_at_spend_limit(reply) ||
	    retries == MAX_RETRIES || asked_s > MAX_PAUSE_S)
		return false;
	g_usleep(1000 * (gulong)MAX(asked_s * 1000, FIRST_PAUSE_MS << retries));
	return true;
}

bool http_exchange(Http *http, const char *path, const char *body, Reply *reply, GError **error)
{
	g_autofree char *url = g_strconcat(http->server->url, path, nullptr);

	curl_easy_setopt(http->curl, CURLOPT_URL, url);
	if (body)
		curl_easy_setopt(http->curl, CURLOPT_COPYPOSTFIELDS, body);
	else
		curl_easy_setopt(http->curl, CURLOPT_HTTPGET, 1L);
	for (int retries = 0; exchange_once(http, reply, error); retries++)
		if (!pause_for_retry(http, reply, retries))
			return true;
	return false;
}

const char *reply_complaint(const Reply *reply)
{
	const char *const *places = STRINGS("error.message", "error", "message", "detail");

	for (; *places; places++)
		if (json_str(reply->json, *places))
			return json_str(reply->json, *places);
	return reply->body->len ? reply->body->str : "no message";
}

static char *remedy_for(const Server *server, const Reply *reply)
{
	long status = reply->status;

	if ((status == 401 || status == 403) && server->key_variable)
		return g_strdup_printf("put a valid key in $%s", server->key_variable);
	return g_strdup(status / 100 == 3 ? "redirects are not followed: give the final URL"
			: status == 404   ? "check the URL's path, and --model"
			: is_at_spend_limit(reply)       ? "raise the account's spend limit"
			: status == 429 || status == 529 ? "try again later"
			: status == 503 ? "wait until the server has loaded its model"
					: "see the server's log");
}

static bool says_too_long(const Reply *reply)
{
	return reply->status == 413 ||
	       (reply->status == 400 &&
		g_regex_match_simple("context[ _](size|length|window)|prompt is too long",
				     reply->body->str, G_REGEX_RAW, 0));
}

bool http_check_status(const Http *http, const Reply *reply, GError **error)
{
	if (reply->status == 200)
		return true;
	g_autofree char *complaint = http_quote(http, reply_complaint(reply));
	g_autofree char *remedy = remedy_for(http->server, reply);

	if (says_too_long(reply))
		return fail(error, REASON_TOO_LARGE,
			    "the prompt is too long for the model (%s); serve it with a larger "
			    "context",
			    complaint);
	return fail(error, REASON_WORKER_FAILED, "%s answered HTTP %ld (%s); %s", http->server->url,
		    reply->status, complaint, remedy);
}
