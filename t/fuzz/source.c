/* Any text, under either grammar: its functions, imports and mutants, and every form of source. */
#include "fuzz.h"

#include "base/text.h"
#include "mutant/mutant.h"

static void expect_text(char *text)
{
	g_assert_nonnull(text);
	g_free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);
	g_autoptr(Source) source = source_parse(size % 2 ? "a.ts" : "a.tsx", text);
	g_autoptr(GPtrArray) mutants = mutants_new();
	g_autoptr(GArray) copies = g_array_new(false, false, sizeof(ShadowCopy));
	const GPtrArray *functions = source_functions(source);

	source_first_error(source);
	source_imports(source);
	for (guint i = 0; i < functions->len; i++) {
		expect_text(function_hash(functions->pdata[i]));
		mutants_add(mutants, functions->pdata[i], (int)i);
	}
	array_each (Mutant, mutant, mutants) {
		g_assert_cmpstr(mutant->original, !=, mutant->replacement);
		expect_text(mutant_written(mutant));
	}
	expect_text(source_switched(source, functions, mutants));
	expect_text(source_harmlessly_edited(source, functions));
	expect_text(source_shadow(source, functions, mutants, copies));
	return 0;
}
