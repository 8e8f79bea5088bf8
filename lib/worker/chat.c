#include "worker/chat.h"

#include "base/error.h"
#include "base/text.h"

#include <curl/curl.h>

enum {
	MAX_REPLY_BYTES = 4 << 20,
	CONNECT_TIMEOUT_S = 15,
	MAX_STALLS = 2, /* in a row, after which the server is not asked again */
	MAX_QUOTED_CHARS = 200,
	MIN_SECRET_LENGTH =
		8, /* shorter keys, such as "ollama", are placeholders and common words */
};

struct Chat {
	const Server *server;
	CURL *curl;
	struct curl_slist *headers;
	char *key; /* or NULL */
	char *model;
	bool model_known; /* even if NULL, which leaves the choice to the server */
	int stalls;
};

typedef struct {
	long status;
	GString *body;
	cJSON *json; /* NULL if the body is not JSON */
} Reply;

static void reply_clear(Reply *reply)
{
	if (reply->body)
		g_string_free(reply->body, TRUE);
	cJSON_Delete(reply->json);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

static size_t collect(char *bytes, size_t size, size_t count, void *data)
{
	GString *body = data;

	if (body->len + size * count > MAX_REPLY_BYTES)
		return 0;
	g_string_append_len(body, bytes, (gssize)(size * count));
	return size * count;
}

static struct curl_slist *make_headers(const char *key)
{
	struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
	g_autofree char *bearer = key ? g_strconcat("Authorization: Bearer ", key, NULL) : NULL;

	headers = curl_slist_append(headers, "Expect:");
	return bearer ? curl_slist_append(headers, bearer) : headers;
}

Chat *chat_new(const Server *server)
{
	const char *key = g_getenv(server->key_variable);
	Chat *chat = g_new0(Chat, 1);

	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(chat->curl = curl_easy_init()))
		die(EXIT_UNMEASURED, "cannot start libcurl; check its installation");
	chat->server = server;
	chat->key = key && *key ? g_strstrip(g_strdup(key)) : NULL;
	if (chat->key && strpbrk(chat->key, "\r\n"))
		die(EXIT_USAGE, "$%s holds several lines; set it to the key alone",
		    server->key_variable);
	chat->headers = make_headers(chat->key);
	chat->model = g_strdup(server->model);
	chat->model_known = server->model != NULL;
	curl_easy_setopt(chat->curl, CURLOPT_HTTPHEADER, chat->headers);
	curl_easy_setopt(chat->curl, CURLOPT_USERAGENT, "sidecrew");
	curl_easy_setopt(chat->curl, CURLOPT_WRITEFUNCTION, collect);
	curl_easy_setopt(chat->curl, CURLOPT_FOLLOWLOCATION, 0L);
	curl_easy_setopt(chat->curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
	curl_easy_setopt(chat->curl, CURLOPT_TIMEOUT, (long)server->timeout_s);
	if (server->is_loopback)
		curl_easy_setopt(chat->curl, CURLOPT_PROXY, "");
	return chat;
}

void chat_free(Chat *chat)
{
	if (!chat)
		return;
	curl_easy_cleanup(chat->curl);
	curl_slist_free_all(chat->headers);
	curl_global_cleanup();
	g_free(chat->key);
	g_free(chat->model);
	g_free(chat);
}

static char *without_key(const Chat *chat, const char *text)
{
	GString *safe = g_string_new(text);

	if (chat->key && strlen(chat->key) >= MIN_SECRET_LENGTH)
		g_string_replace(safe, chat->key, "[key]", 0);
	return g_string_free(safe, FALSE);
}

/* The key goes first: once cut in half it would not be found. */
static char *quotable(const Chat *chat, const char *text)
{
	g_autofree char *safe = without_key(chat, text);

	return text_one_line(safe, MAX_QUOTED_CHARS);
}

static bool fail_to_reach(const Chat *chat, CURLcode code, GError **error)
{
	const Server *server = chat->server;

	if (code == CURLE_OPERATION_TIMEDOUT)
		return fail(error, REASON_WORKER_FAILED,
			    "%s gave no answer in time (limit %d s); check the server, or raise "
			    "--timeout",
			    server->url, server->timeout_s);
	if (code == CURLE_WRITE_ERROR)
		return fail(error, REASON_WORKER_FAILED,
			    "%s sent over %d MiB; check that it is a model server", server->url,
			    MAX_REPLY_BYTES >> 20);
	return fail(error, REASON_WORKER_FAILED,
		    "no reply from %s (%s); start the server, or check --worker", server->url,
		    curl_easy_strerror(code));
}

/* POST body, or GET if it is NULL. Any HTTP status is a success. */
static bool exchange(Chat *chat, const char *path, const char *body, Reply *reply, GError **error)
{
	g_autofree char *url = g_strconcat(chat->server->url, path, NULL);

	if (chat->stalls >= MAX_STALLS)
		return fail_to_reach(chat, CURLE_OPERATION_TIMEDOUT, error);
	reply->body = g_string_new(NULL);
	curl_easy_setopt(chat->curl, CURLOPT_URL, url);
	curl_easy_setopt(chat->curl, CURLOPT_WRITEDATA, reply->body);
	if (body)
		curl_easy_setopt(chat->curl, CURLOPT_COPYPOSTFIELDS, body);
	else
		curl_easy_setopt(chat->curl, CURLOPT_HTTPGET, 1L);
	CURLcode code = curl_easy_perform(chat->curl);

	chat->stalls = code == CURLE_OPERATION_TIMEDOUT ? chat->stalls + 1 : 0;
	if (code != CURLE_OK)
		return fail_to_reach(chat, code, error);
	curl_easy_getinfo(chat->curl, CURLINFO_RESPONSE_CODE, &reply->status);
	reply->json = json_parse(reply->body->str, reply->body->len, NULL);
	return true;
}

static const char *server_complaint(const Reply *reply)
{
	const char *const *places = STRINGS("error.message", "error", "message", "detail");

	for (; *places; places++)
		if (json_str(reply->json, *places))
			return json_str(reply->json, *places);
	return reply->body->len ? reply->body->str : "no message";
}

static char *remedy_for(const Chat *chat, long status)
{
	if (status == 401 || status == 403)
		return g_strdup_printf("put a valid key in $%s", chat->server->key_variable);
	return g_strdup(status / 100 == 3 ? "redirects are not followed: give the final URL"
			: status == 404   ? "check the URL's path, and --model"
			: status == 429   ? "wait, or lower -j"
			: status == 503   ? "wait until the server has loaded its model"
					  : "see the server's log");
}

static bool check_status(const Chat *chat, const Reply *reply, GError **error)
{
	if (reply->status == 200)
		return true;
	g_autofree char *complaint = quotable(chat, server_complaint(reply));
	g_autofree char *remedy = remedy_for(chat, reply->status);

	if (reply->status == 400 && g_regex_match_simple("context[ _](size|length|window)",
							 reply->body->str, G_REGEX_RAW, 0))
		return fail(error, REASON_TOO_LARGE,
			    "the prompt is too long for the model (%s); serve it with a larger "
			    "context",
			    complaint);
	return fail(error, REASON_WORKER_FAILED, "%s answered HTTP %ld (%s); %s", chat->server->url,
		    reply->status, complaint, remedy);
}

/* A server that lists nothing is sent no name; one that needs a name then says so itself. */
static bool find_model(Chat *chat, GError **error)
{
	g_auto(Reply) reply = { 0 };
	g_autoptr(GString) names = g_string_new(NULL);

	if (!exchange(chat, "/models", NULL, &reply, error))
		return false;
	const cJSON *models = reply.status == 200 ? json_get(reply.json, "data") : NULL;

	if (cJSON_GetArraySize(models) <= 1) {
		chat->model = g_strdup(json_str(json_first(models), "id"));
		chat->model_known = true;
		return true;
	}
	json_each (model, models)
		if (json_str(model, "id"))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       json_str(model, "id"));
	g_autofree char *shown = quotable(chat, names->str);

	return fail(error, REASON_WORKER_FAILED,
		    "%s serves %d models (%s); choose one with --model", chat->server->url,
		    cJSON_GetArraySize(models), shown);
}

