#include "gate/ecma/claim.h"

#include "gate/ecma/literal.h"

enum {
	MAX_STEPS = 300,   /* of one claim, which is taken at its word when they run out */
	MAX_BETWEEN = 400, /* terms to look through for an effect */
};

typedef enum {
	KIND_UNKNOWN,
	KIND_BOOLEAN,
	KIND_OTHER,
} Kind;

static Worth truth(Term *term, bool holds, int *steps);

static bool has_sign(const Term *term, const char *const *signs)
{
	return term && text_in(term->sign, signs);
}

static Term *right_of(const Term *term)
{
	return term_field(term, "right");
}

static bool is_nothing(Term *term)
{
	term = scope_resolve(term);
	return term_in(term, "null", "undefined") || has_sign(term, STRINGS("void")) ||
	       text_is(term_word(term), "NaN");
}

/* The expression that a term stands for, through names and through calls of local functions. */
static Term *meaning_of(Term *term, int *steps)
{
	for (term = scope_resolve(term); --*steps > 0;) {
		Term *next = term_returned(scope_resolve(term_callee(term)));

		if (term && term->variable && term->variable->writes->len == 1 &&
		    term->variable->writes->pdata[0] != term->variable->name)
			next = scope_assigned(term->variable->writes->pdata[0]);
		if (!next)
			return term;
		term = scope_resolve(next);
	}
	return nullptr;
}

static Term *callback_result(Term *call, const char *const *methods)
{
	return text_in(origin_called(call)->member, methods)
		       ? term_returned(scope_resolve(term_argument(call, 0)))
		       : nullptr;
}

static Kind declared_kind(Term *call)
{
	const char *type = declared_return_type(call);

	if (!type)
		return KIND_UNKNOWN;
	if (g_regex_match_simple("^:\\s*((Promise<)?boolean>?$|\\w+ is )", type, G_REGEX_RAW, 0))
		return KIND_BOOLEAN;
	if (g_regex_match_simple("boolean|true|false|any|unknown|\\b[A-Z]\\b", type, G_REGEX_RAW,
				 0))
		return KIND_UNKNOWN;
	return g_regex_match_simple("^:\\s*(Promise<)?(string|number)\\b|(\\[]|undefined|null)>?$",
				    type, G_REGEX_RAW, 0)
		       ? KIND_OTHER
		       : KIND_UNKNOWN;
}

static Kind kind_of(Term *term)
{
	if (has_sign(term, STRINGS("<", ">", "<=", ">=")) ||
	    text_in(origin_called(term)->member,
		    STRINGS("includes", "has", "test", "startsWith", "endsWith", "isNaN")))
		return KIND_BOOLEAN;
	return term_is_call(term) ? declared_kind(term) : KIND_UNKNOWN;
}

static bool is_type_test(Term *term)
{
	return has_sign(term, STRINGS("typeof", "instanceof")) ||
	       origin_in(origin_called(term), "Array.isArray", "Number.isFinite", "isFinite",
			 "Buffer.isBuffer", "Object.prototype.toString.call") ||
	       origin_under(origin_called(term), "util.types");
}

static bool is_existence_test(Term *term)
{
	return has_sign(term, STRINGS("in")) ||
	       origin_in(origin_called(term), "Object.hasOwn", "Reflect.has",
			 "Object.prototype.hasOwnProperty.call") ||
	       text_is(origin_called(term)->member, "hasOwnProperty");
}

/* True if what a term gives depends on nothing but the types of things. */
static bool shows_only_type(Term *term, int *steps)
{
	term = meaning_of(term, steps);
	if (!term)
		return false;
	if (is_type_test(term) || text_is(member_name(term), "constructor") ||
	    origin_in(origin_called(term), "Object.getPrototypeOf"))
		return true;
	if (text_is(member_name(term), "name"))
		return shows_only_type(term->first, steps);
	if (callback_result(term, STRINGS("map")))
		return shows_only_type(callback_result(term, STRINGS("map")), steps);
	if (term_is(term, "ternary_expression") && is_constant(term_field(term, "consequence")) &&
	    is_constant(term_field(term, "alternative")))
		return shows_only_type(term->first, steps);
	if (!term_in(term, "array", "object", "pair", "template_string", "template_substitution",
		     "binary_expression", "unary_expression"))
		return false;
	bool shows_type = false;

	term_each_child (part, term) {
		if (shows_only_type(part, steps))
			shows_type = true;
		else if (!is_constant(part))
			return false;
	}
	return shows_type;
}

