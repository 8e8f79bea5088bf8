#include "models/dialect.h"

#include "base/text.h"

const char *dialect_path(Api api)
{
	return api == API_ANTHROPIC ? "/messages" : "/chat/completions";
}

cJSON *dialect_request(const Server *server, const char *model, const char *prompt, int max_tokens)
{
	cJSON *request = cJSON_CreateObject();
	cJSON *message = json_append_object(json_set(request, "messages", cJSON_CreateArray()));

	json_set_str(message, "role", "user");
	json_set_str(message, "content", prompt);
	if (model)
		json_set_str(request, "model", model);
	json_set_number(request, "max_tokens", max_tokens);
	/* Anthropic's API has no seed, and its newer models refuse a temperature. */
	if (server->api == API_OPENAI) {
		json_set_number(request, "temperature", 0);
		json_set_number(request, "seed", server->seed);
	}
	json_each (field, server->request) {
		if (cJSON_IsNull(field))
			cJSON_DeleteItemFromObjectCaseSensitive(request, field->string);
		else
			json_set(request, field->string, cJSON_Duplicate(field, true));
	}
	return request;
}

static void append_text(Completion *completion, const char *text)
{
	if (text)
		g_string_append(completion->text, text);
}

static bool read_openai(const cJSON *reply, Completion *completion)
{
	const cJSON *choice = json_first(json_get(reply, "choices"));

	append_text(completion, json_str(choice, "message.content"));
	completion->cut = text_is(json_str(choice, "finish_reason"), "length");
	completion->prompt_tokens = json_int(reply, "usage.prompt_tokens", 0);
	completion->completion_tokens = json_int(reply, "usage.completion_tokens", 0);
	return cJSON_IsObject(json_get(choice, "message"));
}

static bool read_anthropic(const cJSON *reply, Completion *completion)
{
	double input = json_number(reply, "usage.input_tokens", 0) +
		       json_number(reply, "usage.cache_creation_input_tokens", 0) +
		       json_number(reply, "usage.cache_read_input_tokens", 0);

	json_each (block, json_get(reply, "content"))
		if (text_is(json_str(block, "type"), "text"))
			append_text(completion, json_str(block, "text"));
	completion->cut = text_in(json_str(reply, "stop_reason"),
				  STRINGS("max_tokens", "model_context_window_exceeded"));
	completion->prompt_tokens = (int)CLAMP(input, 0, G_MAXINT);
	completion->completion_tokens = json_int(reply, "usage.output_tokens", 0);
	return cJSON_IsArray(json_get(reply, "content"));
}

bool dialect_read(Api api, const cJSON *reply, Completion *completion)
{
	return api == API_ANTHROPIC ? read_anthropic(reply, completion)
				    : read_openai(reply, completion);
}
