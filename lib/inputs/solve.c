#include "inputs/solve.h"

#include "base/text.h"

#include <math.h>

enum {
	MAX_STRING_CHARS = 120,
	MAX_ITEMS = 24,
};

typedef struct {
	Arena *arena;
	const Value *have, *want;
	GPtrArray *solved;
} Goal;

static void offer_text(const Goal *goal, const Value *part, const char *text)
{
	Value *copy = value_copy(goal->arena, part);

	copy->text = text;
	if (!text_is(text, part->text) && g_utf8_validate(text, -1, nullptr))
		g_ptr_array_add(goal->solved, copy);
}

static void offer_number(const Goal *goal, const Value *part, double number)
{
	Value *copy = value_copy(goal->arena, part);

	copy->number = number + 0.0;
	if (number != part->number && isfinite(number))
		g_ptr_array_add(goal->solved, copy);
}

/* The side may be a piece of the part, as "a" of "a/b"; or the part a piece of it, as "a" of "#a".
 */
static void solve_text(const Goal *goal, const Value *part)
{
	const char *have = goal->have->text, *want = goal->want->text;
	const char *piece = strstr(part->text, have);
	const char *within = *part->text ? strstr(have, part->text) : nullptr;

	/* The code may look for a beginning or an end, and go on to read the rest. */
	if (text_is(part->text, have) && *have && *want && !g_ascii_isalnum(want[strlen(want) - 1]))
		offer_text(goal, part,
			   arena_printf(goal->arena, "%s%s", want,
					g_str_has_suffix(want, "://") ? "example.test" : have));
	if (text_is(part->text, have) && *have && *want && !g_ascii_isalnum(*want))
		offer_text(goal, part, arena_printf(goal->arena, "%s%s", have, want));
	if (piece && (*have || !*part->text)) {
		offer_text(goal, part,
			   arena_printf(goal->arena, "%.*s%s%s", (int)(piece - part->text),
					part->text, want, piece + strlen(have)));
	} else if (within) {
		size_t before = (size_t)(within - have),
		       after = strlen(within + strlen(part->text));

		if (strlen(want) >= before + after)
			offer_text(goal, part,
				   arena_printf(goal->arena, "%.*s",
						(int)(strlen(want) - before - after),
						want + before));
	} else if (!g_ascii_strcasecmp(part->text, have)) {
		offer_text(goal, part, want);
	}
}

static void resize_string(const Goal *goal, const Value *part, double length)
{
	GString *text = g_string_new(part->text);

	for (size_t i = text->len; (double)i < length; i++)
		g_string_append_c(text, (char)('a' + i % 26));
	g_string_truncate(text, (gsize)length);
	offer_text(goal, part, arena_keep(goal->arena, g_string_free(text, false)));
}

static void resize_array(const Goal *goal, const Value *part, guint length)
{
	Value *copy = value_copy(goal->arena, part);

	copy->count = MIN(length, part->count);
	while (copy->count < length)
		value_append(goal->arena, copy,
			     value_copy(goal->arena, part->items[copy->count % part->count]));
	g_ptr_array_add(goal->solved, copy);
}

static void solve_number(const Goal *goal, const Value *part, double want)
{
	double have = goal->have->number;
	bool is_length = want >= 0 && want == floor(want) && want != have;

	if (part->kind == VALUE_NUMBER && part->number == have)
		offer_number(goal, part, want);
	else if (part->kind == VALUE_STRING && is_length && want <= MAX_STRING_CHARS &&
		 (double)strlen(part->text) == have)
		resize_string(goal, part, want);
	else if (part->kind == VALUE_ARRAY && is_length && want <= MAX_ITEMS && part->count &&
		 part->count == have && part->items[0]->optional)
		resize_array(goal, part, (guint)want);
}

/* The side may be worked out from the part, as a sum or a product is. */
static void solve_indirectly(const Goal *goal, const Value *part)
{
	double have = goal->have->number, want = goal->want->number;

	offer_number(goal, part, part->number + want - have);
	if (have != 0 && fmod(part->number * want * 4, have) == 0)
		offer_number(goal, part, part->number * want / have);
}

/* The side may be an age or a time to go, in any unit from milliseconds to days. */
static void solve_date(const Goal *goal, const Value *part)
{
	static const double seconds_in_unit[] = { 0.001, 1, 60, 3600, 86400 };

	for (size_t i = 0; i < G_N_ELEMENTS(seconds_in_unit); i++)
		for (int sign = -1; sign <= 1; sign += 2) {
			double shift = round((goal->want->number - goal->have->number) *
					     seconds_in_unit[i]);
			double moved = part->number + sign * shift;

			if (moved > 0 && moved < G_MAXINT32)
				offer_number(goal, part, moved);
		}
}

static void solve_part(const Goal *goal, const Value *part)
{
	bool is_text = goal->have->kind == VALUE_STRING;

	if (is_text && part->kind == VALUE_STRING)
		solve_text(goal, part);
	for (int beside = -1; !is_text && beside <= 1; beside++)
		solve_number(goal, part, goal->want->number + beside);
	if (!is_text && part->kind == VALUE_NUMBER && part->number != goal->have->number)
		solve_indirectly(goal, part);
	if (!is_text && part->kind == VALUE_DATE)
		solve_date(goal, part);
	/* A member of a union of literals. */
	if (is_text && part->kind == VALUE_ATOM && part->type &&
	    text_is(part->text, string_text(goal->arena, goal->have->text))) {
		const Value *other = value_fit(goal->arena, goal->want, part->type);

		if (other && other->kind == VALUE_ATOM)
			offer_text(goal, part, other->text);
	}
}

static void solve_each_part(const Goal *goal, const Value *value)
{
	solve_part(goal, value);
	for (guint i = 0; i < value->count; i++) {
		g_autoptr(GPtrArray) items = g_ptr_array_new();

		solve_each_part(&(Goal){ goal->arena, goal->have, goal->want, items },
				value->items[i]);
		array_each (Value, item, items) {
			Value *copy = value_copy(goal->arena, value);

			copy->items[i] = item;
			g_ptr_array_add(goal->solved, copy);
		}
	}
}

void value_solve(Generator *generator, const Value *value, const Comparison *comparison,
		 GPtrArray *solved)
{
	const Value *left = comparison->left, *right = comparison->right;

	solve_each_part(&(Goal){ generator->arena, left, right, solved }, value);
	solve_each_part(&(Goal){ generator->arena, right, left, solved }, value);
}
