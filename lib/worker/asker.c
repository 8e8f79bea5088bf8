#include "worker/asker.h"

#include "base/text.h"
#include "record/record.h"
#include "worker/dialogue.h"

#include <unistd.h>

struct Asker {
	const Server *server;
	Proc *proc; /* nullptr until it is needed */
	Lines replies;
};

Asker *asker_new(const Server *server)
{
	Asker *asker = g_new0(Asker, 1);

	asker->server = server;
	return asker;
}

static void stop(Asker *asker)
{
	g_clear_pointer(&asker->proc, proc_free);
	lines_clear(&asker->replies);
}

void asker_free(Asker *asker)
{
	if (asker)
		stop(asker);
	g_free(asker);
}

static void filter_through_channel([[maybe_unused]] void *data)
{
	dup2(PROC_CHANNEL_FD, STDIN_FILENO);
	dup2(PROC_CHANNEL_FD, STDOUT_FILENO);
}

static bool start(Asker *asker, GError **error)
{
	g_auto(GStrv) command = server_ask_command(asker->server);

	asker->proc = proc_start(&(ProcSpec){ .argv = (const char *const *)command,
					      .channel = true,
					      .before_exec = filter_through_channel },
				 error);
	if (asker->proc)
		asker->replies = lines_open(asker->proc->channel_fd);
	return asker->proc != nullptr;
}

cJSON *asker_ask(Asker *asker, const cJSON *prompt, GError **error)
{
	if (!asker->proc && !start(asker, error))
		return nullptr;
	g_autoptr(cJSON) question = cJSON_CreateObject();

	json_set(question, "prompt", cJSON_Duplicate(prompt, true));
	g_autoptr(cJSON) reply =
		dialogue_ask(asker->proc, &asker->replies, question, DIALOGUE_NO_LIMIT, error);

	if (!reply)
		stop(asker);
	else if (record_is_stopped(reply))
		fail(error, reason_from_word(json_str(reply, "stopped.reason")), "%s",
		     json_str(reply, "stopped.message"));
	return cJSON_DetachItemFromObjectCaseSensitive(reply, "answer");
}

const Server *asker_server(const Asker *asker)
{
	return asker->server;
}