static bool has_effect_between(Term *first, Term *second)
{
	if (first->script != second->script || second - first->end > MAX_BETWEEN)
		return true;
	for (Term *term = first->end; term < second; term++)
		if (!term_within(second, term) &&
		    (term_in(term, "assignment_expression", "augmented_assignment_expression",
			     "update_expression") ||
		     has_sign(term, STRINGS("delete")) ||
		     (term_is_call(term) &&
		      !origin_under(origin_called(term), "expect", "assert"))))
			return true;
	return false;
}

/* A value that was noted before something happened is not the same as the one after. */
static bool is_itself(Term *a, Term *b)
{
	if (is_same_expression(a, b))
		return true;
	Term *first = scope_resolve(a), *second = scope_resolve(b);

	return term_is_call(first) && is_same_expression(first, second) &&
	       !has_effect_between(MIN(first, second), MAX(first, second)) &&
	       !has_effect_between(MAX(first, second), MAX(a, b));
}

/* True for what any value of the right type fits. `partly`: it need only contain the pattern. */
static bool is_wildcard(Term *pattern, bool partly, int *steps)
{
	pattern = meaning_of(pattern, steps);
	const Origin *maker = origin_called(pattern);

	if (origin_in(maker, "expect.any", "expect.anything"))
		return true;
	if (origin_in(maker, "expect.objectContaining", "expect.arrayContaining",
		      "expect.stringContaining", "expect.stringMatching", "expect.arrayOf"))
		return is_wildcard(term_argument(pattern, 0), true, steps);
	if (term_is(pattern, "regex"))
		return partly &&
		       g_regex_match_simple("^(\\^|\\$|\\(\\?:\\)|(\\.|\\[\\\\s\\\\S]|\\[\\^])\\*|"
					    "\\^?\\.\\+\\$?|\\^\\.\\*\\$|\\.)$",
					    term_excerpt(term_field(pattern, "pattern")), 0, 0);
	if (!term_is(pattern, "object") && !(partly && term_is(pattern, "array")))
		return partly && text_is(text_of(pattern), "");
	term_each_child (part, pattern)
		if (!is_wildcard(term_is(part, "pair") ? term_field(part, "value") : part, false,
				 steps))
			return false;
	return partly || pattern->first;
}

static Worth other(Term *subject, int *steps)
{
	return shows_only_type(subject, steps) ? WORTH_TYPE : WORTH_VALUE;
}

/* True for an expression that makes a boolean of its own out of its parts. */
static bool is_condition(Term *term)
{
	return has_sign(term, STRINGS("!", "===", "!==", "==", "!=", "<", ">", "<=", ">=")) ||
	       origin_in(origin_called(term), "Boolean", "Object.is", "Number.isNaN", "isNaN") ||
	       is_type_test(term) || is_existence_test(term) ||
	       callback_result(term, STRINGS("every", "some"));
}

static Worth equal_to_boolean(Term *subject, bool holds, int *steps)
{
	Term *meaning = meaning_of(subject, steps);

	if (!is_condition(meaning) && !has_sign(meaning, STRINGS("&&", "||")))
		return WORTH_VALUE;
	Worth worth = truth(meaning, holds, steps);

	return worth == WORTH_TRUTHY ? WORTH_VALUE : worth;
}

/* `x ? "yes" : "no"` against one of its branches says no more than its condition. */
static Worth equal_to_branch(Term *choice, Term *expected, bool holds, int *steps)
{
	Term *yes = term_field(choice, "consequence");

	if (!is_constant(yes) || !is_constant(term_field(choice, "alternative")))
		return WORTH_VALUE;
	Worth worth = truth(choice->first, is_same_expression(yes, expected) == holds, steps);

	return worth == WORTH_TRUTHY ? WORTH_VALUE : worth;
}

