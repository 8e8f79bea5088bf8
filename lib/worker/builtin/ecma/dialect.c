#include "worker/builtin/ecma/dialect.h"

#include "base/text.h"

#define EXPECT_DIALECT(TOOLS)                                                                      \
	.expect = "expect", .tools = TOOLS, .is = "expect(%1).toBe(%2)",                           \
	.equals = "expect(%1).toStrictEqual(%2)", .equals_loosely = "expect(%1).toEqual(%2)",      \
	.is_undefined = "expect(%1).toBeUndefined()", .is_null = "expect(%1).toBeNull()",          \
	.has_tables = true, .not_called = "expect(%1).not.toHaveBeenCalled()",                     \
	.matches = "expect(%1).toMatchObject(%2)", .throws = "expect(() => %1).toThrow(%2)",       \
	.rejects = "await expect(%1).rejects.toThrow(%2)",                                         \
	.called_times = "expect(%1).toHaveBeenCalledTimes(%2)", .calls = "%1.mock.calls",          \
	.spy = TOOLS ".fn(%1)", .answer = TOOLS ".spyOn(%1, %2).mockImplementation(%3)",           \
	.fix_random = TOOLS ".spyOn(Math, \"random\").mockReturnValue(%1)",                        \
	.fix_timers = TOOLS ".useFakeTimers()", .fix_clock = TOOLS ".useFakeTimers({ now: %1 })",  \
	.wait = TOOLS ".advanceTimersByTime(%1)",                                                  \
	.wait_async = "await " TOOLS ".advanceTimersByTimeAsync(%1)",                              \
	.run_timers = TOOLS ".runAllTimersAsync()", .restore_timers = TOOLS ".useRealTimers()",    \
	.restore_mocks = TOOLS ".restoreAllMocks()", .clear_mocks = TOOLS ".clearAllMocks()"

#define STAND_IN(TOOLS) TOOLS ".spyOn(%1, %2).mockReturnValue(undefined%3)"
#define CALLED_WITH "expect(%1).toHaveBeenCalledWith(%2)"
#define JEST_LOADER                                                                                \
	"load: (path) => (typeof require === 'function' ? require(path) : import(path)), "         \
	"forget: () => jest.resetModules()"

static const Dialect vitest = {
	EXPECT_DIALECT("vi"),
	.has_bare_spies = true,
	.stand_in = STAND_IN("vi"),
	.called_with = CALLED_WITH,
	.loader =
		"load: (path) => import(/* @vite-ignore */ path), forget: () => vi.resetModules()",
};

static const Dialect jest = { EXPECT_DIALECT("jest"), .has_bare_spies = true,
			      .stand_in = "jest.spyOn(%1, %2).mockImplementation()",
			      .called_with = CALLED_WITH, .loader = JEST_LOADER };

/* Its own types hold toHaveBeenCalledWith to the parameters that a stub declares: none. */
static const Dialect typed_jest = { EXPECT_DIALECT("jest"), .stand_in = STAND_IN("jest"),
				    .loader = JEST_LOADER };

static const Dialect node = {
	.expect = "assert",
	.tools = "mock",
	.loader = "load: (path) => (typeof require === 'function' ? require(path) : import(path)), "
		  "forget: () => {}",
	.is = "assert.equal(%1, %2)",
	.is_undefined = "assert.equal(%1, undefined)",
	.is_null = "assert.equal(%1, null)",
	.not_called = "assert.equal(%1.mock.callCount(), 0)",
	.equals = "assert.deepEqual(%1, %2)",
	.equals_loosely = "assert.deepEqual(structuredClone(%1), %2)",
	.throws = "assert.throws(() => %1, { message: %2 })",
	.rejects = "await assert.rejects(%1, { message: %2 })",
	.called_times = "assert.equal(%1.mock.callCount(), %2)",
	.calls = "%1.mock.calls.map((call) => call.arguments)",
	.spy = "mock.fn(%1)",
	.stand_in = "mock.method(%1, %2, () => undefined)",
	.answer = "mock.method(%1, %2, %3)",
	.fix_random = "mock.method(Math, \"random\", () => %1)",
	.fix_timers = "mock.timers.enable()",
	.fix_clock = "mock.timers.enable({ now: %1 })",
	.wait = "mock.timers.tick(%1)",
	.wait_async = "mock.timers.tick(%1)",
	.run_timers = "mock.timers.runAll()",
	.restore_timers = "mock.timers.reset()",
	.restore_mocks = "mock.restoreAll()",
};

