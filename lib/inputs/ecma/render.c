/* Values as JavaScript and TypeScript source. */
#include "base/text.h"
#include "inputs/value.h"

#include <math.h>

bool text_is_identifier(const char *text)
{
	for (const char *at = text; *at; at++)
		if (!g_ascii_isalnum(*at) && *at != '_' && *at != '$')
			return false;
	return *text && !g_ascii_isdigit(*text);
}

const char *string_text(Arena *arena, const char *text)
{
	static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *out = g_string_new("\"");

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);
		const char *found = strchr(special, *at);

		if (found)
			g_string_append_printf(out, "\\%c", letters[found - special]);
		else if (*at == ' ' || g_unichar_isgraph(character))
			g_string_append_unichar(out, character);
		else
			g_string_append_printf(out, character > 0xffff ? "\\u{%x}" : "\\u%04x",
					       character);
	}
	return arena_keep(arena, g_string_free(g_string_append_c(out, '"'), false));
}

const char *number_text(Arena *arena, double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (isinf(number))
		return number < 0 ? "-Infinity" : "Infinity";
	if (number == floor(number) && fabs(number) < 1e17)
		return arena_printf(arena, "%.0f", number);
	return arena_text(arena, g_ascii_formatd(digits, sizeof digits, "%.12g", number));
}

const char *key_text(Arena *arena, const char *name)
{
	bool is_index = g_ascii_isdigit(*name) && !name[1];

	return text_is_identifier(name) || is_index ? name : string_text(arena, name);
}

const char *member_text(Arena *arena, const char *name)
{
	return text_is_identifier(name) ? arena_printf(arena, ".%s", name)
					: arena_printf(arena, "[%s]", key_text(arena, name));
}

typedef struct {
	Arena *arena;
	const Rendering *rendering;
	GString *out;
} Writer;

static void write_value(Writer *writer, const Value *value, bool within_cast);

static void write_date(Writer *writer, const Value *value)
{
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc((gint64)value->number);
	g_autofree char *moment = g_date_time_format(date, "%Y-%m-%dT%H:%M:%SZ");
	int time[] = { g_date_time_get_hour(date), g_date_time_get_minute(date),
		       g_date_time_get_second(date) };
	int shown = time[2] ? 3 : time[1] || time[0] ? 2 : 0;

	if (writer->rendering->utc) {
		g_string_append_printf(writer->out, "new Date(\"%s\")", moment);
		return;
	}
	g_string_append_printf(writer->out, "new Date(%d, %d, %d", g_date_time_get_year(date),
			       g_date_time_get_month(date) - 1, g_date_time_get_day_of_month(date));
	for (int i = 0; i < shown; i++)
		g_string_append_printf(writer->out, ", %d", time[i]);
	g_string_append_c(writer->out, ')');
}

static const char *name_of(const Writer *writer, const Value *value)
{
	const Rendering *rendering = writer->rendering;

	return rendering->name_of ? rendering->name_of(value, rendering->data) : nullptr;
}

static void write_items(Writer *writer, const Value *value, const char *before, const char *after,
			bool within_cast)
{
	g_string_append(writer->out, before);
	for (guint i = 0; i < value->count; i++) {
		const Value *item = value->items[i];
		bool is_short = text_is(name_of(writer, item), item->name) && !item->cast;

		g_string_append(writer->out, i ? ", " : "");
		if (value->kind == VALUE_OBJECT && !is_short)
			g_string_append_printf(writer->out,
					       "%s: ", key_text(writer->arena, item->name));
		write_value(writer, item, within_cast);
	}
	g_string_append(writer->out, after);
}

static void write_function(Writer *writer, const Value *value, bool within_cast)
{
	if (!value->count) {
		g_string_append(writer->out, "() => { throw new Error(\"failed\"); }");
		return;
	}
	bool needs_brackets =
		value->items[0]->kind == VALUE_OBJECT && !name_of(writer, value->items[0]);

	write_items(writer, value, needs_brackets ? "() => (" : "() => ", needs_brackets ? ")" : "",
		    within_cast);
}

static void write_bare(Writer *writer, const Value *value, bool within_cast)
{
	switch (value->kind) {
	case VALUE_ATOM:
		g_string_append(writer->out, value->text);
		break;
	case VALUE_NUMBER:
		g_string_append(writer->out, number_text(writer->arena, value->number));
		break;
	case VALUE_STRING:
		g_string_append(writer->out, string_text(writer->arena, value->text));
		break;
	case VALUE_DATE:
		write_date(writer, value);
		break;
	case VALUE_ARRAY:
		write_items(writer, value, "[", "]", within_cast);
		break;
	case VALUE_OBJECT:
		write_items(writer, value, value->count ? "{ " : "{", value->count ? " }" : "}",
			    within_cast);
		break;
	case VALUE_CALL:
		write_items(writer, value, value->text, value->after, false);
		break;
	case VALUE_CHAIN:
		for (guint i = 0; i < value->count; i++)
			write_bare(writer, value->items[i], false);
		break;
	case VALUE_FUNCTION:
		write_function(writer, value, within_cast);
		break;
	}
}

/* `never` fits every place, needs no import, and unlike `any` spreads no further. */
static const char *cast_of(const Writer *writer, const Value *value)
{
	const Rendering *rendering = writer->rendering;
	const char *type =
		rendering->cast_of ? rendering->cast_of(value, rendering->data) : nullptr;

	return type ? type : "never";
}

static void write_value(Writer *writer, const Value *value, bool within_cast)
{
	const char *name = name_of(writer, value);
	bool casts = value->cast && writer->rendering->casts && !within_cast;
	bool is_arrow =
		value->kind == VALUE_FUNCTION ||
		(value->kind == VALUE_ATOM && *value->text != '"' && strstr(value->text, "=>"));
	bool needs_brackets = casts && is_arrow && !name;

	g_string_append(writer->out, needs_brackets ? "(" : "");
	if (name)
		g_string_append(writer->out, name);
	else
		write_bare(writer, value, within_cast || value->cast);
	g_string_append(writer->out, needs_brackets ? ")" : "");
	if (casts)
		g_string_append_printf(writer->out, " as %s", cast_of(writer, value));
}

const char *value_text(Arena *arena, const Value *value, const Rendering *rendering)
{
	Writer writer = { arena, rendering, g_string_new(nullptr) };

	write_value(&writer, value, false);
	return arena_keep(arena, g_string_free(writer.out, false));
}

const char *value_definition(Arena *arena, const Value *value, const Rendering *rendering)
{
	Writer writer = { arena, rendering, g_string_new(nullptr) };

	write_bare(&writer, value, value->cast);
	return arena_keep(arena, g_string_free(writer.out, false));
}
