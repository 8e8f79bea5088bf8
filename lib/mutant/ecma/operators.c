/* Mutants of operators and of conditions. */
#include "mutant/ecma/finder.h"

/* The switch nests parentheses for each operator of a chain, and compilers recurse on those. */
enum {
	MAX_NESTED_OPERATORS = 40
};

typedef struct {
	const char *kind, *from, *to, *family;
} Swap;

#define ARITHMETIC(from, to) { "binary_expression", from, to, "ArithmeticOperator" }
#define BITWISE(from, to) { "binary_expression", from, to, "BitwiseOperator" }
#define EQUALITY(from, to) { "binary_expression", from, to, "EqualityOperator" }
#define LOGICAL(from, to) { "binary_expression", from, to, "LogicalOperator" }
#define ASSIGNMENT(from, to) { "augmented_assignment_expression", from, to, "AssignmentOperator" }
#define UNARY(from, to) { "unary_expression", from, to, "UnaryOperator" }
#define UPDATE(from, to) { "update_expression", from, to, "UpdateOperator" }

static const Swap swaps[] = {
	ARITHMETIC("+", "-"),      ARITHMETIC("-", "+"),     ARITHMETIC("*", "/"),
	ARITHMETIC("/", "*"),      ARITHMETIC("%", "*"),     BITWISE("&", "|"),
	BITWISE("|", "&"),         BITWISE("^", "&"),        BITWISE("<<", ">>"),
	BITWISE(">>", "<<"),       BITWISE(">>>", ">>"),     EQUALITY("<", "<="),
	EQUALITY("<", ">="),       EQUALITY("<=", "<"),      EQUALITY("<=", ">"),
	EQUALITY(">", ">="),       EQUALITY(">", "<="),      EQUALITY(">=", ">"),
	EQUALITY(">=", "<"),       EQUALITY("==", "!="),     EQUALITY("!=", "=="),
	EQUALITY("===", "!=="),    EQUALITY("!==", "==="),   LOGICAL("&&", "||"),
	LOGICAL("||", "&&"),       LOGICAL("??", "&&"),      ASSIGNMENT("+=", "-="),
	ASSIGNMENT("-=", "+="),    ASSIGNMENT("*=", "/="),   ASSIGNMENT("/=", "*="),
	ASSIGNMENT("%=", "*="),    ASSIGNMENT("<<=", ">>="), ASSIGNMENT(">>=", "<<="),
	ASSIGNMENT(">>>=", ">>="), ASSIGNMENT("&=", "|="),   ASSIGNMENT("|=", "&="),
	ASSIGNMENT("^=", "&="),    ASSIGNMENT("&&=", "||="), ASSIGNMENT("||=", "&&="),
	ASSIGNMENT("?\?=", "&&="), UNARY("+", "-"),          UNARY("-", "+"),
	UPDATE("++", "--"),        UPDATE("--", "++"),
};

static const char *const short_circuits[] = { "&&", "||", "??", nullptr };

/* The operators whose swaps change how tightly they bind. */
static const char *const loose_operators[] = { "&&", "||", "??", "&", "|", "^", nullptr };

static const char *operator_of(TSNode node)
{
	return node_kind(node_field(node, "operator"));
}

static bool is_text(TSNode node)
{
	return node_in(without_parentheses(node), STRINGS("string", "template_string"));
}

/* Subtracting from what is plainly text would only ever give NaN. */
static bool joins_text(TSNode node, const Swap *swap)
{
	TSNode left = without_parentheses(node_field(node, "left")),
	       right = node_field(node, "right");

	if (text_is(swap->family, "AssignmentOperator"))
		return is_text(right) && !text_in(swap->to, STRINGS("&&=", "||="));
	if (node_is(left, "binary_expression") && !text_in(operator_of(left), short_circuits))
		left = node_field(left, "right");
	return text_is(swap->family, "ArithmeticOperator") && (is_text(left) || is_text(right));
}

