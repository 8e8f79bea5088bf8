#include "base/options.h"
#include "models/chat.h"
#include "record/stage.h"

static void ask(cJSON *record, void *chat)
{
	const char *prompt = json_str(record, "prompt.text");
	g_autoptr(GError) error = nullptr;

	if (!prompt) {
		record_stop(record, REASON_BAD_TASK,
			    "the record has no prompt.text; make one with sc-gen --dry-run");
		return;
	}
	cJSON *answer = chat_ask(chat, prompt, json_int(record, "prompt.max_tokens", 0), &error);

	if (answer)
		json_set(record, "answer", answer);
	else
		record_stop_error(record, error);
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, nullptr, "Send each record's prompt to a model server.",
		      server_options, nullptr);
	g_autoptr(Server) server = server_from_options();
	g_autoptr(Chat) chat = chat_new(server);

	return stage_run(&(Stage){ .each = ask, .data = chat });
}