/* True if `expected` is what the subject gives when a value is missing. */
static bool stands_for_nothing(Term *expected, Term *subject)
{
	if (has_sign(subject, STRINGS("??")) && is_same_expression(right_of(subject), expected))
		return true;
	if (origin_in(origin_called(subject), "String") || term_is(subject, "template_string"))
		return text_in(text_of(expected), STRINGS("undefined", "null"));
	return is_nothing(expected);
}

static Worth equal(Term *subject, Term *expected, bool holds, int *steps)
{
	if (is_constant(subject) && !is_constant(expected) && !is_wildcard(expected, false, steps))
		return expected ? equal(expected, subject, holds, steps) : WORTH_CONSTANT;
	if (is_constant(subject))
		return WORTH_CONSTANT;
	if (holds && is_itself(subject, expected))
		return WORTH_SELF;
	if (holds ? is_wildcard(expected, false, steps)
		  : stands_for_nothing(expected, scope_resolve(subject)))
		return WORTH_TYPE;
	if (term_in(scope_resolve(expected), "true", "false"))
		return equal_to_boolean(subject, term_is(scope_resolve(expected), "true") == holds,
					steps);
	if (term_is(scope_resolve(subject), "ternary_expression"))
		return equal_to_branch(scope_resolve(subject), expected, holds, steps);
	return other(subject, steps);
}

/* The truthiness of something that is first made a boolean, which hides its kind from the runner.
 */
static Worth coerced(Term *term, bool holds, bool presume_boolean, int *steps)
{
	Worth worth = truth(term, holds, steps);

	if (worth != WORTH_TRUTHY)
		return worth;
	return presume_boolean ? WORTH_VALUE : WORTH_TYPE;
}

static Worth truth_of_operator(Term *term, bool holds, int *steps)
{
	Term *left = term_bare(term->first), *right = right_of(term);

	if (has_sign(term, STRINGS("!")) && has_sign(left, STRINGS("!")))
		return coerced(left->first, holds, false, steps);
	if (has_sign(term, STRINGS("!")))
		return coerced(left, !holds, holds, steps);
	if (has_sign(term, STRINGS("===", "==", "!==", "!=")))
		return equal(left, right, holds == (term->sign[0] == '='), steps);
	if (has_sign(term, STRINGS("<", ">", "<=", ">="))) {
		bool or_equal = (term->sign[1] == '=') == holds;

		return (term->sign[0] == '>') == holds ? claim_order(left, right, or_equal)
						       : claim_order(right, left, or_equal);
	}
	if (!has_sign(term, STRINGS("&&", "||")))
		return WORTH_TRUTHY;
	Worth first = truth(left, holds, steps), second = truth(right, holds, steps);

	/* In `x && typeof x === "object"` the first half only asks whether x is there. */
	if (first == WORTH_TRUTHY && is_same_expression(left, claim_topic(right)))
		return second;
	return MAX(first, second);
}

static Worth truth(Term *term, bool holds, int *steps)
{
	if (is_constant(term))
		return WORTH_CONSTANT;
	term = meaning_of(term, steps);
	if (!term)
		return WORTH_TRUTHY;
	if (text_is(term->sign, "instanceof"))
		return claim_instance(term->first);
	if (is_type_test(term))
		return WORTH_TYPE;
	if (is_existence_test(term))
		return holds ? WORTH_TYPE : WORTH_VALUE;
	if (term->sign)
		return truth_of_operator(term, holds, steps);
	if (origin_in(origin_called(term), "Boolean"))
		return coerced(term_argument(term, 0), holds, false, steps);
	if (origin_in(origin_called(term), "Object.is"))
		return equal(term_argument(term, 0), term_argument(term, 1), holds, steps);
	if (origin_in(origin_called(term), "Number.isNaN", "isNaN"))
		return holds ? WORTH_VALUE : WORTH_TYPE;
	if (callback_result(term, STRINGS("every", "some")))
		return coerced(callback_result(term, STRINGS("every", "some")), holds, true, steps);
	Kind kind = kind_of(term);

	return kind == KIND_BOOLEAN ? WORTH_VALUE : kind == KIND_OTHER ? WORTH_TYPE : WORTH_TRUTHY;
}

