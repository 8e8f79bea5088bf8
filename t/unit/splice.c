#include "syntax/splice.h"

#include <string.h>

enum {
	SEED = 20270105,
	ROUNDS = 2000,
	MAX_PIECES = 12
};

typedef struct {
	size_t start, end;
	char *text;
} Edit;

static char *random_bytes(GRand *random, int least)
{
	int length = g_rand_int_range(random, least, 6);
	char *bytes = g_malloc0(length + 1);

	for (int i = 0; i < length; i++)
		bytes[i] = (char)g_rand_int_range(random, 1, 256);
	return bytes;
}

/* Builds a text and the expected result side by side, piece by piece, then shuffles the edits. */
static void check_random_edits(GRand *random)
{
	g_autoptr(GString) text = g_string_new(nullptr);
	g_autoptr(GString) expected = g_string_new(nullptr);
	Edit edits[MAX_PIECES];
	int count = 0;

	for (int pieces = g_rand_int_range(random, 0, MAX_PIECES); pieces > 0; pieces--) {
		g_autofree char *piece = random_bytes(random, 1);
		size_t start = text->len;

		g_string_append(text, piece);
		if (g_rand_boolean(random)) {
			g_string_append(expected, piece);
			continue;
		}
		bool inserts = g_rand_boolean(random);
		Edit edit = { start, inserts ? start : text->len, random_bytes(random, 0) };
		int place = g_rand_int_range(random, 0, count + 1);

		g_string_append_printf(expected, "%s%s", edit.text, inserts ? piece : "");
		memmove(edits + place + 1, edits + place, (count++ - place) * sizeof(Edit));
		edits[place] = edit;
	}
	g_autoptr(Splice) splice = splice_new(text->str, text->len);

	for (int i = 0; i < count; i++) {
		splice_replace(splice, edits[i].start, edits[i].end, edits[i].text);
		g_free(edits[i].text);
	}
	g_autofree char *result = splice_apply(splice);

	g_assert_cmpstr(result, ==, expected->str);
}

static void test_any_order(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

	for (int round = 0; round < ROUNDS; round++)
		check_random_edits(random);
}

static void test_same_offset(void)
{
	g_autoptr(Splice) splice = splice_new("abc", 3);

	splice_replace(splice, 1, 2, "B");
	splice_insert(splice, 1, "1");
	splice_insert(splice, 2, "3");
	splice_insert(splice, 1, "2");
	g_autofree char *result = splice_apply(splice);

	g_assert_cmpstr(result, ==, "a12B3c");
}

static void test_bad_edits(void)
{
	static const size_t second[][2] = { { 1, 3 }, { 1, 1 }, { 2, 4 }, { 3, 2 } };

	for (size_t i = 0; i < G_N_ELEMENTS(second); i++) {
		g_autoptr(Splice) splice = splice_new("abc", 3);

		splice_replace(splice, 0, 2, "");
		splice_replace(splice, second[i][0], second[i][1], "");
		g_autofree char *result = splice_apply(splice);

		g_assert_null(result);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/splice/edits-in-any-order-keep-every-other-byte", test_any_order);
	g_test_add_func("/splice/insertions-at-one-offset-keep-their-order", test_same_offset);
	g_test_add_func("/splice/overlapping-or-outlying-edits-are-refused", test_bad_edits);
	return g_test_run();
}
