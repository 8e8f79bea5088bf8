#include "worker/model.h"

#include "base/text.h"
#include "gate/rehearsal.h"
#include "record/record.h"
#include "syntax/shape.h"
#include "verdict/score.h"
#include "worker/answer.h"
#include "worker/exemplar.h"
#include "worker/mend.h"
#include "worker/merge.h"
#include "worker/prompt.h"
#include "worker/sift.h"

/* The work on one function. */
typedef struct {
	Asker *asker;
	cJSON *record;
	Assignment alone; /* of this function; it wants what `best` has not caught */
	bool *wanted;
	cJSON *best;      /* the rehearsal of all that has survived so far, or nullptr */
	char *first_file; /* the model's, mended; nullptr if there was none */
	cJSON *worker;    /* who answered, at what cost; nullptr until someone has */
	GString *answers;
	GError *failure; /* why the last question brought no file */
} Job;

static void job_clear(Job *job)
{
	subject_free((Subject *)job->alone.subject);
	g_ptr_array_unref(job->alone.records);
	g_free(job->wanted);
	cJSON_Delete(job->best);
	g_free(job->first_file);
	cJSON_Delete(job->worker);
	g_string_free(job->answers, TRUE);
	g_clear_error(&job->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* A subject of its own numbers the mutants as the gate will. */
static Job job_new(Asker *asker, const Assignment *assignment, guint index)
{
	Job job = { asker, assignment->records->pdata[index], *assignment,
		    .wanted = g_new0(bool, assignment->subject->mutants->len + 1),
		    .answers = g_string_new(nullptr) };
	int own_id = 0;

	job.alone.subject = subject_of_record(job.record, &job.failure);
	job.alone.records = g_ptr_array_new();
	job.alone.wanted = job.wanted;
	g_ptr_array_add(job.alone.records, job.record);
	array_each (Mutant, mutant, assignment->subject->mutants)
		if (mutant->target == (int)index)
			job.wanted[++own_id] = assignment->wanted[mutant->id];
	if (!json_str(job.record, "task.shape"))
		json_set_str(json_get(job.record, "task"), "shape",
			     function_shape(assignment->subject->targets->pdata[index]));
	return job;
}

static bool wants_more(const Job *job)
{
	array_each (Mutant, mutant, job->alone.subject->mutants)
		if (job->wanted[mutant->id] && !mutant->whole_body)
			return true;
	return false;
}

static void add_figure(cJSON *sum, const cJSON *more, const char *name)
{
	if (json_get(more, name))
		json_set_number(sum, name, json_number(sum, name, 0) + json_number(more, name, 0));
}

static void account_for(Job *job, const cJSON *answer)
{
	g_string_append_printf(job->answers, "%s\n\n", json_str(answer, "text"));
	if (job->worker) {
		add_figure(job->worker, answer, "seconds");
		json_each (count, json_get(answer, "usage"))
			add_figure(json_get(job->worker, "usage"), json_get(answer, "usage"),
				   count->string);
		json_set_bool(job->worker, "cached",
			      json_true(job->worker, "cached") && json_true(answer, "cached"));
	} else {
		job->worker = cJSON_Duplicate(answer, true);
		cJSON_DeleteItemFromObjectCaseSensitive(job->worker, "text");
		cJSON_DeleteItemFromObjectCaseSensitive(job->worker, "cut");
		json_set_str(job->worker, "name", asker_server(job->asker)->name);
	}
	json_set_number(job->worker, "asks", json_number(job->worker, "asks", 0) + 1);
}

static cJSON *ask(Job *job, PromptKind kind, GError **error)
{
	g_autoptr(cJSON) prompt = prompt_new(kind, &job->alone, error);
	cJSON *answer = prompt ? asker_ask(job->asker, prompt, error) : nullptr;

	if (answer)
		account_for(job, answer);
	return answer;
}

/* The mended test file that the model gives; else nullptr, and job->failure says why. */
static char *ask_for_file(Job *job, PromptKind kind)
{
	g_clear_error(&job->failure);
	g_autoptr(cJSON) answer = ask(job, kind, &job->failure);
	g_autofree char *code = answer ? answer_code(json_str(answer, "text")) : nullptr;

	if (json_true(answer, "cut"))
		fail(&job->failure, REASON_BAD_ANSWER,
		     "the answer was cut off at the limit of %d tokens, or at the end of the "
		     "model's context; write fewer and shorter cases",
		     asker_server(job->asker)->max_tokens);
	else if (answer && !code)
		fail(&job->failure, REASON_BAD_ANSWER,
		     "the answer holds no test; give the whole file in one code block");
	return job->failure ? nullptr : mend_code(job->record, job->alone.subject, code, nullptr);
}

/* Add the cases of the text that hold, if they catch more. Returns whether they do. */
static bool offer(Job *job, const char *text)
{
	g_autofree char *joined =
		text && job->best ? merge_two(job->record, record_test_text(job->best), text)
				  : g_strdup(text);
	g_autoptr(cJSON) sifted =
		joined ? sift_cases(job->record, job->alone.subject, joined) : nullptr;

	if (json_number(sifted, "mutation.score", -1) <=
	    json_number(job->best, "mutation.score", -1))
		return false;
	cJSON_Delete(job->best);
	job->best = g_steal_pointer(&sifted);
	json_each (mutant, json_get(job->best, "mutation.mutants"))
		job->wanted[json_int(mutant, "id", 0)] &= !mutant_is_new_catch(job->record, mutant);
	return true;
}

static void offer_builtin(Job *job, const char *proposed_calls)
{
	Assignment assignment = job->alone;

	assignment.proposed_calls = proposed_calls;
	g_autofree char *text = builtin_write_one(assignment, job->record);

	offer(job, text);
}

static void ask_for_calls(Job *job)
{
	g_autoptr(cJSON) answer = ask(job, PROMPT_CALLS, nullptr);
	g_autofree char *calls = answer ? answer_calls(json_str(answer, "text")) : nullptr;
	g_autofree char *code =
		calls ? mend_code(job->record, job->alone.subject, calls, nullptr) : nullptr;

	if (code)
		offer_builtin(job, code);
}

static void consult_model(Job *job)
{
	if (!exemplar_provide(&job->alone, &job->failure))
		return;
	job->first_file = ask_for_file(job, job->best ? PROMPT_MORE : PROMPT_TEST);
	if (offer(job, job->first_file) && wants_more(job)) {
		g_autofree char *more = ask_for_file(job, PROMPT_MORE);

		offer(job, more);
	}
	/* With nothing in hand, the retry comes first: it may yet bring expectations of its own. */
	bool is_last_chance = job->best || json_count(job->record, "previous") > 0;

	if (job->worker && is_last_chance && wants_more(job))
		ask_for_calls(job);
}

/* A file of which nothing survived goes on whole, so that the gate says what is wrong with it. */
static void hand_in(Job *job)
{
	const char *text = job->best ? record_test_text(job->best) : job->first_file;
	cJSON *candidate =
		text || job->worker ? record_set_test(job->record, text, "builtin") : nullptr;

	if (job->worker)
		record_keep_log(job->record,
				json_set(candidate, "worker", g_steal_pointer(&job->worker)),
				job->answers->str);
	if (!text)
		record_stop_error(job->record, job->failure);
	else if (job->failure)
		json_set_str(json_get(candidate, "worker"), "failure", job->failure->message);
}

void model_write_test(Asker *asker, const Assignment *assignment, guint index, bool with_builtin)
{
	g_auto(Job) job = job_new(asker, assignment, index);

	if (!job.failure && with_builtin)
		offer_builtin(&job, nullptr);
	if (!job.failure && wants_more(&job))
		consult_model(&job);
	hand_in(&job);
}

void model_show_prompt(const Assignment *assignment, guint index)
{
	g_auto(Job) job = job_new(nullptr, assignment, index);
	cJSON *prompt = job.failure ? nullptr : prompt_new(PROMPT_TEST, &job.alone, &job.failure);

	if (prompt)
		json_set(job.record, "prompt", prompt);
	else
		record_stop_error(job.record, job.failure);
}

void model_close(void)
{
	exemplar_close();
	rehearsal_close();
}
