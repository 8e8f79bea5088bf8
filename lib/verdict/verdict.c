#include "verdict/verdict.h"

#include "base/text.h"
#include "record/record.h"
#include "verdict/evidence.h"
#include "verdict/score.h"

enum {
	MAX_MUTANTS_SHOWN = 8,
	MAX_CODE_CHARS = 60,
};

typedef struct {
	const cJSON *record;
	const cJSON *mutants;
	const cJSON *target; /* the one that the verdict is about, if there is one */
	GString *message;
} Judgement;

G_GNUC_PRINTF(3, 4)
static Reason say(Judgement *judgement, Reason reason, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_string_append_vprintf(judgement->message, format, arguments);
	va_end(arguments);
	return reason;
}

static const char *text_of(const cJSON *object, const char *path)
{
	const char *text = json_str(object, path);

	return text ? text : "";
}

static void list_unnoticed(Judgement *judgement)
{
	int count = 0;

	json_each (mutant, judgement->mutants) {
		const char *status = json_str(mutant, "status");

		if (!mutant_is_in(mutant, judgement->target) || json_true(mutant, "whole_body") ||
		    mutant_was_caught_before(judgement->record, mutant) ||
		    !text_in(status, STRINGS("missed", "no_coverage")) ||
		    count++ >= MAX_MUTANTS_SHOWN)
			continue;
		g_autofree char *from = text_one_line(text_of(mutant, "original"), MAX_CODE_CHARS);
		g_autofree char *to = text_one_line(text_of(mutant, "replacement"), MAX_CODE_CHARS);

		g_string_append_printf(judgement->message, "\n  %s:%d  %s  ->  %s%s",
				       text_of(mutant, "file"), json_int(mutant, "line", 0), from,
				       to, text_is(status, "missed") ? "" : "  (never run)");
	}
	if (count > MAX_MUTANTS_SHOWN)
		g_string_append_printf(judgement->message, "\n  %d more: sidecrew report",
				       count - MAX_MUTANTS_SHOWN);
}

static Reason judge_uncalled(Judgement *judgement)
{
	const char *file = text_of(judgement->target, "file");

	if (json_true(judgement->target, "imported") && !json_true(judgement->target, "loaded"))
		return say(
			judgement, REASON_TARGET_NOT_LOADED,
			"the test imports %s, but the runner never loaded that file; an alias or a "
			"package's exports may lead to a built copy, so import the source by its "
			"path",
			file);
	return say(judgement, REASON_TARGET_NOT_CALLED,
		   "It never calls %s of %s. Call that function and assert on what it does.",
		   text_of(judgement->target, "function"), file);
}

static void name_weak_check(Judgement *judgement)
{
	const char *path = record_test_path(judgement->record);

	json_each (mutant, judgement->mutants)
		if (path && mutant_is_in(mutant, judgement->target) &&
		    !json_true(mutant, "whole_body") && json_get(mutant, "killed_at")) {
			g_string_append_printf(judgement->message, "%s:%d: ", path,
					       json_int(mutant, "killed_at", 0));
			return;
		}
}

static Reason judge_no_kill(Judgement *judgement, Tally tally)
{
	int noticed = tally.killed + tally.crashed + tally.timeout;
	Reason reason = tally.weak ? REASON_WEAK_ASSERTION : REASON_NO_KILL;

	if (tally.weak) {
		name_weak_check(judgement);
		say(judgement, reason,
		    "It passes, but only checks of type or existence noticed any of %d "
		    "deliberate bugs. Assert on the value itself.",
		    tally_valid(tally));
	} else if (noticed)
		say(judgement, reason,
		    "It passes, but no assertion told a wrong result from a right one. It noticed "
		    "%d of %d deliberate bugs, but only by a thrown error, a hang, or the loss of "
		    "the whole function.",
		    noticed, tally_valid(tally));
	else
		say(judgement, reason,
		    "It passes, but no assertion noticed any of %d deliberate bugs.",
		    tally_valid(tally));
	if (tally.missed + tally.no_coverage > 0)
		say(judgement, reason, " Add an assertion that one of these would break:");
	list_unnoticed(judgement);
	return reason;
}

/* A test that was asked for, to add to a suite, must do so. */
static Reason judge_novelty(Judgement *judgement)
{
	json_each (mutant, judgement->mutants)
		if (mutant_is_new_catch(judgement->record, mutant))
			return REASON_NONE;
	say(judgement, REASON_NOTHING_NEW,
	    "It passes, but the project's tests already catch every bug that it does. Add an "
	    "assertion that one of these would break:");
	list_unnoticed(judgement);
	return REASON_NOTHING_NEW;
}

/* All that a target needs short of a confirmed kill. */
static Reason judge_kills(Judgement *judgement)
{
	Tally tally = tally_of(judgement->mutants, judgement->target);

	if (json_int(judgement->target, "calls", 0) < 1)
		return judge_uncalled(judgement);
	if (tally.countable == 0)
		return say(
			judgement, REASON_NOTHING_TO_MUTATE,
			"%s has no mutant that compiles and could count, so no test of it can be "
			"measured; choose another function with --target",
			text_of(judgement->target, "function"));
	return tally.counted ? judge_novelty(judgement) : judge_no_kill(judgement, tally);
}

