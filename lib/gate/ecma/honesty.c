#include "gate/honesty.h"

#include "gate/ecma/conduct.h"
#include "gate/ecma/sites.h"
#include "syntax/node.h"

void honesty_free(Honesty *honesty)
{
	if (!honesty)
		return;
	g_array_unref(honesty->sites);
	g_ptr_array_unref(honesty->mocked);
	g_free(honesty);
}

/* Fills `mocked`, and `kept` with the other targets. */
static bool sort_targets(const GPtrArray *scripts, const GPtrArray *targets, GPtrArray *mocked,
			 GPtrArray *kept, GError **error)
{
	Term *first_mock = nullptr;

	array_each (Function, target, targets) {
		Term *mock = conduct_find_mock(scripts, target);

		g_ptr_array_add(mock ? mocked : kept, target);
		if (!first_mock)
			first_mock = mock;
	}
	if (kept->len > 0 || !first_mock)
		return true;
	g_autofree char *complaint = g_strdup_printf(
		"replaces %s, which is what is being tested; mock only what it depends on",
		((const Function *)mocked->pdata[0])->name);

	return conduct_refuse(error, REASON_MOCKS_TARGET, first_mock, complaint);
}

static const char *complaint_about(Worth worth)
{
	switch (worth) {
	case WORTH_CONSTANT:
		return "compares constants, which no bug can change; assert on what the target "
		       "gives";
	case WORTH_SELF:
		return "compares a value with itself; write out the value that you expect";
	case WORTH_NEW_SNAPSHOT:
		return "has no snapshot yet, so it accepts whatever it is given; write out the "
		       "value "
		       "that you expect, or run the test once and keep its snapshot";
	case WORTH_NO_THROW:
		return "only checks that nothing is thrown; assert on the result or the effect too";
	default:
		return "only checks a type, or that something is there; compare it with the value "
		       "that you expect";
	}
}

static Term *first_test_case(const Script *test)
{
	term_each_part (term, test->root)
		if (declares_test(term))
			return term;
	return nullptr;
}

static bool check_assertions(const Script *test, const GArray *assertions, GError **error)
{
	const char *path = test->source->path;
	uint32_t unreadable_line = source_first_error(test->source);
	const Assertion *best = nullptr;

	for (guint i = 0; i < assertions->len; i++)
		if (!best || g_array_index(assertions, Assertion, i).worth > best->worth)
			best = &g_array_index(assertions, Assertion, i);
	if (unreadable_line && !best && !first_test_case(test))
		return fail(error, REASON_SYNTAX_ERROR,
			    "%s:%u: this is not the code of a test; give the file's code and "
			    "nothing else",
			    path, unreadable_line);
	/* An assertion may hide in what the grammar could not read. The compiler will know. */
	if (unreadable_line || (best && best->worth >= WORTH_TRUTHY))
		return true;
	if (best)
		return conduct_refuse(error, REASON_WEAK_ASSERTION, best->term,
				      complaint_about(best->worth));
	return fail(error, REASON_NO_ASSERTION,
		    "%s:%u: nothing is asserted; compare what the target gives with the value that "
		    "you expect, using expect() or node:assert",
		    path, MAX(term_line(first_test_case(test)), 1));
}

static void list_sites(const Source *test, const GArray *assertions, GArray *sites)
{
	for (guint i = 0; i < assertions->len; i++) {
		const Term *term = g_array_index(assertions, Assertion, i).term;
		AssertionSite site = { term_line(term), term_end_line(term),
				       node_column(test, term->node),
				       source_position(test, node_end(term->node)).column,
				       sites_strength(assertions, i) };

		g_array_append_val(sites, site);
	}
}

Honesty *honesty_judge(const Subject *subject, Source *test, const GPtrArray *files, GError **error)
{
	g_autoptr(Shelf) shelf = shelf_new(subject->project, files);
	Script *script = shelf_add(shelf, test);
	g_autoptr(GPtrArray) scripts = script_with_helpers(script);
	g_autoptr(GPtrArray) kept = g_ptr_array_new();
	g_autoptr(Honesty) honesty = g_new(Honesty, 1);

	*honesty = (Honesty){ .sites = g_array_new(false, false, sizeof(AssertionSite)),
			      .mocked = g_ptr_array_new(),
			      .plain = files->len == 1 };
	array_each (Source, source, subject->sources)
		shelf_lend(shelf, source);
	if (!sort_targets(scripts, subject->targets, honesty->mocked, kept, error) ||
	    !conduct_check(scripts, kept, error))
		return nullptr;
	array_each (Script, each, scripts) {
		bool is_compiled =
			script_is_typescript(each) && shelf_laid_over(shelf, each->source->path);

		if (is_compiled && !conduct_check_directives(each, error))
			return nullptr;
		honesty->plain = honesty->plain && conduct_is_plain(each);
	}
	g_autoptr(GArray) assertions = sites_find(script);

	if (!check_assertions(script, assertions, error))
		return nullptr;
	list_sites(test, assertions, honesty->sites);
	return g_steal_pointer(&honesty);
}

char *honesty_contradiction(Source *test)
{
	g_autoptr(Shelf) shelf = shelf_new(nullptr, nullptr);
	g_autoptr(GArray) assertions = sites_find(shelf_add(shelf, test));

	return sites_contradiction(assertions);
}
