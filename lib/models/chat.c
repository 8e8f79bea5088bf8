#include "models/chat.h"

#include "base/cache.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/text.h"
#include "models/budget.h"
#include "models/dialect.h"
#include "models/http.h"
#include "models/pace.h"
#include "models/store.h"

enum {
	CONTEXT_STEP = 1024, /* context sizes are multiples of this */
	CONTEXT_SLACK = 8,
	FILLER_WORDS = 64,
};

struct Chat {
	const Server *server;
	Http *http;
	Budget budget;
	char *model;
	bool is_surveyed; /* the model may still be nullptr, which leaves the choice to the server
			   */
	bool is_llama_server;
	bool was_early;
};

Chat *chat_new(const Server *server)
{
	Chat *chat = g_new(Chat, 1);

	*chat = (Chat){ .server = server,
			.http = http_new(server),
			.budget = { .server = server },
			.model = g_strdup(server->model),
			.is_surveyed = server->is_served || server->api != API_OPENAI };
	return chat;
}

void chat_free(Chat *chat)
{
	if (!chat)
		return;
	http_free(chat->http);
	g_free(chat->model);
	g_free(chat);
}

bool chat_was_early(const Chat *chat)
{
	return chat->was_early;
}

char *chat_identity(const Chat *chat)
{
	const Server *server = chat->server;

	return g_strconcat(server->revision ? server->revision : server->url, " ", chat->model,
			   nullptr);
}

/* Requests that a server works on together change each other's answers, and share its memory. */
static Lock wait_for_turn(const Server *server, GError **error)
{
	g_autofree char *path = store_path_for("turns", server->host);

	return lock_take(path, error);
}

static bool fail_to_choose(const Chat *chat, const cJSON *models, GError **error)
{
	g_autoptr(GString) names = g_string_new(nullptr);

	json_each (model, models)
		if (json_str(model, "id"))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "",
					       json_str(model, "id"));
	g_autofree char *shown = http_quote(chat->http, names->str);

	return fail(error, REASON_WORKER_FAILED,
		    "%s serves %d models (%s); choose one with --model", chat->server->url,
		    cJSON_GetArraySize(models), shown);
}

/* A server that lists nothing is sent no name; one that needs a name then says so itself. */
static bool survey_server(Chat *chat, GError **error)
{
	g_auto(Lock) turn = wait_for_turn(chat->server, error);
	g_auto(Reply) reply = {};

	if (turn == NO_LOCK || !http_exchange(chat->http, "/models", nullptr, &reply, error))
		return false;
	if (!chat->model && reply.status != 404 && reply.status != 405 &&
	    !http_check_status(chat->http, &reply, error))
		return false;
	const cJSON *models = json_get(reply.json, "data");

	if (!chat->model && cJSON_GetArraySize(models) > 1)
		return fail_to_choose(chat, models, error);
	if (!chat->model)
		chat->model = g_strdup(json_str(json_first(models), "id"));
	chat->is_llama_server = text_is(json_str(json_first(models), "owned_by"), "llamacpp");
	chat->is_surveyed = true;
	return true;
}

static cJSON *make_request(const Chat *chat, const char *prompt, int max_tokens)
{
	cJSON *request = dialect_request(chat->server, chat->model, prompt, max_tokens);

	if (chat->is_llama_server && !json_get(chat->server->request, "cache_prompt"))
		json_set_bool(request, "cache_prompt", false);
	return request;
}

/* The server's own word counts, since some accept any name. */
static const char *model_that_answered(const Chat *chat, const Reply *reply)
{
	const char *named = json_str(reply->json, "model");

	return named && *named && !text_is(named, SERVER_MLX_MODEL) ? named : chat->model;
}

static bool read_completion(const Chat *chat, const Reply *reply, Completion *completion,
			    GError **error)
{
	const Server *server = chat->server;

	if (!dialect_read(server->api, reply->json, completion)) {
		g_autofree char *complaint = http_quote(chat->http, reply_complaint(reply));

		return fail(error, REASON_WORKER_FAILED,
			    "%s did not send a completion (%s); check that it is %s", server->url,
			    complaint,
			    server->api == API_OPENAI ? "OpenAI-compatible" : "Anthropic's API");
	}
	if (completion->prompt_tokens <= 0 || completion->completion_tokens <= 0)
		return fail(error, REASON_WORKER_FAILED,
			    "%s reported no token usage, so its answer cannot be checked; update "
			    "the server",
			    server->url);
	return model_that_answered(chat, reply) ||
	       fail(error, REASON_WORKER_FAILED,
		    "%s does not say which model answered; name it with --model", server->url);
}

static cJSON *make_answer(const Chat *chat, const cJSON *request, const Reply *reply,
			  const Completion *completion)
{
	g_autofree char *text = http_without_key(chat->http, completion->text->str);
	g_autofree char *model = http_without_key(chat->http, model_that_answered(chat, reply));
	const cJSON *seed = json_get(request, "seed");
	cJSON *answer = cJSON_CreateObject();

	json_set_str(answer, "text", text);
	json_set_bool(answer, "cut", completion->cut);
	json_set_str(answer, "model", model);
	json_set_str(answer, "revision", chat->server->revision);
	json_set(answer, "seed", seed ? cJSON_Duplicate(seed, true) : cJSON_CreateNull());
	cJSON *usage = json_set(answer, "usage", cJSON_CreateObject());

	json_set_number(usage, "prompt_tokens", completion->prompt_tokens);
	json_set_number(usage, "completion_tokens", completion->completion_tokens);
	json_set_number(answer, "seconds", reply->seconds);
	json_set_bool(answer, "cached", false);
	return answer;
}

