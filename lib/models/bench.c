#include "models/bench.h"

#include "base/error.h"
#include "models/chat.h"
#include "models/pace.h"

enum {
	FUNCTIONS_IN_PROMPT = 24, /* about as long as a task's */
	ANSWER_TOKENS = 128,
	ROUNDS = 2,
	REPEATS = 5,
};

typedef struct {
	double prompt_tokens, completion_tokens, seconds;
} Total;

/* Prompts with different marks share no beginning, which a server could skip. */
static char *make_prompt(guint32 mark)
{
	GString *prompt = g_string_new(nullptr);

	g_string_printf(prompt, "// %08x\n", mark);
	for (int i = 1; i <= FUNCTIONS_IN_PROMPT; i++)
		g_string_append_printf(
			prompt, "export const fee%d = (n: number) => (n > %d ? n * %d : 0);\n", i,
			7 * i, i);
	g_string_append(prompt, "\nWrite a Vitest test for each of these functions.\n");
	return g_string_free(prompt, FALSE);
}

static cJSON *new_result(const cJSON *answer)
{
	cJSON *result = cJSON_CreateObject();

	json_set_str(result, "model", json_str(answer, "model"));
	json_set_str(result, "revision", json_str(answer, "revision"));
	return result;
}

static bool measure(Chat *chat, int max_tokens, Total *total, GError **error)
{
	g_autofree char *prompt = make_prompt(g_random_int());
	g_autoptr(cJSON) answer = chat_ask(chat, prompt, max_tokens, error);

	total->prompt_tokens += json_number(answer, "usage.prompt_tokens", 0);
	total->completion_tokens += json_number(answer, "usage.completion_tokens", 0);
	total->seconds += json_number(answer, "seconds", 0);
	return answer != nullptr;
}

/* An answer of one token times the reading. What a long answer takes beyond that is writing. */
cJSON *bench_speed(Server *server, GError **error)
{
	server->caches = false;
	g_autoptr(Chat) chat = chat_new(server);
	g_autoptr(cJSON) warm_up = chat_ask(chat, "Say hello.", 1, error);
	Total brief = {}, full = {};

	for (int round = 0; round < ROUNDS; round++)
		if (!warm_up || !measure(chat, 1, &brief, error) ||
		    !measure(chat, ANSWER_TOKENS, &full, error))
			return nullptr;
	if (full.seconds <= brief.seconds || full.completion_tokens <= brief.completion_tokens) {
		fail(error, REASON_WORKER_FAILED,
		     "long answers took no longer than short ones; measure on an idle machine");
		return nullptr;
	}
	Pace pace = { brief.prompt_tokens / brief.seconds,
		      (full.completion_tokens - brief.completion_tokens) /
			      (full.seconds - brief.seconds) };
	g_autofree char *identity = chat_identity(chat);
	g_autoptr(cJSON) result = new_result(warm_up);

	json_set_number(result, "reading", pace.reading);
	json_set_number(result, "writing", pace.writing);
	return pace_set_baseline(identity, pace, error) ? g_steal_pointer(&result) : nullptr;
}

cJSON *bench_determinism(Server *server, GError **error)
{
	server->caches = false;
	g_autoptr(Chat) chat = chat_new(server);
	g_autoptr(GHashTable) texts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	g_autofree char *prompt = make_prompt(0);
	g_autoptr(cJSON) result = nullptr;

	for (int i = 0; i < REPEATS; i++) {
		g_autoptr(cJSON) answer = chat_ask(chat, prompt, ANSWER_TOKENS, error);

		if (!answer)
			return nullptr;
		g_hash_table_add(texts, g_strdup(json_str(answer, "text")));
		result = result ? result : new_result(answer);
	}
	json_set_number(result, "asked", REPEATS);
	json_set_number(result, "distinct", g_hash_table_size(texts));
	return g_steal_pointer(&result);
}
