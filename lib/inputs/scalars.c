#include "inputs/scalars.h"

#include "base/text.h"
#include "inputs/pattern.h"

#include <math.h>

enum {
	MAX_SIZED_STRING = 80,
	MAX_BYTES = 32,
};

/* What is plausible under a name that ends with one of these words. The first is the plainest. */
typedef struct {
	const char *const *endings;
	const char *const *samples;
} Custom;

/* Hosts are under .test, which is reserved and never resolves. */
static const Custom string_customs[] = {
	{ STRINGS("email"), STRINGS("ada@example.test", "Ada.L@Example.test") },
	{ STRINGS("url", "uri", "href", "endpoint", "link", "origin"),
	  STRINGS("https://example.test", "http://example.test/a?b=1#c", "/a/b") },
	{ STRINGS("host", "hostname", "domain"), STRINGS("example.test") },
	{ STRINGS("path", "file", "filename", "dir"),
	  STRINGS("a/b.txt", "b.txt", "a/b/", "a.b.c") },
	{ STRINGS("message", "msg", "text", "title", "description"),
	  STRINGS("hello", "Hello world") },
	{ STRINGS("name"), STRINGS("ada", "Ada Lovelace") },
	{ STRINGS("date", "day", "time"),
	  STRINGS("2024-01-15", "2024-06-15T10:30:45Z", "10:30:45") },
	{ STRINGS("locale", "language", "lang"), STRINGS("en", "en-US") },
	{ STRINGS("version"), STRINGS("1.2.3", "2.0.0") },
	{ STRINGS("color", "colour", "hex"), STRINGS("#ff8000", "#abc") },
	{ STRINGS("json"), STRINGS("{\"a\":1}", "[1]") },
	{ STRINGS("base64", "b64"), STRINGS("aGk=", "aGk") },
};

static const Custom number_customs[] = {
	{ STRINGS("year", "date"), STRINGS("2024", "2023", "2000") },
	{ STRINGS("ms", "delay", "timeout", "duration", "wait"), STRINGS("100", "1000") },
	{ STRINGS("timestamp", "time"), STRINGS("1700000000000", "1700000000000000", "1000") },
};

static const char *customary(Generator *generator, const Custom *customs, size_t count,
			     const char *name)
{
	g_autofree char *lower = g_ascii_strdown(name, -1);

	for (size_t i = 0; i < count; i++)
		for (const char *const *ending = customs[i].endings; *ending; ending++)
			if (g_str_has_suffix(lower, *ending))
				return pick_text(generator, customs[i].samples);
	return nullptr;
}

bool name_suggests_text(Generator *generator, const char *name)
{
	return customary(generator, string_customs, G_N_ELEMENTS(string_customs), name) != nullptr;
}

const Value *hinted_value(Generator *generator, const char *name, ValueKind kind)
{
	const Use *use = hints_use(generator->hints, name);
	const Value *value = use ? pick(generator, use->values) : nullptr;

	return value && value->kind == kind ? value : nullptr;
}

Value *generate_number(Generator *generator, const char *name)
{
	static const double ordinary[] = {
		1, 2, 3, 0, 5, 10, -1, 0.5, 4, 7, 100, 2.5, -3, 12, 1000
	};
	static const double beside[] = { 0, 0, -1, 1 };
	const char *custom =
		customary(generator, number_customs, G_N_ELEMENTS(number_customs), name);
	const Value *hint =
		chance(generator, 45) ? hinted_value(generator, name, VALUE_NUMBER) : nullptr;
	guint reach = chance(generator, 60) ? G_N_ELEMENTS(ordinary) : 4;

	if (!hint && chance(generator, 20))
		hint = pick(generator, generator->hints->numbers);
	if (hint)
		return value_number(generator->arena,
				    hint->number + beside[pick_index(generator, 4)]);
	if (custom && !chance(generator, 40))
		return value_number(generator->arena, g_ascii_strtod(custom, nullptr));
	return value_number(generator->arena, ordinary[pick_index(generator, reach)]);
}

static const char *ordinary_string(Generator *generator)
{
	if (!chance(generator, 50))
		return pick_text(generator, STRINGS("a", "b", "abc"));
	return pick_text(generator,
			 STRINGS("", "", "hello world", "Hello", " a ", "42", "2024", "a-b", "a_b",
				 "a.b", "a,b", "a/b", "fooBar", "ABC", "1.5", "caf\xc3\xa9", "a\nb",
				 "a1", "\xf0\x9f\x98\x80"));
}

