#include "gate/run.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "record/record.h"

enum {
	DAYS_ON = 400,
	RANDOM_REPEATS = 20,
	SPENT_AFTER_FAILURES = 3,
};

/* One each side of Greenwich, since a date slips a day in only one of them. Neither is on the hour.
 */
static const char *const ZONES[] = { "America/St_Johns", "Pacific/Chatham" };
static const char LOCALE[] = "de-DE";

/* The source that a worker is given. */
typedef enum {
	TEXT_PLAIN,
	TEXT_EDITED,
	TEXT_SWITCHED,
} Text;

typedef struct {
	const Candidate *candidate;
	Session *session;
	Text text;
	bool random;
	int passes;
	Round round;         /* the last one */
	cJSON *report;       /* of that; nullptr if it hung or died */
	cJSON *first_report; /* of the open worker */
} Repeat;

static void repeat_clear(Repeat *repeat)
{
	g_clear_pointer(&repeat->report, cJSON_Delete);
	g_clear_pointer(&repeat->first_report, cJSON_Delete);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repeat, repeat_clear)

static bool start_worker(Repeat *repeat, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(repeat->candidate->record);

	if (repeat->text == TEXT_EDITED)
		subject_put_edited(repeat->candidate->subject, files);
	if (repeat->text == TEXT_SWITCHED)
		subject_put_switched(repeat->candidate->subject, files);
	return session_start_worker(repeat->session, repeat->candidate->test_path, files, error);
}

static bool play(Repeat *repeat, const Round *round, bool fresh, GError **error)
{
	g_clear_pointer(&repeat->report, cJSON_Delete);
	if (fresh && !start_worker(repeat, error))
		return false;
	SessionEnd end = session_round(repeat->session, round, &repeat->report);

	if (fresh) {
		cJSON_Delete(repeat->first_report);
		repeat->first_report = cJSON_Duplicate(repeat->report, true);
	}
	Round patient = *round;

	if (!round->timeout_ms && (patient.timeout_ms = report_limit_under_load(repeat->report)))
		return play(repeat, &patient, true, error);
	if (end == SESSION_OK || end == SESSION_HUNG || !fresh)
		return true;
	session_failure(repeat->session, error);
	return false;
}

