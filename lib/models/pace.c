#include "models/pace.h"

#include "models/store.h"

#include <unistd.h>

enum {
	SLOW_BELOW_PERCENT = 70,
	PATIENCE_S = 120,
};

/* {since, until}: when the latest unbroken series of slow answers began and ended. */
static char *slow_path(const char *run)
{
	return g_build_filename(run, "slow.json", nullptr);
}

bool pace_set_baseline(const char *identity, Pace pace, GError **error)
{
	g_autofree char *path = store_path_for("baselines", identity);
	g_autoptr(cJSON) baseline = cJSON_CreateObject();

	json_set_number(baseline, "reading", pace.reading);
	json_set_number(baseline, "writing", pace.writing);
	return json_write_file(path, baseline, error);
}

static void note_slow_answer(const char *run, double seconds)
{
	g_autofree char *path = slow_path(run);
	g_autoptr(cJSON) before = json_read_file(path), slow = cJSON_CreateObject();
	double now = (double)g_get_real_time() / G_USEC_PER_SEC;

	json_set_number(slow, "since", json_number(before, "since", now - seconds));
	json_set_number(slow, "until", now);
	json_write_file(path, slow, nullptr);
}

void pace_note(const char *identity, const cJSON *answer)
{
	const char *run = g_getenv("SIDECREW_RUN");
	g_autofree char *path = store_path_for("baselines", identity);
	g_autoptr(cJSON) baseline = run ? json_read_file(path) : nullptr;

	if (!baseline)
		return;
	double seconds = json_number(answer, "seconds", 0);
	double expected = json_number(answer, "usage.prompt_tokens", 0) /
				  json_number(baseline, "reading", 1) +
			  json_number(answer, "usage.completion_tokens", 0) /
				  json_number(baseline, "writing", 1);

	if (expected * 100 < seconds * SLOW_BELOW_PERCENT)
		note_slow_answer(run, seconds);
	else
		pace_forget(run);
}

bool pace_is_lost(const char *run)
{
	g_autofree char *path = slow_path(run);
	g_autoptr(cJSON) slow = json_read_file(path);

	return json_number(slow, "until", 0) - json_number(slow, "since", 0) >= PATIENCE_S;
}

void pace_forget(const char *run)
{
	g_autofree char *path = slow_path(run);

	unlink(path);
}