/* As long as a number in the code, or nearly. */
static const char *sized_string(Generator *generator)
{
	const Value *size = hinted_value(generator, "length", VALUE_NUMBER);

	if (!size)
		size = pick(generator, generator->hints->numbers);
	if (!size || size->number < 2 || size->number > MAX_SIZED_STRING)
		return nullptr;
	size_t length =
		(size_t)size->number + (chance(generator, 40) ? pick_index(generator, 3) : 1) - 1;
	char *text = arena_alloc(generator->arena, length + 1);
	guint first = pick_index(generator, 3);

	for (size_t i = 0; i < length; i++)
		text[i] = (char)('a' + (first + i) % 26);
	return text;
}

static const char *hinted_string(Generator *generator, const char *name)
{
	const Hints *hints = generator->hints;
	const Value *hint =
		chance(generator, 55) ? hinted_value(generator, name, VALUE_STRING) : nullptr;

	if (!hint && hints->patterns->len && chance(generator, 45))
		return arena_keep(generator->arena, pattern_sample(pick(generator, hints->patterns),
								   generator->rand));
	if (!hint && chance(generator, 30))
		hint = pick(generator, hints->strings);
	if (!hint && chance(generator, 12))
		hint = pick(generator, generator->examples->borrowed);
	if (hint)
		return hint->text;
	return chance(generator, 15) ? sized_string(generator) : nullptr;
}

Value *generate_string(Generator *generator, const char *name)
{
	Arena *arena = generator->arena;
	const char *custom =
		customary(generator, string_customs, G_N_ELEMENTS(string_customs), name);
	const char *text = hinted_string(generator, name);

	if (text && g_str_has_suffix(text, "://") && chance(generator, 70))
		text = arena_printf(arena, "%sexample.test", text);
	else if (text && chance(generator, 25))
		text = arena_printf(arena, "%s%s%s", pick_text(generator, STRINGS("", "", "a")),
				    text, pick_text(generator, STRINGS("b", "b", "")));
	if (!text)
		text = custom && !chance(generator, 35) ? custom : ordinary_string(generator);
	return value_string(arena, text);
}

/* None is near a day on which clocks change. */
Value *generate_date(Generator *generator)
{
	const char *moment = pick_text(
		generator,
		STRINGS("2024-01-15T00:00:00Z", "2024-06-15T10:30:45Z", "2023-12-31T23:59:59Z",
			"2024-02-29T12:00:00Z", "2024-01-01T00:00:00Z", "2025-07-04T09:05:07Z",
			"2024-01-15T12:00:00Z", "2019-11-20T15:45:00Z", "2001-01-01T00:00:00Z"));
	g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(moment, nullptr);

	return value_date(generator->arena, (double)g_date_time_to_unix(date));
}

static void append_byte(Generator *generator, Value *bytes, double byte)
{
	Value *item = value_number(generator->arena, fmod(fabs(floor(byte)), 256));

	item->name = BYTE_NAME;
	item->optional = true;
	if (bytes->count < MAX_BYTES)
		value_append(generator->arena, bytes, item);
}

/* Formats begin with marks that the code spells out, as text or as a run of numbers. */
static void append_mark(Generator *generator, Value *bytes)
{
	const GPtrArray *numbers = generator->hints->numbers;
	const Value *word =
		chance(generator, 50) ? pick(generator, generator->hints->strings) : nullptr;

	for (const char *at = word ? word->text : ""; *at; at++)
		append_byte(generator, bytes, (guchar)*at);
	for (guint i = pick_index(generator, numbers->len); !word && i < numbers->len; i++) {
		double number = ((const Value *)numbers->pdata[i])->number;

		if (number > 9 && number < 256)
			append_byte(generator, bytes, number);
	}
}

/* Returns false if the code looks for none. */
static bool append_signature(Generator *generator, Value *bytes)
{
	const guint8 *signature = generator->hints->signature;
	guint length = SIGNATURE_BYTES;

	while (length && !signature[length - 1])
		length--;
	for (guint i = 0; i < length; i++)
		append_byte(generator, bytes, signature[i]);
	return length > 0;
}

Value *generate_bytes(Generator *generator)
{
	Value *bytes = value_new(generator->arena, VALUE_ARRAY);
	bool is_signed = chance(generator, 70) && append_signature(generator, bytes);

	do {
		guint filler =
			is_signed || chance(generator, 50) ? 4 * pick_index(generator, 3) : 2;

		if (chance(generator, 60))
			append_mark(generator, bytes);
		for (guint i = 0; i < filler; i++)
			append_byte(generator, bytes,
				    filler > 2 ? 0 : 1 + i + pick_index(generator, 3));
	} while (chance(generator, is_signed ? 70 : 40));
	return bytes;
}

const char *generate_key(Generator *generator)
{
	const Value *hint =
		chance(generator, 15) ? pick(generator, generator->hints->strings) : nullptr;

	if (hint && text_is_identifier(hint->text))
		return hint->text;
	return pick_text(generator, STRINGS("a", "b", "a", "b", "abc"));
}
