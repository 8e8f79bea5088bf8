#include "verdict/route.h"

#include "base/text.h"
#include "verdict/score.h"

constexpr double REVIEW_BELOW_SCORE = 0.6;

enum {
	MAX_RETRIES = 1
};

typedef struct {
	const char *to, *why;
} Route;

/* A test that only adds to the project's own is judged together with them. */
static double joint_score(const cJSON *record)
{
	g_autoptr(cJSON) fresh = score_new_catches(record);
	int valid = json_int(record, "existing.valid", 0);

	if (!valid)
		return json_number(record, "mutation.score", 0);
	return (double)(json_count(record, "existing.caught") + cJSON_GetArraySize(fresh)) / valid;
}

static Route route_survivor(const cJSON *record)
{
	if (joint_score(record) < REVIEW_BELOW_SCORE)
		return (Route){ "review",
				"it survived with a score below " G_STRINGIFY(REVIEW_BELOW_SCORE) };
	return (Route){ "accept", "it survived" };
}

static Route route_rejected(const cJSON *record)
{
	const char *worker = json_str(record, "candidate.worker.name");

	if (text_is(json_str(record, "kind"), "merge"))
		return (Route){ "drop", "its parts are tried in smaller groups" };
	if (json_true(record, "task.given") || text_is(worker, "given"))
		return (Route){ "escalate", "only its author can mend a given test" };
	if (text_is(worker, "builtin"))
		return (Route){ "escalate", "builtin would write the same test again" };
	if (json_int(record, "attempt", 0) >= MAX_RETRIES)
		return (Route){ "escalate", "its retry was rejected too" };
	if (!json_str(record, "verdict.feedback"))
		return (Route){ "escalate", "with no feedback, a retry would get the same prompt" };
	return (Route){ "retry", "the worker may mend it, given the gate's feedback" };
}

static Route choose(const cJSON *record)
{
	const char *outcome = json_str(record, "verdict.outcome");

	if (text_is(outcome, "survived"))
		return route_survivor(record);
	if (text_is(outcome, "rejected"))
		return route_rejected(record);
	if (text_is(outcome, "skipped"))
		return (Route){ "drop", "no candidate was made" };
	if (text_is(outcome, "unmeasured"))
		return (Route){ "escalate", "it was not measured, which no retry would mend" };
	return (Route){ "escalate", "it has no verdict; put sc-verdict before sc-route" };
}

void route_record(cJSON *record)
{
	Route chosen = choose(record);
	cJSON *route = json_set(record, "route", cJSON_CreateObject());

	json_set_str(route, "to", chosen.to);
	json_set_str(route, "why", chosen.why);
}
