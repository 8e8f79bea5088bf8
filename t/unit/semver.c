#include "doctor/semver.h"

#include <glib.h>

static void test_ranges(void)
{
	static const struct {
		const char *range;
		RangeAnswer answer;
	} rows[] = {
		{ "", RANGE_HOLDS },
		{ "*", RANGE_HOLDS },
		{ "20", RANGE_HOLDS },
		{ "20.x", RANGE_HOLDS },
		{ "20.10.x", RANGE_EXCLUDES },
		{ "=v20.11.1", RANGE_HOLDS },
		{ ">= 18.7.0", RANGE_HOLDS },
		{ ">=20.11.2", RANGE_EXCLUDES },
		{ ">20", RANGE_EXCLUDES },
		{ ">20.9", RANGE_HOLDS },
		{ "<=20", RANGE_HOLDS },
		{ ">=18 <20", RANGE_EXCLUDES },
		{ "^20.1.0", RANGE_HOLDS },
		{ "^20.12.0", RANGE_EXCLUDES },
		{ "^18.0.0", RANGE_EXCLUDES },
		{ "~20.11.0", RANGE_HOLDS },
		{ "~20.10", RANGE_EXCLUDES },
		{ "18 - 20", RANGE_HOLDS },
		{ "18 - 20.10", RANGE_EXCLUDES },
		{ "^18.19.0 || ^20.6.0 || >=22", RANGE_HOLDS },
		{ "^18.19.0 || >=22.0.0-0", RANGE_EXCLUDES },
		{ "lts/iron", RANGE_UNREADABLE },
		{ "=>18", RANGE_UNREADABLE },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_test_message("%s", rows[i].range);
		g_assert_cmpint(semver_in_range("v20.11.1", rows[i].range), ==, rows[i].answer);
	}
	g_assert_cmpint(semver_in_range("0.3.0", "^0.2.1"), ==, RANGE_EXCLUDES);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/semver/ranges", test_ranges);
	return g_test_run();
}
