#include "gate/ecma/matchers.h"

#include "gate/ecma/literal.h"

/* What a matcher says of its subject. */
typedef enum {
	SAYS_OTHER,
	SAYS_EQUAL,
	SAYS_MATCH,
	SAYS_CONTAIN,
	SAYS_ABOVE,
	SAYS_AT_LEAST,
	SAYS_BELOW,
	SAYS_AT_MOST,
	SAYS_TRUTHY,
	SAYS_TRUE,
	SAYS_INSTANCE,
	SAYS_TYPE,
	SAYS_EXISTS,
	SAYS_PROPERTY,
	SAYS_SATISFIES,
	SAYS_THROWS,
	SAYS_SNAPSHOT,
	SAYS_INLINE_SNAPSHOT,
	SAYS_FILE_SNAPSHOT,
	SAYS_FAIL,
	SAYS_NOTHING,
} Says;

/* Words are set off by spaces. Those under `denied` say the opposite. */
static const struct {
	Says says;
	const char *affirmed, *denied;
} vocabulary[] = {
	{ SAYS_EQUAL,
	  " toBe toEqual toStrictEqual toBeCloseTo equal equals eq eql eqls strictEqual deepEqual "
	  "deepStrictEqual ",
	  " notEqual notStrictEqual notDeepEqual notDeepStrictEqual " },
	{ SAYS_MATCH, " toMatchObject toMatch match matches partialDeepStrictEqual containSubset ",
	  " doesNotMatch notMatch " },
	{ SAYS_CONTAIN,
	  " toContain toContainEqual toBeOneOf include includes contain contains oneOf "
	  "deepInclude ",
	  " notInclude " },
	{ SAYS_ABOVE, " toBeGreaterThan above gt greaterThan isAbove ", "" },
	{ SAYS_AT_LEAST, " toBeGreaterThanOrEqual least gte isAtLeast ", "" },
	{ SAYS_BELOW, " toBeLessThan below lt lessThan isBelow ", "" },
	{ SAYS_AT_MOST, " toBeLessThanOrEqual most lte isAtMost ", "" },
	{ SAYS_TRUTHY, " toBeTruthy ok isOk ", " toBeFalsy notOk isNotOk " },
	{ SAYS_TRUE, " true isTrue isNotFalse toBeTrue ", " false isFalse isNotTrue toBeFalse " },
	{ SAYS_INSTANCE, " toBeInstanceOf instanceof instanceOf ", " notInstanceOf " },
	{ SAYS_TYPE,
	  " toBeTypeOf a an typeOf finite isFinite isString isNumber isBoolean isObject isArray "
	  "isFunction respondTo toBeString toBeNumber toBeBoolean toBeObject toBeArray "
	  "toBeFunction ",
	  " notTypeOf isNotString isNotNumber isNotBoolean isNotObject isNotArray isNotFunction " },
	{ SAYS_EXISTS, " toBeDefined exist exists isDefined isNotNull isNotNaN ",
	  " toBeUndefined toBeNull toBeNaN toBeNullable toBeNil undefined null NaN notExists "
	  "isUndefined isNull isNaN " },
	{ SAYS_PROPERTY, " toHaveProperty property ownProperty haveOwnProperty nestedProperty ",
	  "" },
	{ SAYS_SATISFIES, " toSatisfy satisfy satisfies ", "" },
	{ SAYS_THROWS, " toThrow toThrowError throw throws Throw rejects rejected rejectedWith ",
	  " doesNotThrow doesNotReject ifError fulfilled toHaveReturned toReturn toHaveResolved " },
	{ SAYS_SNAPSHOT, " toMatchSnapshot matchSnapshot toThrowErrorMatchingSnapshot snapshot ",
	  "" },
	{ SAYS_INLINE_SNAPSHOT, " toMatchInlineSnapshot toThrowErrorMatchingInlineSnapshot ", "" },
	{ SAYS_FILE_SNAPSHOT, " toMatchFileSnapshot fileSnapshot ", "" },
	{ SAYS_FAIL, " fail unreachable AssertionError ", "" },
	{ SAYS_NOTHING,
	  " not to be been is that which and has have with at of same but does still also deep own "
	  "nested ordered any all itself resolves eventually then catch finally ",
	  "" },
};

/* One matcher, as it is used. */
typedef struct {
	Term *term, *subject;
	Term *first, *second; /* its arguments, after the subject */
	Says says;
	bool holds;
} Use;

static void look_up(Use *use, const char *word)
{
	g_autofree char *spaced = g_strconcat(" ", word, " ", nullptr);

	use->says = SAYS_OTHER;
	for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++) {
		bool is_denied = strstr(vocabulary[i].denied, spaced) != nullptr;

		if (is_denied || strstr(vocabulary[i].affirmed, spaced)) {
			use->says = vocabulary[i].says;
			use->holds ^= is_denied;
			return;
		}
	}
}

