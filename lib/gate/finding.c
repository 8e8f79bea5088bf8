#include "gate/finding.h"

#include "base/text.h"

const char *mutant_status_word(MutantStatus status)
{
	static const char *const words[] = { "invalid", "no_coverage", "missed",
					     "crashed", "killed",      "timeout" };

	return words[status];
}

/*
 * Each throw is noted with the number of assertions before it, in order. One is new unless the
 * original had thrown as often by that point.
 */
static bool threw_anew(const cJSON *part, const cJSON *original_part)
{
	const cJSON *original = json_first(json_get(original_part, "trace.throws"));

	json_each (position, json_get(part, "trace.throws")) {
		if (!original || original->valueint > position->valueint)
			return true;
		original = original->next;
	}
	return false;
}

static bool asserts_value(const cJSON *site, const cJSON *failure)
{
	const char *strength = json_str(site, "strength");

	return text_is(strength, "value") ||
	       (text_is(strength, "truthy") && json_true(failure, "on_boolean"));
}

static bool spans_line(const cJSON *site, const cJSON *place)
{
	int line = json_int(place, "line", 0);

	return json_int(site, "line", 0) <= line && line <= json_int(site, "end_line", 0);
}

static bool spans(const cJSON *site, const cJSON *place)
{
	int line = json_int(place, "line", 0), column = json_int(place, "column", 0);

	return spans_line(site, place) &&
	       (line > json_int(site, "line", 0) || column >= json_int(site, "column", 0)) &&
	       (line < json_int(site, "end_line", 0) || column < json_int(site, "end_column", 0));
}

/* The innermost that spans the place. A source map may be right only about the line. */
static const cJSON *site_at(const cJSON *place, const cJSON *failure, const cJSON *assertions)
{
	const cJSON *spanning = nullptr, *best_on_line = nullptr;

	json_each (site, assertions) {
		if (spans(site, place))
			spanning = site;
		if (spans_line(site, place) && (!best_on_line || asserts_value(site, failure)))
			best_on_line = site;
	}
	return spanning ? spanning : best_on_line;
}

/* The innermost place on the stack that is in an assertion decides. */
static bool failed_on_value(const cJSON *failure, const cJSON *assertions)
{
	json_each (place, json_get(failure, "places")) {
		const cJSON *site = site_at(place, failure, assertions);

		if (site)
			return asserts_value(site, failure);
	}
	return true;
}

/* `part` is a test, or the report itself for what happened outside tests. */
static Finding finding_of_part(const cJSON *part, int index, bool threw, const cJSON *assertions)
{
	const cJSON *failure = json_first(json_get(part, "errors"));
	const char *kind = json_str(failure, "kind");

	if (!failure)
		return (Finding){ MUTANT_MISSED, .test = -1 };
	if (text_is(kind, "timeout"))
		return (Finding){ MUTANT_TIMEOUT, .test = index };
	if (threw || !text_is(kind, "assertion"))
		return (Finding){ MUTANT_CRASHED, .test = index };
	return (Finding){ MUTANT_KILLED, failed_on_value(failure, assertions), .test = index,
			  .line = json_int(json_first(json_get(failure, "places")), "line", 0) };
}

static bool outranks(Finding finding, Finding other)
{
	if (finding.status != other.status)
		return finding.status > other.status;
	if (finding.by_value != other.by_value)
		return finding.by_value;
	return other.blanked && !finding.blanked;
}

static bool has_more_blanks(const cJSON *part, const cJSON *original_part)
{
	return json_int(part, "trace.blanks", 0) > json_int(original_part, "trace.blanks", 0);
}

Finding finding_of(const cJSON *report, const cJSON *baseline, const cJSON *assertions)
{
	bool threw_outside = threw_anew(report, baseline);
	bool blanked_outside = has_more_blanks(report, baseline);
	Finding best = finding_of_part(report, -1, threw_outside, assertions);
	const cJSON *original = json_first(json_get(baseline, "tests"));
	int index = 0;

	best.blanked = blanked_outside;
	json_each (test, json_get(report, "tests")) {
		/* A kill stands though a later test hangs. No test starts after a runaway. */
		if (best.by_value && !text_is(json_str(test, "state"), "skipped"))
			return best;
		bool threw = threw_outside || threw_anew(test, original);
		Finding finding = finding_of_part(test, index++, threw, assertions);

		finding.blanked = blanked_outside || has_more_blanks(test, original);
		if (outranks(finding, best))
			best = finding;
		original = original ? original->next : nullptr;
	}
	if (json_true(report, "ran_away"))
		return (Finding){ MUTANT_TIMEOUT, .test = best.test };
	return best;
}

static bool timed_out(const cJSON *part)
{
	return text_is(json_str(json_first(json_get(part, "errors")), "kind"), "timeout");
}

bool timeout_is_doubtful(const cJSON *report)
{
	if (json_true(report, "ran_away"))
		return false;
	json_each (test, json_get(report, "tests"))
		if (timed_out(test) && !json_true(test, "stalled"))
			return true;
	return timed_out(report);
}
