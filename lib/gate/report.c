#include "gate/report.h"

#include "base/error.h"
#include "base/text.h"

enum {
	MAX_FAILURES_SHOWN = 5,
	MAX_NAME_CHARS = 100,
	MAX_MESSAGE_CHARS = 400,
	MAX_LIMIT_MS = 120000,
};

int report_count(const cJSON *report, const char *state)
{
	int count = 0;

	json_each (test, json_get(report, "tests"))
		count += text_is(json_str(test, "state"), state);
	return count;
}

bool report_is_clean(const cJSON *report)
{
	return report && report_count(report, "failed") == 0 && json_count(report, "errors") == 0;
}

bool report_passed(const cJSON *report)
{
	return report_is_clean(report) && report_count(report, "passed") > 0;
}

static void append_failure(GString *text, const char *path, const char *name, const cJSON *failure)
{
	const cJSON *line = json_get(json_first(json_get(failure, "places")), "line");
	const char *full = json_str(failure, "message");
	g_autofree char *message = text_one_line(full ? full : "failed", MAX_MESSAGE_CHARS);
	g_autofree char *short_name = name ? text_one_line(name, MAX_NAME_CHARS) : nullptr;

	g_string_append_printf(text, "%s  %s", text->len ? "\n" : "", path);
	if (cJSON_IsNumber(line))
		g_string_append_printf(text, ":%d", line->valueint);
	if (short_name)
		g_string_append_printf(text, ": \"%s\": %s", short_name, message);
	else
		g_string_append_printf(text, ": outside any test: %s", message);
}

char *report_failures(const cJSON *report, const char *test_path)
{
	GString *text = g_string_new(nullptr);
	int count = 0;

	json_each (failure, json_get(report, "errors"))
		if (count++ < MAX_FAILURES_SHOWN)
			append_failure(text, test_path, nullptr, failure);
	json_each (test, json_get(report, "tests")) {
		const cJSON *failure = json_first(json_get(test, "errors"));

		if (failure && count++ < MAX_FAILURES_SHOWN)
			append_failure(text, test_path, json_str(test, "name"), failure);
	}
	if (count > MAX_FAILURES_SHOWN)
		g_string_append_printf(text, "\n  and %d more", count - MAX_FAILURES_SHOWN);
	return g_string_free(text, FALSE);
}

int report_calls(const cJSON *report, int target)
{
	const cJSON *calls = cJSON_GetArrayItem(json_get(report, "calls"), target);

	return calls ? calls->valueint : 0;
}

/* Each runner's message begins with the limit that ran out. */
static double limit_exceeded(const cJSON *test)
{
	const cJSON *failure = json_first(json_get(test, "errors"));
	const char *message = json_str(failure, "message");
	const char *digits = message ? strpbrk(message, "0123456789") : nullptr;

	return digits && text_is(json_str(failure, "kind"), "timeout")
		       ? g_ascii_strtod(digits, nullptr)
		       : 0;
}

int report_limit_under_load(const cJSON *report)
{
	json_each (test, json_get(report, "tests")) {
		double limit = limit_exceeded(test), ms = json_number(test, "ms", 0);
		double own_ms = MAX(1, ms - json_number(test, "starved_ms", 0));

		/* The load may grow, hence twice. A slight one explains nothing. */
		if (own_ms < limit && own_ms < ms * 3 / 4 && !json_true(test, "stalled"))
			return (int)MIN(2 * limit * ms / own_ms, MAX_LIMIT_MS);
	}
	return 0;
}

bool report_check_load(const cJSON *report, GError **error)
{
	return !report_limit_under_load(report) || fail(error, REASON_RUNNER_FAILED,
							"a test ran out of time while it waited "
							"for a processor; try again with a smaller "
							"-j, or when the machine is less busy");
}