static cJSON *send_request(Chat *chat, const cJSON *request, GError **error)
{
	const Server *server = chat->server;
	g_autofree char *body = json_print(request);
	g_autoptr(GString) text = g_string_new(nullptr);
	Completion completion = { .text = text };
	g_auto(Reply) reply = {};

	if (!budget_reserve(&chat->budget, body,
			    json_int(request, "max_tokens", server->max_tokens), error))
		return nullptr;
	bool answered = http_exchange(chat->http, dialect_path(server->api), body, &reply, error) &&
			http_check_status(chat->http, &reply, error) &&
			read_completion(chat, &reply, &completion, error);

	/* A request that timed out or was cut off may have been charged in full. */
	if (answered || reply.unsent || reply.status >= 300)
		budget_settle(&chat->budget, completion.prompt_tokens,
			      completion.completion_tokens);
	chat->was_early = reply.unsent || reply.status == 503;
	return answered ? make_answer(chat, request, &reply, &completion) : nullptr;
}

/* About the fewest tokens that text can take: one for each word, and each stretch of signs. */
static int fewest_tokens(const char *text)
{
	int count = 0;

	for (const char *at = text; *at; at++) {
		bool ends_word = g_ascii_isalnum(at[0]) && !g_ascii_isalnum(at[1]);
		bool ends_signs = g_ascii_ispunct(at[0]) && !g_ascii_isgraph(at[1]);

		count += ends_word || ends_signs;
	}
	return count;
}

/* Servers cut a prompt either well down, or to exactly their context. */
static bool looks_cut(const char *prompt, int tokens_read)
{
	return tokens_read < fewest_tokens(prompt) ||
	       (tokens_read > CONTEXT_SLACK &&
		(tokens_read % CONTEXT_STEP + CONTEXT_SLACK) % CONTEXT_STEP <= 2 * CONTEXT_SLACK);
}

/*
 * A count alone proves nothing, since tokenizers differ. So send the prompt again with words in
 * front: a server that reads all of it must count more.
 */
static bool check_whole(Chat *chat, const char *prompt, int tokens_read, GError **error)
{
	const Server *server = chat->server;

	if (server->api != API_OPENAI || server->is_served || chat->is_llama_server ||
	    !looks_cut(prompt, tokens_read))
		return true;
	g_autoptr(GString) longer = g_string_new(prompt);

	for (int i = 0; i < FILLER_WORDS; i++)
		g_string_prepend(longer, "filler ");
	g_autoptr(cJSON) request = make_request(chat, longer->str, 1);
	g_autoptr(cJSON) probe = send_request(chat, request, error);

	if (!probe)
		return false;
	return json_int(probe, "usage.prompt_tokens", 0) - tokens_read >= FILLER_WORDS / 2 ||
	       fail(error, REASON_TOO_LARGE,
		    "%s silently cut the prompt to %d tokens; give the model a larger context "
		    "(for Ollama, set OLLAMA_CONTEXT_LENGTH)",
		    server->url, tokens_read);
}

static cJSON *ask_afresh(Chat *chat, const char *prompt, const cJSON *request, GError **error)
{
	g_auto(Lock) turn = wait_for_turn(chat->server, error);
	g_autoptr(cJSON) answer = turn != NO_LOCK ? send_request(chat, request, error) : nullptr;
	g_autofree char *identity = chat_identity(chat);

	if (!answer ||
	    !check_whole(chat, prompt, json_int(answer, "usage.prompt_tokens", 0), error))
		return nullptr;
	pace_note(identity, answer);
	return g_steal_pointer(&answer);
}

/* nullptr if the answer to this request is not to be cached. */
static char *cache_key(const Chat *chat, const cJSON *request)
{
	if (!chat->server->caches || !chat->model || json_number(request, "seed", -1) < 0)
		return nullptr;
	g_autofree char *identity = chat_identity(chat), *body = json_print(request);

	return g_strconcat(identity, "\n", body, nullptr);
}

/* Another model may answer to a name that is not its own, and a context may be made larger. */
static bool would_repeat(const Chat *chat, const cJSON *request, const cJSON *answer)
{
	bool filled_context =
		json_true(answer, "cut") && json_int(answer, "usage.completion_tokens", 0) <
						    json_int(request, "max_tokens", G_MAXINT);

	return text_is(json_str(answer, "model"), chat->model) && !filled_context;
}

cJSON *chat_ask(Chat *chat, const char *prompt, int max_tokens, GError **error)
{
	if (!chat->is_surveyed && !survey_server(chat, error))
		return nullptr;
	int most = chat->server->max_tokens;
	g_autoptr(cJSON) request =
		make_request(chat, prompt, max_tokens > 0 ? MIN(max_tokens, most) : most);
	g_autofree char *key = cache_key(chat, request);
	cJSON *answer = key ? cache_get("answers", key) : nullptr;

	if (answer) {
		json_set_bool(answer, "cached", true);
		return answer;
	}
	answer = ask_afresh(chat, prompt, request, error);
	if (key && would_repeat(chat, request, answer))
		cache_put("answers", key, answer);
	return answer;
}
