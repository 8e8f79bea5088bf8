#include "worker/asker.h"

#include "base/file.h"
#include "base/text.h"
#include "record/record.h"
#include "worker/dialogue.h"

#include <unistd.h>

enum {
	GRACE_S = 30 /* beyond sc-ask's own limits, which give the better message */
};

struct Asker {
	const Server *server;
	Proc *proc; /* NULL until it is needed */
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

static void filter_through_channel(G_GNUC_UNUSED void *data)
{
	dup2(PROC_CHANNEL_FD, STDIN_FILENO);
	dup2(PROC_CHANNEL_FD, STDOUT_FILENO);
}

/* The API key goes by the environment, which sc-ask inherits. */
static bool start(Asker *asker, GError **error)
{
	const Server *server = asker->server;
	g_autofree char *program = path_shipped("bin/sc-ask");
	g_autofree char *worker = g_strconcat("--worker=", server->name, NULL);
	g_autofree char *seed = g_strdup_printf("--seed=%d", server->seed);
	g_autofree char *timeout = g_strdup_printf("--timeout=%d", server->timeout_s);
	g_autofree char *name = server->model ? g_strconcat("--model=", server->model, NULL) : NULL;

	asker->proc = proc_start(&(ProcSpec){ .argv = STRINGS(program, worker, seed, timeout, name),
					      .channel = true,
					      .before_exec = filter_through_channel },
				 error);
	if (asker->proc)
		asker->replies = lines_open(asker->proc->channel_fd);
	return asker->proc != NULL;
}

cJSON *asker_ask(Asker *asker, const cJSON *prompt, GError **error)
{
	if (!asker->proc && !start(asker, error))
		return NULL;
	g_autoptr(cJSON) question = cJSON_CreateObject();

	json_set(question, "prompt", cJSON_Duplicate(prompt, true));
	g_autoptr(cJSON) reply = dialogue_ask(asker->proc, &asker->replies, question,
					      2 * asker->server->timeout_s + GRACE_S, error);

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