const Dialect *dialect_of(const Style *style)
{
	if (text_is(style->framework, "vitest"))
		return &vitest;
	if (text_is(style->framework, "node:test"))
		return &node;
	return style->typescript && !style->globals ? &typed_jest : &jest;
}

const char *phrase(Arena *arena, const char *pattern, const char *const *parts)
{
	GString *out = g_string_new(nullptr);

	for (const char *at = pattern; *at; at++)
		if (*at == '%')
			g_string_append(out, parts[*++at - '1']);
		else
			g_string_append_c(out, *at);
	return arena_keep(arena, g_string_free(out, false));
}

const char *step_text(Arena *arena, const Step *step, const char *subject, const char *result,
		      const Rendering *rendering)
{
	const char *base = step->kind == STEP_ON_SUBJECT  ? subject
			   : step->kind == STEP_ON_RESULT ? result
							  : "";

	return arena_printf(arena, "%s%s", base, value_definition(arena, step->value, rendering));
}

static bool holds_any(const char *text, const char *const *pieces)
{
	for (; text && *pieces; pieces++)
		if (strstr(text, *pieces))
			return true;
	return false;
}

bool error_is_accident(const cJSON *error)
{
	const char *name = json_str(error, "name"), *code = json_str(error, "code");

	if (!error)
		return false;
	if (text_in(name, STRINGS("ReferenceError", "URIError", "InvalidCharacterError",
				  "DataCloneError")) ||
	    g_str_has_prefix(code, "ERR_INVALID") ||
	    text_in(code, STRINGS("ERR_OUT_OF_RANGE", "ENOENT", "EISDIR", "EROFS", "EACCES")))
		return true;
	return text_in(name, STRINGS("TypeError", "RangeError", "SyntaxError")) &&
	       holds_any(json_str(error, "excerpt"),
			 STRINGS("Cannot read propert", "Cannot set propert", "Cannot destructure",
				 "Cannot convert", "Cannot use 'in'", "Cannot create property",
				 "Cannot assign to", "Cannot mix BigInt", "Cannot define property",
				 "Cannot add property", "cannot be converted to",
				 "is not a function", "is not iterable", "is not async iterable",
				 "is not a constructor", "is not an object", "is not callable",
				 "called on ", "Reduce of empty", "Invalid array length",
				 "Invalid string length", "Invalid time value",
				 "Invalid count value", "Invalid typed array", "Invalid code point",
				 "Invalid regular expression", "Invalid value used", "Invalid URL",
				 "Maximum call stack", "outside the bounds", "JSON",
				 "Division by zero", "digits argument", "radix must",
				 "Right-hand side", "Failed to ", "Property description",
				 "Object prototype may", "Iterator value", "Incorrect locale",
				 "Invalid time zone", "Invalid currency", "too many timers"));
}

bool error_is_environment(const cJSON *error)
{
	return error && (!text_is(json_str(error, "name"), "TypeError") ||
			 !holds_any(json_str(error, "excerpt"),
				    STRINGS("Cannot read propert", "Cannot set propert",
					    "Cannot destructure", "Reduce of empty")));
}

bool text_shows_accident(const char *text, const Hints *hints)
{
	const char *const *marks =
		STRINGS("NaN", "undefined", "[object Object]", "Invalid Date", "=>", "\\ud8");

	for (; text && *text == '"' && *marks; marks++) {
		bool is_meant = false;

		array_each (Value, string, hints->strings)
			is_meant |= strstr(string->text, *marks) != nullptr;
		if (!is_meant && strstr(text, *marks))
			return true;
	}
	return false;
}

int text_untidiness(const char *text)
{
	int cost = 0;

	/* Long fractions, and dates that no reader would expect. */
	for (const char *at = text; at && (at = strchr(at, '.')); at++)
		cost += strspn(at + 1, "0123456789") > 6 ? 12 : 0;
	if (holds_any(text, STRINGS("Infinity", "\\u")))
		cost += 12;
	if (text && strstr(text, "new Date(") && !strstr(text, "new Date(20") &&
	    !strstr(text, "new Date(\"20"))
		cost += 30;
	return cost + (text ? (int)strlen(text) / 16 : 0);
}
