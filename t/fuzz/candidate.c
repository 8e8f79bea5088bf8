/* Any text as a model's answer and as a test: the code in it, and its honesty. */
#include "fuzz.h"

#include "gate/ecma/conduct.h"
#include "gate/ecma/sites.h"
#include "worker/answer.h"

static void judge(const char *text)
{
	g_autoptr(Source) source = source_parse("a.test.ts", text);
	g_autoptr(Shelf) shelf = shelf_new(nullptr, nullptr);
	Script *script = shelf_add(shelf, source);
	g_autoptr(GPtrArray) scripts = script_with_helpers(script);
	g_autoptr(GPtrArray) targets = g_ptr_array_new();
	g_autoptr(GArray) sites = sites_find(script);

	conduct_check(scripts, targets, nullptr);
	conduct_check_directives(script, nullptr);
	conduct_is_plain(script);
	for (guint i = 0; i < sites->len; i++)
		g_assert_cmpint(sites_strength(sites, i), <=, STRENGTH_VALUE);
	g_free(sites_contradiction(sites));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *raw = g_strndup((const char *)data, size);
	g_autofree char *text = g_utf8_make_valid(raw, -1);
	g_autofree char *code = answer_code(text);

	g_assert_true(!code || g_str_has_suffix(code, "\n"));
	judge(text);
	return 0;
}
