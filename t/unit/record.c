/* Seeded properties of the record: whatever is read is written back the same, or refused whole. */
#include "record/record.h"

#include "base/text.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum {
	SEED = 20270105,
	SAMPLES = 500,
};

static const char *pick(GRand *random, const char *const *choices)
{
	return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

/* JSON text in the form that json_print() gives. */
static void append_value(GString *text, GRand *random, int depth)
{
	int kind = g_rand_int_range(random, 0, depth > 4 ? 1 : 3);

	if (kind == 0) {
		g_string_append(text,
				pick(random, STRINGS("null", "true", "0", "-12", "0.25", "\"\"",
						     "9007199254740991", "-123456789012345678901",
						     "\"a\\n\\\"[1\\\\\"", "\"\\\\u0000\"",
						     "\"é😀\"", "\"\\u001b[31m\"")));
		return;
	}
	g_string_append_c(text, kind == 1 ? '[' : '{');
	for (int i = 0, count = g_rand_int_range(random, 0, 5); i < count; i++) {
		g_string_append(text, i ? "," : "");
		if (kind == 2)
			g_string_append_printf(
				text, "\"%s%d\":", pick(random, STRINGS("k", "K", "a.b")), i);
		append_value(text, random, depth + 1);
	}
	g_string_append_c(text, kind == 1 ? ']' : '}');
}

static GString *random_record(GRand *random)
{
	GString *text = g_string_new("{\"v\":1,\"other\":");

	append_value(text, random, 0);
	return g_string_append_c(text, '}');
}

static cJSON *parse(char *text, GError **error)
{
	return record_parse(&(Lines){ .number = 7 }, &(Line){ text, strlen(text) }, error);
}

static void unknown_fields_are_kept(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int i = 0; i < SAMPLES; i++) {
		g_autoptr(GString) text = random_record(random);
		g_autoptr(cJSON) record = parse(text->str, nullptr);
		g_autofree char *printed = json_print(record);

		g_assert_cmpstr(printed, ==, text->str);
	}
}

static void assert_refused(const char *text)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *copy = g_strdup(text);

	g_assert_null(parse(copy, &error));
	g_assert_nonnull(strstr(error->message, "line 7"));
}

static void torn_records_are_refused(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int i = 0; i < SAMPLES; i++) {
		g_autoptr(GString) text = random_record(random);

		g_string_truncate(text, (gsize)g_rand_int_range(random, 1, (int)text->len));
		assert_refused(text->str);
	}
}

static void what_cjson_would_change_is_refused(void)
{
	g_autofree char *opened = g_strnfill(JSON_MAX_DEPTH, '[');
	g_autofree char *closed = g_strnfill(JSON_MAX_DEPTH, ']');
	g_autofree char *deep = g_strconcat("{\"a\":", opened, closed, "}", nullptr);

	assert_refused(deep);
	assert_refused("{\"a\":\"x\\u0000y\"}");
	assert_refused("{\"a\":\"x\\uZZZZy\"}");
	assert_refused("{\"a\":\"\xff\"}");
	assert_refused("{} x");
	assert_refused("[]");
	assert_refused("{\"v\":2}");
}

static void an_overlong_line_costs_only_itself(void)
{
	g_autofree char *path = nullptr;
	int fd = g_file_open_tmp(nullptr, &path, nullptr);
	g_autofree char *endless = g_strnfill(LINE_MAX_BYTES + 200000, 'x');
	g_autofree char *text = g_strconcat("first\n", endless, "\nlast", nullptr);
	g_auto(Lines) lines = lines_open(fd);
	Line line;

	g_unlink(path);
	g_assert_cmpint(pwrite(fd, text, strlen(text), 0), ==, strlen(text));
	g_assert_true(lines_next(&lines, -1, &line) && text_is(line.text, "first"));
	g_assert_true(lines_next(&lines, -1, &line) && !line.text);
	g_assert_true(lines_next(&lines, -1, &line) && text_is(line.text, "last"));
	g_assert_cmpint(lines.number, ==, 3);
	g_assert_false(lines_next(&lines, -1, &line));
	close(fd);
}

static void terminals_get_no_control_characters(void)
{
	g_autofree char *line = text_one_line(" a\r\n\t b\033[31mc\033]0;d\a\xff ", 100);
	g_autofree char *cut = text_one_line("é😀xyz", 2);

	g_assert_cmpstr(line, ==, "a bc\\u001b]0;d\\u0007\uFFFD");
	g_assert_cmpstr(cut, ==, "é😀…");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/record/unknown-fields-are-kept", unknown_fields_are_kept);
	g_test_add_func("/record/torn-records-are-refused", torn_records_are_refused);
	g_test_add_func("/record/what-cjson-would-change", what_cjson_would_change_is_refused);
	g_test_add_func("/record/overlong-line", an_overlong_line_costs_only_itself);
	g_test_add_func("/record/control-characters", terminals_get_no_control_characters);
	return g_test_run();
}