/* `relative` starts at the folder of the test. */
static bool stands_beside_test(const Shelf *shelf, const char *relative)
{
	if (!shelf->project)
		return false;
	g_autofree char *joined = g_build_filename(shelf->test_path, "..", relative, nullptr);
	g_autofree char *path = g_canonicalize_filename(
		g_path_is_absolute(relative) ? relative : joined, shelf->project->root);

	return shelf_has_file(shelf, path);
}

static bool snapshot_is_written(const Use *use)
{
	Shelf *shelf = use->term->script->shelf;

	if (use->says == SAYS_INLINE_SNAPSHOT)
		return term_in(use->second ? use->second : use->first, "string", "template_string");
	if (use->says == SAYS_FILE_SNAPSHOT)
		return !text_of(use->first) || stands_beside_test(shelf, text_of(use->first));
	g_autofree char *name = g_path_get_basename(shelf->test_path);
	g_autofree char *of_jest = g_strconcat("__snapshots__/", name, ".snap", nullptr);
	g_autofree char *anywhere = g_strconcat(name, ".snap", nullptr);
	g_autofree char *of_node = g_strconcat(name, ".snapshot", nullptr);

	/* A project may keep them in a folder of its choice. */
	return stands_beside_test(shelf, of_jest) || stands_beside_test(shelf, of_node) ||
	       shelf_has_file_named(shelf, anywhere);
}

/* `if (!x) fail()` is how assert(x) is written by hand. */
static Worth worth_of_guard(Term *condition, bool holds)
{
	condition = term_bare(condition);
	bool is_negated = condition && text_is(condition->sign, "!");
	Worth worth = claim_truth(is_negated ? condition->first : condition, holds != is_negated);

	return worth == WORTH_TRUTHY ? WORTH_VALUE : worth;
}

/* A bare failure says as much as whatever decides that it is reached. */
static Worth worth_of_failure(Term *term)
{
	for (; term && term->parent && !term_is_function(term); term = term->parent) {
		if (term_is(term, "catch_clause"))
			return WORTH_NO_THROW;
		if (term_is(term->parent, "if_statement") && !term_fills(term, "condition"))
			return worth_of_guard(term->parent->first, term_fills(term, "alternative"));
	}
	return WORTH_VALUE;
}

static Worth worth_of_order(const Use *use)
{
	bool is_above = use->says == SAYS_ABOVE || use->says == SAYS_AT_LEAST;
	bool or_equal = (use->says == SAYS_AT_LEAST || use->says == SAYS_AT_MOST) == use->holds;

	return is_above == use->holds ? claim_order(use->subject, use->first, or_equal)
				      : claim_order(use->first, use->subject, or_equal);
}

/* For the matchers that look at nothing but their subject, once that is known to vary. */
static Worth worth_of_property(const Use *use)
{
	Worth worth;

	switch (use->says) {
	case SAYS_INSTANCE:
		return claim_instance(use->subject);
	case SAYS_TYPE:
		return WORTH_TYPE;
	case SAYS_PROPERTY:
		if (use->second)
			return claim_equal(use->subject, use->second, true);
		return use->holds ? WORTH_TYPE : WORTH_VALUE;
	case SAYS_EXISTS:
		return use->holds ? WORTH_TYPE : claim_other(use->subject);
	case SAYS_THROWS:
		return use->holds ? WORTH_VALUE : WORTH_NO_THROW;
	case SAYS_SATISFIES:
		worth = claim_truth(term_returned(scope_resolve(use->first)), use->holds);
		return worth == WORTH_TRUTHY ? WORTH_VALUE : worth;
	case SAYS_SNAPSHOT:
	case SAYS_INLINE_SNAPSHOT:
	case SAYS_FILE_SNAPSHOT:
		return snapshot_is_written(use) ? claim_other(use->subject) : WORTH_NEW_SNAPSHOT;
	default:
		return claim_other(use->subject);
	}
}

static Worth worth_of(const Use *use)
{
	switch (use->says) {
	case SAYS_NOTHING:
		return WORTH_NOTHING;
	case SAYS_FAIL:
		return worth_of_failure(use->term);
	case SAYS_EQUAL:
		return claim_equal(use->subject, use->first, use->holds);
	case SAYS_MATCH:
		return claim_match(use->subject, use->first, use->holds);
	case SAYS_CONTAIN:
		return claim_contain(use->subject, use->first, use->holds);
	case SAYS_TRUTHY:
		return claim_truth(use->subject, use->holds);
	case SAYS_TRUE:
		return claim_boolean(use->subject, use->holds);
	case SAYS_ABOVE:
	case SAYS_AT_LEAST:
	case SAYS_BELOW:
	case SAYS_AT_MOST:
		return worth_of_order(use);
	default:
		if (!is_constant(use->subject))
			return worth_of_property(use);
		return use->says == SAYS_OTHER && use->first && !is_constant(use->first)
			       ? WORTH_VALUE
			       : WORTH_CONSTANT;
	}
}