Worth claim_truth(Term *subject, bool holds)
{
	int steps = MAX_STEPS;

	return truth(subject, holds, &steps);
}

Worth claim_boolean(Term *subject, bool value)
{
	int steps = MAX_STEPS;

	return is_constant(subject) ? WORTH_CONSTANT : equal_to_boolean(subject, value, &steps);
}

Worth claim_equal(Term *subject, Term *expected, bool holds)
{
	int steps = MAX_STEPS;

	return equal(subject, expected, holds, &steps);
}

static bool lists_only_nothing(Term *list)
{
	term_each_child (item, list)
		if (!is_nothing(item))
			return false;
	return term_is(list, "array") && list->first;
}

Worth claim_contain(Term *subject, Term *expected, bool holds)
{
	int steps = MAX_STEPS;

	if (is_constant(subject) && is_constant(expected))
		return WORTH_CONSTANT;
	if (!holds && term_is(subject, "array") &&
	    (is_nothing(expected) || lists_only_nothing(subject)))
		return WORTH_TYPE;
	if (holds && is_itself(subject, expected))
		return WORTH_SELF;
	if (holds && is_wildcard(expected, false, &steps))
		return WORTH_TYPE;
	return other(is_constant(subject) ? expected : subject, &steps);
}

Worth claim_match(Term *subject, Term *expected, bool holds)
{
	int steps = MAX_STEPS;
	Worth worth = claim_contain(subject, expected, holds);

	if (holds && !term_is(expected, "array") && is_wildcard(expected, true, &steps))
		return MIN(worth, WORTH_TYPE);
	return worth;
}

static bool is_size(Term *term)
{
	return text_in(member_name(scope_resolve(term)), STRINGS("length", "size"));
}

static bool is_infinity(Term *term, bool negative)
{
	term = scope_resolve(term);
	if (negative != has_sign(term, STRINGS("-")))
		return false;
	return text_is(term_word(negative ? term->first : term), "Infinity");
}

Worth claim_order(Term *greater, Term *lesser, bool or_equal)
{
	Term *floor = scope_resolve(lesser);

	if (is_constant(greater) && is_constant(lesser))
		return WORTH_CONSTANT;
	if (or_equal && is_itself(greater, lesser))
		return WORTH_SELF;
	if (is_size(greater) && is_primitive(floor) &&
	    (has_sign(floor, STRINGS("-")) || (or_equal && text_is(floor->word, "0"))))
		return WORTH_TYPE;
	return is_infinity(greater, false) || is_infinity(lesser, true) ? WORTH_TYPE : WORTH_VALUE;
}

static bool is_catch_parameter(Term *name)
{
	Term *declared = name && name->variable ? name->variable->name : nullptr;

	return declared &&
	       (term_is(declared->parent, "catch_clause") ||
		text_is(origin_called(term_passed_to(term_function(declared)))->member, "catch"));
}

static bool is_caught(Term *term)
{
	int steps = MAX_STEPS;
	Term *meaning = meaning_of(term, &steps);

	if (is_catch_parameter(meaning) || text_is(origin_called(meaning)->member, "catch"))
		return true;
	if (term && term->variable)
		array_each (Term, write, term->variable->writes)
			if (is_catch_parameter(scope_assigned(write)))
				return true;
	return false;
}

/* Of a caught error it says what toThrow(RangeError) says. */
Worth claim_instance(Term *subject)
{
	return is_caught(term_bare(subject)) ? WORTH_VALUE : WORTH_TYPE;
}

Worth claim_other(Term *subject)
{
	int steps = MAX_STEPS;

	return other(subject, &steps);
}

Term *claim_topic(Term *subject)
{
	for (subject = term_bare(subject);;) {
		if (subject && subject->sign)
			subject = term_bare(is_constant(subject->first) && right_of(subject)
						    ? right_of(subject)
						    : subject->first);
		else if (is_type_test(subject) || origin_in(origin_called(subject), "Boolean"))
			subject = term_argument(subject, 0);
		else
			return subject;
	}
}
