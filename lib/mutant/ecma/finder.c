#include "mutant/ecma/finder.h"

typedef struct {
	TSNode node;
	guint stryker_count; /* on entering it */
} Step;

TSNode finder_ancestor(const Finder *finder, guint generations)
{
	const GArray *path = finder->path;

	return generations < path->len ? g_array_index(path, Step, path->len - 1 - generations).node
				       : NO_NODE;
}

TSNode finder_holder(const Finder *finder)
{
	guint up = 1;

	while (node_is(finder_ancestor(finder, up), "parenthesized_expression"))
		up++;
	return finder_ancestor(finder, up);
}

bool finder_is_field(const Finder *finder, const char *field)
{
	return ts_node_eq(without_parentheses(node_field(finder_holder(finder), field)),
			  finder->node);
}

/* The outermost expression that starts where the current node does, as a number of generations. */
static guint outermost_at_start(const Finder *finder)
{
	guint up = 0;

	while (!node_in(finder_ancestor(finder, up + 1),
			STRINGS("", "expression_statement", "arrow_function")) &&
	       node_start(finder_ancestor(finder, up + 1)) == node_start(finder->node))
		up++;
	return up;
}

static bool starts_like_a_statement(const char *text)
{
	return *text == '{' || g_str_has_prefix(text, "function") ||
	       g_str_has_prefix(text, "class") || g_str_has_prefix(text, "async");
}

static bool would_join(char before, char after)
{
	return (is_word_byte(before) && is_word_byte(after)) ||
	       (before == after && strchr("+-/", before));
}

/* Text that reads as one expression or statement in the place of the current node. */
static char *fit_in_place(const Finder *finder, const char *text)
{
	const char *source = finder->source->text;
	uint32_t start = node_start(finder->node);
	guint up = outermost_at_start(finder) + 1;
	TSNode holder = finder_ancestor(finder, up);
	bool opens_statement = node_is(holder, "expression_statement");
	bool opens_body =
		node_is(holder, "arrow_function") && !node_is(finder->node, "statement_block");
	bool wrap =
		(opens_statement && starts_like_a_statement(text)) || (opens_body && *text == '{');
	GString *fitted = g_string_new(text);

	if (wrap)
		g_string_append_c(g_string_prepend_c(fitted, '('), ')');
	if (opens_statement && fitted->str[0] != source[start] &&
	    strchr("([`+-/<", fitted->str[0]) &&
	    node_in(finder_ancestor(finder, up + 1),
		    STRINGS("statement_block", "switch_case", "switch_default")))
		g_string_prepend_c(fitted, ';'); /* the line before may lack its own */
	if (start > 0 && would_join(source[start - 1], fitted->str[0]))
		g_string_prepend_c(fitted, ' ');
	if (would_join(fitted->str[fitted->len - 1], source[node_end(finder->node)]))
		g_string_append_c(fitted, ' ');
	return g_string_free(fitted, false);
}

static bool is_repeat(const Finder *finder, const char *replacement)
{
	for (guint i = finder->first_of_node; i < finder->mutants->len; i++)
		if (text_is(((Mutant *)finder->mutants->pdata[i])->replacement, replacement))
			return true;
	return node_text_is(finder->source, finder->node, replacement);
}

Site *finder_offer(Finder *finder, const char *family, const char *replacement, const char *written)
{
	if (is_repeat(finder, replacement))
		return nullptr;
	Site *site = g_new0(Site, 1);

	site->mutant = (Mutant){
		.family = family,
		.start = node_start(finder->node),
		.end = node_end(finder->node),
		.original = node_text(finder->source, finder->node),
		.replacement = g_strdup(replacement),
		.written = fit_in_place(finder, written ? written : replacement),
		.node = finder->node,
	};
	g_ptr_array_add(finder->mutants, site);
	if (!finder->casts &&
	    !text_in(family, STRINGS("NumericLiteral", "NullishOperand", "ReturnValue")))
		finder->stryker_count++;
	return site;
}

Site *finder_offer_as(Finder *finder, Form form, const char *family, const char *replacement)
{
	Site *site = finder_offer(finder, family, replacement, nullptr);

	if (site)
		site->form = form;
	return site;
}

Site *finder_offer_edit(Finder *finder, const char *family, Edit edit)
{
	const char *text = finder->source->text;
	uint32_t start = node_start(finder->node), end = node_end(finder->node);
	bool needs_space = *edit.text && edit.end < end && strchr("+-", text[edit.end]);
	g_autofree char *replacement =
		g_strdup_printf("%.*s%s%s%.*s", (int)(edit.start - start), text + start, edit.text,
				needs_space ? " " : "", (int)(end - edit.end), text + edit.end);
	Site *site = finder_offer_as(finder, FORM_COPY, family, replacement);

	if (site)
		site->edit = edit;
	return site;
}

static void push(Finder *finder, TSNode node)
{
	Step step = { node, finder->stryker_count };

	g_array_append_val(finder->path, step);
}

static bool has_enough(const Finder *finder)
{
	if (finder->one_is_enough)
		array_each (Mutant, mutant, finder->mutants)
			if (!mutant->whole_body)
				return true;
	return false;
}

static bool enter(TSNode node, void *data)
{
	Finder *finder = data;

	if (ts_node_is_extra(node) || has_enough(finder))
		return false;
	push(finder, node);
	finder->node = node;
	finder->first_of_node = finder->mutants->len;
	if (!node_is(node, "parenthesized_expression") &&
	    !g_str_has_suffix(node_kind(node), "_type")) {
		find_in_literals(finder);
		find_in_statements(finder);
		find_in_operators(finder);
		find_in_calls(finder);
		find_returned_values(finder);
	}
	if (is_off_limits(finder->source, node)) {
		g_array_set_size(finder->path, finder->path->len - 1);
		return false;
	}
	finder->casts += node_is(node, "as_expression");
	finder->operators += node_is(node, "binary_expression");
	return true;
}

static void leave(TSNode node, void *data)
{
	Finder *finder = data;
	GArray *path = finder->path;

	finder->node = node;
	finder->first_of_node = finder->mutants->len;
	finder->casts -= node_is(node, "as_expression");
	finder->operators -= node_is(node, "binary_expression");
	if (g_array_index(path, Step, path->len - 1).stryker_count == finder->stryker_count)
		find_removed_call(finder);
	g_array_set_size(path, path->len - 1);
}

static bool find(const Function *function, GPtrArray *mutants, bool one_is_enough)
{
	g_autoptr(GArray) path = g_array_new(false, false, sizeof(Step));
	Finder finder = { .function = function,
			  .source = function->source,
			  .mutants = mutants,
			  .path = path,
			  .one_is_enough = one_is_enough };

	for (TSNode above = ts_tree_root_node(function->source->tree);
	     node_exists(above) && !ts_node_eq(above, function->node);
	     above = ts_node_child_with_descendant(above, function->node))
		push(&finder, above);
	node_walk(function->node, enter, leave, &finder);
	return has_enough(&finder);
}

void language_find_mutants(const Function *function, GPtrArray *mutants)
{
	find(function, mutants, false);
}

bool mutants_any_counts(const Function *function)
{
	g_autoptr(GPtrArray) mutants = mutants_new();

	return !function->unreadable && find(function, mutants, true);
}