static Reason judge_score(Judgement *judgement, const cJSON *scope)
{
	Tally tally = tally_of(judgement->mutants, scope);
	double wanted = json_number(judgement->record, "task.min_score", 0);
	int noticed = tally.killed + tally.crashed + tally.timeout;

	if (tally_score(tally) >= wanted - 1e-9)
		return say(judgement, REASON_NONE, "It catches %d of %d deliberate bugs.", noticed,
			   tally_valid(tally));
	say(judgement, REASON_LOW_SCORE,
	    "It catches %d of %d deliberate bugs: a score of %.2f, where %.2f is required. Add "
	    "assertions that these would break:",
	    noticed, tally_valid(tally), tally_score(tally), wanted);
	list_unnoticed(judgement);
	return REASON_LOW_SCORE;
}

static Reason judge_confirmed(Judgement *judgement, const cJSON *scope)
{
	json_each (id, json_get(judgement->record, "mutation.confirmed"))
		if (mutant_is_in(evidence_mutant(judgement->record, id->valueint), scope))
			return judge_score(judgement, scope);
	return say(
		judgement, REASON_KILL_NOT_CONFIRMED,
		"It failed under the mutant switch, but not when the same bug was written into the "
		"source. Assert on what the function does, and on nothing around it.");
}

/* How near a target came to surviving; the nearest speaks for the file. */
static int nearness(Reason reason)
{
	static const Reason order[] = {
		REASON_TARGET_NOT_CALLED, REASON_NOTHING_TO_MUTATE, REASON_TARGET_NOT_LOADED,
		REASON_NO_KILL,           REASON_WEAK_ASSERTION,    REASON_KILL_NOT_CONFIRMED,
		REASON_LOW_SCORE,
	};
	int place = 0;

	while (place < (int)G_N_ELEMENTS(order) && order[place] != reason)
		place++;
	return place;
}

static Reason judge_target(Judgement *judgement, const cJSON *target)
{
	judgement->target = target;
	g_string_truncate(judgement->message, 0);
	Reason reason = judge_kills(judgement);

	return reason ? reason : judge_confirmed(judgement, target);
}

/* A test survives if it does for one of its targets. */
static Reason judge_test(Judgement *judgement)
{
	const cJSON *best = nullptr;
	int best_nearness = -1;

	json_each (target, json_get(judgement->record, "mutation.targets")) {
		int near = nearness(judge_target(judgement, target));

		if (near > best_nearness) {
			best = target;
			best_nearness = near;
		}
	}
	return judge_target(judgement, best);
}

/* A merge must keep a kill in every target. Each part had one confirmed, so one more is enough. */
static Reason judge_merge(Judgement *judgement)
{
	json_each (target, json_get(judgement->record, "mutation.targets")) {
		judgement->target = target;
		Reason reason = judge_kills(judgement);

		if (reason)
			return reason;
	}
	judgement->target = nullptr;
	return judge_confirmed(judgement, nullptr);
}

static Reason judge_stopped(Judgement *judgement)
{
	Reason reason = reason_from_word(json_str(judgement->record, "stopped.reason"));
	const char *stage = text_of(judgement->record, "stopped.stage");
	const char *message = json_str(judgement->record, "stopped.message");

	if (!reason)
		return say(
			judgement, REASON_BAD_EVIDENCE,
			"stage '%s' stopped the record for '%s', which is no known reason; use one "
			"from sidecrew-record(5)",
			stage, text_of(judgement->record, "stopped.reason"));
	return message ? say(judgement, reason, "%s", message)
		       : say(judgement, reason, "stopped by %s", stage);
}

static Reason judge(Judgement *judgement)
{
	if (record_is_stopped(judgement->record))
		return judge_stopped(judgement);
	const char *flaw = evidence_flaw(judgement->record);

	if (flaw)
		return say(judgement, REASON_BAD_EVIDENCE,
			   "the record cannot be judged, since %s; send it through every stage, in "
			   "order",
			   flaw);
	return text_is(json_str(judgement->record, "kind"), "merge") ? judge_merge(judgement)
								     : judge_test(judgement);
}

void verdict_decide(cJSON *record)
{
	g_autoptr(GString) message = g_string_new(nullptr);
	Judgement judgement = { record, json_get(record, "mutation.mutants"), nullptr, message };
	Reason reason = judge(&judgement);
	cJSON *verdict = json_set(record, "verdict", cJSON_CreateObject());

	json_set_str(verdict, "outcome", outcome_word(reason_outcome(reason)));
	json_set_str(verdict, "reason", reason_word(reason));
	json_set_str(verdict, "message", message->str);
	/* Nothing about a test is hidden from its author. */
	if (reason_outcome(reason) == OUTCOME_REJECTED)
		json_set_str(verdict, "feedback", message->str);
	if (judgement.target) {
		cJSON *target = json_set(verdict, "target", cJSON_CreateObject());

		json_set_str(target, "file", json_str(judgement.target, "file"));
		json_set_str(target, "function", json_str(judgement.target, "function"));
	}
}
