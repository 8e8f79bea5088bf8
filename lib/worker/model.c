#include "worker/model.h"

#include "base/file.h"
#include "base/text.h"
#include "record/record.h"
#include "worker/answer.h"
#include "worker/dialogue.h"
#include "worker/prompt.h"

#include <unistd.h>

enum {
	GRACE_S = 30 /* beyond sc-ask's own limits, which give the better message */
};

struct Model {
	const Server *server;
	Proc *asker; /* NULL until it is needed */
	Lines replies;
};

Model *model_new(const Server *server)
{
	Model *model = g_new0(Model, 1);

	model->server = server;
	return model;
}

static void stop_asker(Model *model)
{
	g_clear_pointer(&model->asker, proc_free);
	lines_clear(&model->replies);
}

void model_free(Model *model)
{
	if (model)
		stop_asker(model);
	g_free(model);
}

static void filter_through_channel(G_GNUC_UNUSED void *data)
{
	dup2(PROC_CHANNEL_FD, STDIN_FILENO);
	dup2(PROC_CHANNEL_FD, STDOUT_FILENO);
}

/* The API key goes by the environment, which sc-ask inherits. */
static bool start_asker(Model *model, GError **error)
{
	const Server *server = model->server;
	g_autofree char *program = path_shipped("bin/sc-ask");
	g_autofree char *worker = g_strconcat("--worker=", server->name, NULL);
	g_autofree char *seed = g_strdup_printf("--seed=%d", server->seed);
	g_autofree char *timeout = g_strdup_printf("--timeout=%d", server->timeout_s);
	g_autofree char *name = server->model ? g_strconcat("--model=", server->model, NULL) : NULL;

	model->asker =
		proc_start(&(ProcSpec){ .argv = STRINGS(program, worker, seed, timeout, name),
					.channel = true,
					.before_exec = filter_through_channel },
			   error);
	if (model->asker)
		model->replies = lines_open(model->asker->channel_fd);
	return model->asker != NULL;
}

static void set_prompt(cJSON *record, const char *text)
{
	cJSON *prompt = json_set(record, "prompt", cJSON_CreateObject());

	json_set_str(prompt, "text", text);
	json_set_number(prompt, "estimated_tokens", prompt_estimate_tokens(text));
}

/* The `answer` that sc-ask gives to a prompt. */
static cJSON *ask(Model *model, const char *prompt, GError **error)
{
	if (!model->asker && !start_asker(model, error))
		return NULL;
	g_autoptr(cJSON) question = cJSON_CreateObject();

	set_prompt(question, prompt);
	g_autoptr(cJSON) reply = dialogue_ask(model->asker, &model->replies, question,
					      2 * model->server->timeout_s + GRACE_S, error);

	if (!reply)
		stop_asker(model);
	else if (record_is_stopped(reply))
		fail(error, reason_from_word(json_str(reply, "stopped.reason")), "%s",
		     json_str(reply, "stopped.message"));
	return cJSON_DetachItemFromObjectCaseSensitive(reply, "answer");
}

static void take_answer(cJSON *record, const Server *server, const cJSON *answer)
{
	cJSON *candidate = json_set(record, "candidate", cJSON_CreateObject());
	cJSON *files = json_set(candidate, "files", cJSON_CreateArray());
	cJSON *worker = json_set(candidate, "worker", cJSON_CreateObject());
	g_autofree char *code = answer_code(json_str(answer, "text"));

	json_set_str(worker, "name", server->name);
	if (json_str(answer, "model"))
		json_set_str(worker, "model", json_str(answer, "model"));
	if (json_get(answer, "usage"))
		json_set(worker, "usage", cJSON_Duplicate(json_get(answer, "usage"), true));
	record_keep_log(record, worker, json_str(answer, "text"));
	if (json_true(answer, "cut")) {
		record_stop(record, REASON_BAD_ANSWER,
			    "the answer was cut off at the limit of %d tokens, or at the end of "
			    "the model's context; write fewer and shorter cases",
			    server->max_tokens);
	} else if (!code) {
		record_stop(record, REASON_BAD_ANSWER,
			    "the answer holds no test; give the whole file in one code block");
	} else {
		cJSON *file = json_append_object(files);

		json_set_str(file, "path", json_str(record, "task.test_path"));
		json_set_str(file, "text", code);
	}
}

void model_write_test(Model *model, const Assignment *assignment, guint index)
{
	cJSON *record = assignment->records->pdata[index];
	g_autoptr(GError) error = NULL;
	g_autofree char *prompt = prompt_for_test(assignment, index, &error);
	g_autoptr(cJSON) answer = prompt ? ask(model, prompt, &error) : NULL;

	if (answer)
		take_answer(record, model->server, answer);
	else
		record_stop_error(record, error);
}

void model_show_prompt(const Assignment *assignment, guint index)
{
	cJSON *record = assignment->records->pdata[index];
	g_autoptr(GError) error = NULL;
	g_autofree char *prompt = prompt_for_test(assignment, index, &error);

	if (prompt)
		set_prompt(record, prompt);
	else
		record_stop_error(record, error);
}