static char *request_body(const Chat *chat, const char *prompt)
{
	g_autoptr(cJSON) request = cJSON_CreateObject();

	if (chat->model)
		json_set_str(request, "model", chat->model);
	cJSON *message = json_append_object(json_set(request, "messages", cJSON_CreateArray()));

	json_set_str(message, "role", "user");
	json_set_str(message, "content", prompt);
	json_set_number(request, "temperature", 0);
	json_set_number(request, "seed", chat->server->seed);
	json_set_number(request, "max_tokens", chat->server->max_tokens);
	json_each (field, chat->server->request) {
		if (cJSON_IsNull(field))
			cJSON_DeleteItemFromObjectCaseSensitive(request, field->string);
		else
			json_set(request, field->string, cJSON_Duplicate(field, true));
	}
	return json_print(request);
}

static void copy_usage(cJSON *answer, const cJSON *reply)
{
	int prompt = json_int(reply, "usage.prompt_tokens", -1);
	int completion = json_int(reply, "usage.completion_tokens", -1);

	if (prompt < 0 || completion < 0)
		return;
	cJSON *usage = json_set(answer, "usage", cJSON_CreateObject());

	json_set_number(usage, "prompt_tokens", prompt);
	json_set_number(usage, "completion_tokens", completion);
}

static cJSON *read_answer(const Chat *chat, const Reply *reply, GError **error)
{
	const cJSON *choice = json_first(json_get(reply->json, "choices"));
	const char *content = json_str(choice, "message.content");
	const char *served = json_str(reply->json, "model");

	if (!cJSON_IsObject(json_get(choice, "message"))) {
		g_autofree char *complaint = quotable(chat, server_complaint(reply));

		fail(error, REASON_WORKER_FAILED,
		     "%s did not send a chat completion (%s); check that it is OpenAI-compatible",
		     chat->server->url, complaint);
		return NULL;
	}
	g_autofree char *text = without_key(chat, content);
	g_autofree char *model = without_key(chat, served ? served : chat->model);
	cJSON *answer = cJSON_CreateObject();

	json_set_str(answer, "text", text);
	json_set_bool(answer, "cut", text_is(json_str(choice, "finish_reason"), "length"));
	if (*model)
		json_set_str(answer, "model", model);
	copy_usage(answer, reply->json);
	return answer;
}

cJSON *chat_ask(Chat *chat, const char *prompt, GError **error)
{
	if (!chat->model_known && !find_model(chat, error))
		return NULL;
	g_autofree char *body = request_body(chat, prompt);
	g_auto(Reply) reply = { 0 };

	if (!exchange(chat, "/chat/completions", body, &reply, error) ||
	    !check_status(chat, &reply, error))
		return NULL;
	return read_answer(chat, &reply, error);
}