static GPtrArray *arguments_for(Term *term)
{
	return term && term->variable && term->variable->writes->len == 1
		       ? scope_arguments(term->variable->name)
		       : nullptr;
}

/* A local helper that compares its parameters is only as good as what its callers give it. */
static bool is_only_given_types(const Use *use)
{
	g_autoptr(GPtrArray) subjects = arguments_for(use->subject);
	g_autoptr(GPtrArray) firsts = arguments_for(use->first);

	for (guint i = 0; subjects && i < subjects->len; i++) {
		Use given = *use;

		given.subject = subjects->pdata[i];
		if (firsts && firsts->len == subjects->len)
			given.first = firsts->pdata[i];
		if (worth_of(&given) != WORTH_TYPE)
			return false;
	}
	return subjects != nullptr;
}

static void take(Assertion *assertion, const Use *use)
{
	Worth worth = is_only_given_types(use) ? WORTH_TYPE : worth_of(use);

	assertion->worth = MAX(assertion->worth, worth);
	if (use->says == SAYS_EQUAL && use->holds)
		assertion->expected = use->first;
}

/* The steps that follow `expect(subject)` or `subject.should`, last first; else nullptr. */
static GPtrArray *steps_of_chain(Term *term, Term **subject)
{
	g_autoptr(GPtrArray) steps = g_ptr_array_new();

	for (const Origin *step = origin_of(term); step; step = step->from) {
		if (origin_in(step, "expect()", "expect.poll()") && step->call) {
			*subject = term_argument(step->call, 0);
			if (origin_in(step, "expect.poll()"))
				*subject = term_returned(*subject);
			return g_steal_pointer(&steps);
		}
		if (text_is(step->member, "should") && steps->len > 0) {
			while (term && !text_is(member_name(term), "should"))
				term = term_bare(term->first);
			*subject = term_bare(term_first(term));
			return g_steal_pointer(&steps);
		}
		g_ptr_array_add(steps, (void *)step);
	}
	return nullptr;
}

/* chai lets one chain hold several matchers; it is worth as much as the best. */
static bool read_chain(Term *term, Assertion *assertion)
{
	g_autoptr(GPtrArray) steps = steps_of_chain(term, &assertion->subject);
	bool holds = true;

	if (!steps)
		return false;
	for (guint i = steps->len; i > 0; i--) {
		const Origin *step = steps->pdata[i - 1];
		const Term *call = i > 1 ? ((const Origin *)steps->pdata[i - 2])->call : nullptr;
		Use use = { term, assertion->subject, term_argument(call, 0),
			    term_argument(call, 1), .holds = holds };

		if (!step->member)
			continue;
		look_up(&use, step->member);
		holds ^= text_is(step->member, "not");
		/* Jest's matchers, and chai's `include`, assert nothing until they are called. */
		if (call || !(g_str_has_prefix(step->member, "to") || use.says == SAYS_CONTAIN))
			take(assertion, &use);
	}
	return assertion->worth != WORTH_NOTHING;
}

static bool read_assert_call(Term *call, Assertion *assertion)
{
	const Origin *callee = origin_called(call);
	bool is_plain = origin_in(callee, "assert");
	Use use = { call, term_argument(call, 0), term_argument(call, 1), .holds = true };

	if (!is_plain && !(callee->member && origin_in(callee->from, "assert")) &&
	    !origin_in(callee, "expect.fail", "expect.unreachable", "fail"))
		return false;
	look_up(&use, is_plain ? "ok" : callee->member ? callee->member : callee->path);
	assertion->subject = use.subject;
	take(assertion, &use);
	return true;
}

bool assertion_read(Term *term, Assertion *assertion)
{
	*assertion = (Assertion){ .term = term };
	if (term_is_call(term) && read_assert_call(term, assertion))
		return true;
	const Term *whole = term_wrapped(term);

	if (!term_is_call(term) && !term_is_member(term))
		return false;
	if (term_fills(whole, "object") || term_fills(whole, "function") ||
	    term_is_function(scope_resolve(term_callee(term))))
		return false;
	/* A member named `should` is data, unless it is chai's and stands as a statement. */
	if (term_is_member(term) &&
	    !term_in(whole->parent, "expression_statement", "arrow_function", "return_statement",
		     "unary_expression"))
		return false;
	return read_chain(term, assertion);
}
