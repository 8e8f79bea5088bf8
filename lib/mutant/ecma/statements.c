/* Mutants that take statements away. */
#include "mutant/ecma/finder.h"

/* The one statement of a block, directives aside; a null node if it has more, or none. */
static TSNode only_statement(TSNode block)
{
	TSNode only = NO_NODE;

	node_each_child (statement, block) {
		if (is_directive(statement) || node_is(statement, "empty_statement"))
			continue;
		if (node_exists(only))
			return NO_NODE;
		only = statement;
	}
	return only;
}

bool is_whole_body(const Finder *finder, TSNode statement)
{
	TSNode part = node_field(finder->function->node, "body");

	while (node_is(part, "statement_block") && !ts_node_eq(part, statement))
		part = only_statement(part);
	return ts_node_eq(part, statement);
}

static bool has_statements(TSNode block)
{
	node_each_child (statement, block)
		if (!is_directive(statement))
			return true;
	return false;
}

/* Without its super(), the compiler has no place to set up a class's properties. */
static bool must_keep_super(const Finder *finder)
{
	TSNode constructor = finder_ancestor(finder, 1);
	bool calls_super = false, has_properties = false;

	node_each_child (statement, finder->node)
		calls_super |= node_exists(super_call_of(statement));
	if (!calls_super)
		return false;
	node_each_child (parameter, node_field(constructor, "parameters"))
		has_properties |= is_parameter_property(parameter);
	node_each_child (member, finder_ancestor(finder, 2))
		has_properties |= node_exists(node_field(member, "value"));
	return has_properties;
}

static void empty_block(Finder *finder)
{
	TSNode holder = finder_ancestor(finder, 1);

	if (!has_statements(finder->node) || (node_is_function(holder) && must_keep_super(finder)))
		return;
	Site *site = finder_offer_as(finder, FORM_SKIP, "BlockStatement", "{}");

	if (!site)
		return;
	site->mutant.whole_body = is_whole_body(finder, finder->node);
	if (node_is_function(holder)) {
		site->form = FORM_EMPTY_BODY;
		site->mutant.node = holder;
	}
}

static bool has_word(const char *from, const char *to, const char *word)
{
	size_t length = strlen(word);

	for (; (from = g_strstr_len(from, to - from, word)); from += length)
		if (!is_word_byte(from[-1]) && from[-1] != '.' && !is_word_byte(from[length]))
			return true;
	return false;
}

typedef struct {
	const Finder *finder;
	bool found;
} Sharing;

static bool find_shared_name(TSNode node, void *data)
{
	Sharing *sharing = data;
	const Finder *finder = sharing->finder;
	const char *text = finder->source->text;
	TSNode cases = finder_ancestor(finder, 1);

	if (node_in(node, STRINGS("identifier", "type_identifier",
				  "shorthand_property_identifier_pattern"))) {
		g_autofree char *name = node_text(finder->source, node);

		sharing->found |=
			has_word(text + node_start(cases), text + node_start(finder->node), name) ||
			has_word(text + node_end(finder->node), text + node_end(cases), name);
	}
	return !sharing->found;
}

/* The cases of a switch share one scope, so one may use what another declares. */
static bool declares_for_other_cases(const Finder *finder)
{
	Sharing sharing = { finder, false };

	node_each_child (statement, finder->node) {
		if (node_is(statement, "lexical_declaration")) {
			node_each_child (declarator, statement)
				node_walk(node_field(declarator, "name"), find_shared_name, nullptr,
					  &sharing);
		} else if (g_str_has_suffix(node_kind(statement), "_declaration")) {
			node_walk(node_field(statement, "name"), find_shared_name, nullptr,
				  &sharing);
		}
	}
	return sharing.found;
}

static void empty_case(Finder *finder)
{
	TSNode node = finder->node;

	if (!node_exists(node_field(node, "body")) || declares_for_other_cases(finder))
		return;
	g_autofree char *label = g_strndup(finder->source->text + node_start(node),
					   node_end(node_token(node, ":")) - node_start(node));

	finder_offer_as(finder, FORM_SKIP, "ConditionalExpression", label);
}

static void stop_endless_for(Finder *finder)
{
	TSNode condition = node_field(finder->node, "condition");

	if (!node_is(condition, "empty_statement"))
		return;
	Site *site =
		finder_offer_edit(finder, "ConditionalExpression",
				  (Edit){ node_start(condition), node_start(condition), "false" });

	if (site)
		site->form = FORM_NO_LOOP;
}

void find_in_statements(Finder *finder)
{
	if (node_is(finder->node, "statement_block"))
		empty_block(finder);
	else if (node_in(finder->node, STRINGS("switch_case", "switch_default")))
		empty_case(finder);
	else if (node_is(finder->node, "for_statement"))
		stop_endless_for(finder);
}

static bool is_removable(const Source *source, TSNode statement)
{
	if (!node_in(statement, STRINGS("throw_statement", "expression_statement")))
		return false;
	TSNode value = without_parentheses(node_child(statement, 0));

	if (node_is(statement, "throw_statement"))
		return node_is(value, "new_expression");
	return node_is(value, "call_expression") &&
	       !node_is(node_field(value, "function"), "super") && !is_off_limits(source, value);
}

void find_removed_call(Finder *finder)
{
	if (!is_removable(finder->source, finder->node))
		return;
	/* The compiler refuses `if (a);`. */
	const char *written = node_is(finder_ancestor(finder, 1), "if_statement") ? "{}" : nullptr;
	Site *site = finder_offer(finder, "CallExpression", ";", written);

	if (site) {
		site->form = FORM_SKIP;
		site->mutant.whole_body = is_whole_body(finder, finder->node);
	}
}
