/* Any bytes, read as a stage reads them. What parses must print as one line that parses again. */
#include "fuzz.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lines.h"
#include "record/record.h"

#include <string.h>
#include <unistd.h>

static void check_round_trip(const cJSON *value)
{
	if (!value)
		return;
	g_autofree char *printed = json_print(value);
	g_autoptr(cJSON) again = json_parse(printed, strlen(printed), nullptr);

	g_assert_nonnull(again);
	g_assert_null(strchr(printed, '\n'));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
	g_autoptr(cJSON) whole = json_parse(text->str, text->len, nullptr);
	int ends[2];

	check_round_trip(whole);
	/* `make fuzz` keeps inputs smaller than a pipe holds. */
	if (pipe(ends) != 0 || !fd_write(ends[1], text->str, text->len))
		g_error("cannot fill a pipe");
	close(ends[1]);
	g_auto(Lines) lines = lines_open(ends[0]);

	for (Line line; lines_next(&lines, -1, &line);) {
		g_autoptr(GError) error = nullptr;
		g_autoptr(cJSON) record = record_parse(&lines, &line, &error);

		g_assert_false(record && error);
		check_round_trip(record);
	}
	close(ends[0]);
	return 0;
}