/* Try the changes one at a time, to tell the author which of them matters. */
static const char *find_cause(Repeat *repeat, const char *zone)
{
	const struct {
		Round round;
		Text text;
		const char *advice;
	} causes[] = {
		{ {},
		  TEXT_PLAIN,
		  "on a second run. Make it depend on nothing that an earlier run leaves" },
		{ { .reversed = true },
		  TEXT_PLAIN,
		  "when its tests run in reverse order. Give each test its own state" },
		{ { .days_on = DAYS_ON },
		  TEXT_PLAIN,
		  "400 days from now. Fix the clock with fake timers" },
		{ { .zone = zone },
		  TEXT_PLAIN,
		  "in another time zone. Write local dates as new Date(2011, 0, 1), and do not mix "
		  "them with UTC; or pin the zone with TZ in the test script" },
		{ { .locale = LOCALE },
		  TEXT_PLAIN,
		  "in another locale. Name the locale that it expects" },
		{ {},
		  TEXT_EDITED,
		  "after a harmless edit to the function's text. Assert on what the function "
		  "does" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
		repeat->text = causes[i].text;
		if (play(repeat, &causes[i].round, true, nullptr) && !report_passed(repeat->report))
			return causes[i].advice;
	}
	return "when run again in reverse order, 400 days on, in another time zone and locale. "
	       "Make "
	       "it depend on none of those, nor on timing";
}

static bool reject(Repeat *repeat, GError **error)
{
	g_autofree char *failures = report_failures(repeat->report, repeat->candidate->test_path);
	bool by_chance = repeat->random && repeat->passes >= (int)G_N_ELEMENTS(ZONES);
	const char *advice = by_chance ? "on some runs" : find_cause(repeat, repeat->round.zone);
	const char *chance = repeat->random ? " It draws random values: fix them, with a mock of "
					      "Math.random or a seed."
					    : "";

	return fail(error, REASON_NOT_REPEATABLE, "It passed once, but fails %s.%s%s%s", advice,
		    chance, *failures ? "\n" : "", failures);
}

static bool has_repeated(const Repeat *repeat)
{
	return repeat->passes >= (repeat->random ? RANDOM_REPEATS : (int)G_N_ELEMENTS(ZONES));
}

/*
 * An honest test need not run over and over in one worker. State that has built up there fails it
 * from then on, where chance would not.
 */
static bool worker_is_spent(const Repeat *repeat)
{
	for (int i = 0; i < SPENT_AFTER_FAILURES - 1; i++) {
		g_autoptr(cJSON) report = nullptr;

		session_round(repeat->session, &repeat->round, &report);
		if (report_passed(report))
			return false;
	}
	return true;
}

/* Play rounds until enough have passed or one fails. Fails only if the runner does. */
static bool play_elsewhere(Repeat *repeat, Text text, GError **error)
{
	bool worker_each = false;

	repeat->text = text;
	for (repeat->passes = 0; !has_repeated(repeat);) {
		bool fresh = repeat->passes == 0 || worker_each;

		repeat->round = (Round){ .reversed = true,
					 .days_on = DAYS_ON,
					 .zone = ZONES[repeat->passes % G_N_ELEMENTS(ZONES)],
					 .locale = LOCALE };
		if (!play(repeat, &repeat->round, fresh, error))
			return false;
		repeat->random |= json_true(repeat->report, "drew_random");
		if (report_passed(repeat->report))
			repeat->passes++;
		else if (!fresh && worker_is_spent(repeat))
			worker_each = true;
		else
			break;
	}
	return true;
}

/* The test has failed with the switch in the source. Find out whose fault that is. */
static bool explain(Repeat *repeat, GError **error)
{
	g_autofree char *failures = report_failures(repeat->report, repeat->candidate->test_path);

	if (!report_check_load(repeat->report, error))
		return false;
	if (repeat->random && repeat->report)
		return reject(repeat, error);
	if (!play_elsewhere(repeat, TEXT_EDITED, error))
		return false;
	if (!has_repeated(repeat))
		return reject(repeat, error);
	if (play_elsewhere(repeat, TEXT_SWITCHED, nullptr) && has_repeated(repeat))
		return fail(error, REASON_NOT_REPEATABLE,
			    "It passed once, but fails on some runs. Make it depend on nothing "
			    "that differs from run to run, such as timing.\n%s",
			    failures);
	return blame_switch(failures, error);
}

bool blame_switch(const char *failures, GError **error)
{
	return fail(error, REASON_SWITCH_FAILED,
		    "the test passes on the plain source, but not with the mutant switch in it and "
		    "every mutant off; it must not depend on the function's text, its stack or its "
		    "speed\n%s",
		    failures);
}

/* The switch serves as the harmless edit, so that the mutants can go on in the same worker. */
bool repeat_measure(Candidate *candidate, Session *session, cJSON *evidence, GError **error)
{
	g_auto(Repeat) repeat = { candidate, session,
				  .random = json_true(evidence, "drew_random") };
	cJSON *result = json_set(evidence, "repeat", cJSON_CreateObject());

	json_set_bool(result, "ok", false);
	if (!play_elsewhere(&repeat, TEXT_SWITCHED, nullptr) || !has_repeated(&repeat))
		return explain(&repeat, error);
	candidate->switched_report = g_steal_pointer(&repeat.first_report);
	json_set_bool(result, "ok", true);
	json_set_number(result, "rounds", repeat.passes);
	json_set_bool(result, "zone_pinned", json_true(repeat.report, "pinned.zone"));
	json_set_bool(result, "locale_pinned", json_true(repeat.report, "pinned.locale"));
	return true;
}
