#include "gate/ecma/sites.h"

#include "gate/ecma/literal.h"

enum {
	MAX_LOOK_AHEAD = 50, /* assertions */
	MAX_HELPER_DEPTH = 8,
};

static bool read_site(Term *term, Assertion *site, GHashTable *helpers, int depth);

static bool sounds_like_assertion(const char *name)
{
	return name && (g_str_has_prefix(name, "assert") || g_str_has_prefix(name, "expect")) &&
	       !text_in(name, STRINGS("assertions", "assertType", "expectType", "expectTypeOf",
				      "expected"));
}

/* Such as supertest's .expect(200), sinon.assert.calledOnce(f), or a set-up file's expectValid(x).
 */
static bool is_foreign_assertion(Term *call)
{
	const Origin *callee = origin_called(call);
	Term *name = term_callee(call);

	if (callee->file || term_is_function(scope_resolve(name)) ||
	    origin_under(callee, "expect", "console", "expectTypeOf"))
		return false;
	if (origin_under(callee, "uvu/assert", "power-assert", "should", "tap", "unexpected"))
		return true;
	return sounds_like_assertion(callee->member ? callee->member : term_word(name)) ||
	       (callee->from && text_is(callee->from->member, "assert"));
}

static Term *declaration_in_helper(Shelf *shelf, const Origin *origin)
{
	Script *helper =
		shelf_is_helper(shelf, origin->file) ? shelf_read(shelf, origin->file) : nullptr;

	if (!helper)
		return nullptr;
	g_autofree char *name = g_strndup(origin->path, strcspn(origin->path, ".("));
	Variable *variable = scope_top_level(helper->variables, name);
	Term *value = variable ? scope_only_value(variable->name) : nullptr;

	return value ? value : helper->root;
}

/* The best that some code of a helper asserts. `helpers` remembers the answers. */
static Worth worth_of_helper(Term *code, GHashTable *helpers, int depth)
{
	void *known;
	Worth best = WORTH_NOTHING;

	if (!code || depth > MAX_HELPER_DEPTH)
		return best;
	if (g_hash_table_lookup_extended(helpers, code, nullptr, &known))
		return GPOINTER_TO_INT(known);
	g_hash_table_insert(helpers, code, GINT_TO_POINTER(best));
	term_each_part (term, code) {
		Term *called = scope_resolve(term_callee(term));
		Assertion site;

		if (term_is_function(called))
			site.worth = worth_of_helper(called, helpers, depth + 1);
		else if (!read_site(term, &site, helpers, depth + 1))
			continue;
		best = MAX(best, site.worth);
	}
	g_hash_table_insert(helpers, code, GINT_TO_POINTER(best));
	return best;
}

static bool read_site(Term *term, Assertion *site, GHashTable *helpers, int depth)
{
	Shelf *shelf = term->script->shelf;

	if (assertion_read(term, site))
		return true;
	if (!term_is_call(term))
		return false;
	const Origin *callee = origin_value(shelf, origin_called(term));

	*site = (Assertion){ .term = term };
	/* A helper's own expect(), or one that gives back the framework's, ends in a matcher. */
	if (is_foreign_assertion(term) ||
	    (shelf_is_helper(shelf, callee->file) && callee->member &&
	     g_regex_match_simple("^to(Be|Equal|StrictEqual|Have|Match|Contain|Throw)",
				  callee->member, G_REGEX_RAW, 0)))
		site->worth = WORTH_VALUE;
	else
		site->worth = worth_of_helper(declaration_in_helper(shelf, callee), helpers, depth);
	if (site->worth > WORTH_TYPE && claim_other(term_argument(term, 0)) == WORTH_TYPE)
		site->worth = WORTH_TYPE;
	return site->worth != WORTH_NOTHING;
}

GArray *sites_find(Script *script)
{
	GArray *sites = g_array_new(false, false, sizeof(Assertion));
	g_autoptr(GHashTable) helpers = g_hash_table_new(nullptr, nullptr);

	term_each_part (term, script->root) {
		Assertion site;

		if (read_site(term, &site, helpers, 0))
			g_array_append_val(sites, site);
	}
	return sites;
}

/* True if `part` is `whole`, or is taken from it by members and methods. */
static bool is_taken_from(Term *part, Term *whole)
{
	for (; part; part = term_is_member(part) || term_is_member(term_callee(part))
				    ? term_bare(part->first)
				    : nullptr)
		if (is_same_expression(part, whole) ||
		    is_same_expression(scope_resolve(part), scope_resolve(whole)))
			return true;
	return false;
}