/* In `a || b || c`, the operand `a || b` must stay whole when the other operator becomes &&. */
static void append_operand(GString *text, const Source *source, TSNode operand, const Swap *swap)
{
	g_autofree char *own = node_text(source, operand);
	const char *symbol = node_is(operand, "binary_expression") ? operator_of(operand) : nullptr;
	bool binds_looser = text_is(swap->to, "&&")  ? text_in(symbol, STRINGS("||", "??"))
			    : text_is(swap->to, "&") ? text_in(symbol, STRINGS("|", "^"))
						     : false;

	g_string_append_printf(text, binds_looser ? "(%s)" : "%s", own);
}

static void swap_binary(Finder *finder, const Swap *swap, Edit edit)
{
	const char *source = finder->source->text;
	TSNode left = node_field(finder->node, "left"), right = node_field(finder->node, "right");
	g_autoptr(GString) text = g_string_new(nullptr);

	append_operand(text, finder->source, left, swap);
	g_string_append_len(text, source + node_end(left), edit.start - node_end(left));
	g_string_append_printf(text, strchr("+-/!", source[edit.end]) ? "%s " : "%s", swap->to);
	g_string_append_len(text, source + edit.end, node_start(right) - edit.end);
	append_operand(text, finder->source, right, swap);

	bool regroups = text_in(swap->to, loose_operators) &&
			node_is(finder_ancestor(finder, 1), "binary_expression");
	g_autofree char *written = regroups ? g_strdup_printf("(%s)", text->str) : nullptr;
	Site *site = finder_offer(finder, swap->family, text->str, written);

	if (site) {
		site->form = text_in(swap->to, short_circuits) ? FORM_SHORT_CIRCUIT : FORM_OPERATOR;
		site->edit = edit;
	}
}

/* Put an operand in the place of the whole expression. */
static void promote(Finder *finder, const char *family, const char *field, Form form)
{
	TSNode operand = node_field(finder->node, field);
	g_autofree char *bare = node_text(finder->source, without_parentheses(operand));
	g_autofree char *written = node_text(finder->source, operand);
	Site *site = finder_offer(finder, family, bare, written);

	if (site) {
		site->form = form;
		site->edit = (Edit){ node_start(finder->node), node_start(operand), "" };
	}
}

static void swap_operator(Finder *finder)
{
	TSNode node = finder->node, token = node_field(node, "operator");

	for (const Swap *swap = swaps; swap < swaps + G_N_ELEMENTS(swaps); swap++) {
		if (!node_is(token, swap->from) || !node_is(node, swap->kind) ||
		    joins_text(node, swap))
			continue;
		Edit edit = { node_start(token), node_end(token), swap->to };

		if (node_is(node, "binary_expression"))
			swap_binary(finder, swap, edit);
		else
			finder_offer_edit(finder, swap->family, edit);
	}
	if (node_is(token, "!"))
		promote(finder, "BooleanLiteral", "argument", FORM_COPY);
	if (node_is(token, "~"))
		promote(finder, "UnaryOperator", "argument", FORM_COPY);
	if (node_is(token, "??")) {
		promote(finder, "NullishOperand", "left", FORM_LEFT_ONLY);
		promote(finder, "NullishOperand", "right", FORM_RIGHT_ONLY);
	}
}

static void force_condition(Finder *finder)
{
	TSNode holder = finder_holder(finder);
	bool is_loop = node_in(holder, STRINGS("for_statement", "while_statement", "do_statement"));
	bool is_test = (is_loop || node_is(holder, "if_statement")) &&
		       finder_is_field(finder, "condition") &&
		       !node_is(finder->node, "empty_statement");
	bool is_boolean =
		node_is(finder->node, "binary_expression") &&
		text_in(operator_of(finder->node),
			STRINGS("<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"));

	if (!is_test && !is_boolean)
		return;
	/* `true || b` and `false && b` come to the same as forcing the whole condition. */
	if (!(is_test && is_loop) && !text_is(operator_of(holder), "||"))
		finder_offer(finder, "ConditionalExpression", "true", nullptr);
	if (!text_is(operator_of(holder), "&&"))
		finder_offer(finder, "ConditionalExpression", "false", nullptr);
}

void find_in_operators(Finder *finder)
{
	if (finder->operators >= MAX_NESTED_OPERATORS && node_is(finder->node, "binary_expression"))
		return;
	if (node_in(finder->node, STRINGS("binary_expression", "unary_expression",
					  "update_expression", "augmented_assignment_expression")))
		swap_operator(finder);
	force_condition(finder);
}
