#include "gate/run.h"

#include "base/file.h"
#include "base/text.h"
#include "gate/report.h"
#include "record/record.h"

enum {
	DAYS_ON = 400,
	RANDOM_REPEATS = 20,
};

/* One each side of Greenwich, since a date slips a day in only one of them. Neither is on the hour.
 */
static const char *const ZONES[] = { "America/St_Johns", "Pacific/Chatham" };
static const char LOCALE[] = "de-DE";

typedef struct {
	const Candidate *candidate;
	Session *session;
	bool edited;   /* give the next worker the harmlessly edited source */
	cJSON *report; /* of the last round; NULL if it hung or died */
} Repeat;

static void repeat_clear(Repeat *repeat)
{
	g_clear_pointer(&repeat->report, cJSON_Delete);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repeat, repeat_clear)

static bool start_worker(Repeat *repeat, GError **error)
{
	g_autoptr(GPtrArray) files = record_files(repeat->candidate->record);

	if (repeat->edited)
		subject_put_edited(repeat->candidate->subject, files);
	return session_start_worker(repeat->session, repeat->candidate->test_path, files, error);
}

static bool play(Repeat *repeat, const Round *round, bool fresh, GError **error)
{
	repeat_clear(repeat);
	if (fresh && !start_worker(repeat, error))
		return false;
	SessionEnd end = session_round(repeat->session, round, &repeat->report);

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
		bool edited;
		const char *advice;
	} causes[] = {
		{ { 0 },
		  false,
		  "on a second run. Make it depend on nothing that an earlier run leaves" },
		{ { .reversed = true },
		  false,
		  "when its tests run in reverse order. Give each test its own state" },
		{ { .days_on = DAYS_ON },
		  false,
		  "400 days from now. Fix the clock with fake timers" },
		{ { .zone = zone },
		  false,
		  "in another time zone. Write local dates as new Date(2011, 0, 1), and do not mix "
		  "them with UTC" },
		{ { .locale = LOCALE },
		  false,
		  "in another locale. Name the locale that it expects" },
		{ { 0 },
		  true,
		  "after a harmless edit to the function's text. Assert on what the function "
		  "does" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
		repeat->edited = causes[i].edited;
		if (play(repeat, &causes[i].round, true, NULL) && !report_passed(repeat->report))
			return causes[i].advice;
	}
	return "when run again in reverse order, 400 days on, in another time zone and locale. "
	       "Make "
	       "it depend on none of those, nor on timing";
}

static bool reject(Repeat *repeat, const Round *round, bool random, GError **error)
{
	g_autofree char *failures = report_failures(repeat->report, repeat->candidate->test_path);
	const char *advice = random ? "on some runs, and it draws random values. Fix them, with a "
				      "mock of Math.random or a seed"
				    : find_cause(repeat, round->zone);

	return fail(error, REASON_NOT_REPEATABLE, "It passed once, but fails %s.%s%s", advice,
		    *failures ? "\n" : "", failures);
}

static void describe(cJSON *evidence, const cJSON *report, int rounds)
{
	json_set_bool(evidence, "ok", true);
	json_set_number(evidence, "rounds", rounds);
	json_set_bool(evidence, "zone_pinned", json_true(report, "pinned.zone"));
	json_set_bool(evidence, "locale_pinned", json_true(report, "pinned.locale"));
}

bool repeat_measure(const Candidate *candidate, Session *session, cJSON *evidence, GError **error)
{
	g_auto(Repeat) repeat = { candidate, session, true, NULL };
	cJSON *result = json_set(evidence, "repeat", cJSON_CreateObject());
	bool random = json_true(evidence, "drew_random");
	bool worker_each = false;
	int passes = 0;

	json_set_bool(result, "ok", false);
	while (passes < (random ? RANDOM_REPEATS : (int)G_N_ELEMENTS(ZONES))) {
		Round round = { .reversed = true,
				.days_on = DAYS_ON,
				.zone = ZONES[passes % G_N_ELEMENTS(ZONES)],
				.locale = LOCALE };
		bool fresh = passes == 0 || worker_each;

		if (!play(&repeat, &round, fresh, error))
			return false;
		random |= json_true(repeat.report, "drew_random");
		if (report_passed(repeat.report))
			passes++;
		else if (!fresh && passes == 1)
			worker_each = true; /* an honest test need not run twice in one worker */
		else
			return reject(&repeat, &round, random, error);
	}
	describe(result, repeat.report, passes);
	return true;
}