static bool is_followed_by_value(const GArray *assertions, guint index)
{
	const Assertion *weak = &g_array_index(assertions, Assertion, index);
	Term *test_case = term_function(weak->term), *topic = claim_topic(weak->subject);

	for (guint i = index + 1; i < MIN(assertions->len, index + MAX_LOOK_AHEAD); i++) {
		const Assertion *later = &g_array_index(assertions, Assertion, i);

		if (!term_within(later->term, test_case))
			break;
		Term *other = claim_topic(later->subject);

		if (later->worth == WORTH_VALUE &&
		    (is_taken_from(other, topic) || is_taken_from(topic, other)))
			return true;
	}
	return false;
}

/* Alone that proves nothing, but when it fails, as with a broken cache, the results do differ. */
static bool compares_two_calls(const Assertion *assertion)
{
	Term *first = scope_resolve(assertion->subject),
	     *second = scope_resolve(assertion->expected);

	return assertion->worth == WORTH_SELF && term_is_call(first) && second && first != second;
}

Strength sites_strength(const GArray *assertions, guint index)
{
	const Assertion *assertion = &g_array_index(assertions, Assertion, index);
	Worth worth = assertion->worth;

	if (worth == WORTH_VALUE || compares_two_calls(assertion) ||
	    (worth >= WORTH_TYPE && is_followed_by_value(assertions, index)))
		return STRENGTH_VALUE;
	return worth == WORTH_TRUTHY ? STRENGTH_TRUTHY : STRENGTH_WEAK;
}

static double number_of(const Term *number)
{
	g_autoptr(GString) digits = g_string_new(number->word);

	g_string_replace(digits, "_", "", 0);
	return g_ascii_strtod(digits->str, nullptr);
}

/* Append a literal in a spelling that equal values share. False for any other term. */
static bool spell_literal(GString *spelling, Term *literal)
{
	if (!literal)
		return false;
	term_each_part (part, literal) {
		if (!is_primitive(part) &&
		    !term_in(part, "arguments", "array", "object", "pair", "property_identifier"))
			return false;
		g_string_append_printf(spelling, "|%s",
				       term_is(part, "template_string") ? "string" : part->type);
		if (term_is(part, "number"))
			g_string_append_printf(spelling, " %.17g", number_of(part));
		else if (part->word || text_of(part))
			g_string_append_printf(spelling, " %s",
					       part->word ? part->word : text_of(part));
		else
			g_string_append_printf(spelling, " %td", part->end - part);
		if (term_in(part, "string", "template_string"))
			part = part->end - 1;
	}
	return true;
}

/* A spelling of a call of an imported function with literal arguments; else nullptr. */
static char *spell_call(Term *call)
{
	const Origin *callee = origin_called(call);
	g_autoptr(GString) spelling = g_string_new(callee->path);

	if (callee->path[0] == '?' || strchr(callee->path, '(') || !term_argument(call, 0) ||
	    !spell_literal(spelling, term_field(call, "arguments")))
		return nullptr;
	return g_strdup(spelling->str);
}

static bool are_different_primitives(Term *a, Term *b)
{
	g_autoptr(GString) first = g_string_new(nullptr);
	g_autoptr(GString) second = g_string_new(nullptr);

	return is_primitive(a) && is_primitive(b) && spell_literal(first, a) &&
	       spell_literal(second, b) && !g_string_equal(first, second);
}

char *sites_contradiction(const GArray *assertions)
{
	g_autoptr(GHashTable) by_call =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	for (guint i = 0; i < assertions->len; i++) {
		Assertion *later = &g_array_index(assertions, Assertion, i);
		Term *call = scope_resolve(later->subject);
		g_autofree char *key = later->expected ? spell_call(call) : nullptr;
		const Assertion *earlier = key ? g_hash_table_lookup(by_call, key) : nullptr;

		if (earlier && are_different_primitives(earlier->expected, later->expected))
			return g_strdup_printf(
				"line %u expects %s to give %s, but line %u expects %s from the "
				"same "
				"call; unless something changes in between, one of them is wrong",
				term_line(earlier->term), term_excerpt(call),
				term_excerpt(earlier->expected), term_line(later->term),
				term_excerpt(later->expected));
		if (key && !earlier)
			g_hash_table_insert(by_call, g_steal_pointer(&key), later);
	}
	return nullptr;
}
