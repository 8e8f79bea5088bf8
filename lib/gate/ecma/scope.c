#include "gate/ecma/scope.h"

#include "syntax/node.h"

enum {
	MAX_ALIASES = 32 /* names may be defined in a ring */
};

static bool is_name(const Term *term)
{
	return term_in(term, "identifier", "shorthand_property_identifier",
		       "shorthand_property_identifier_pattern", "type_identifier");
}

static bool is_part_of_pattern(const Term *term)
{
	const Term *parent = term->parent;

	return term_in(parent, "object_pattern", "array_pattern", "rest_pattern") ||
	       (term_is(parent, "pair_pattern") && term_fills(term, "value")) ||
	       (term_in(parent, "assignment_pattern", "object_assignment_pattern") &&
		term_fills(term, "left"));
}

Term *scope_pattern(Term *name)
{
	while (is_part_of_pattern(name))
		name = name->parent;
	return name;
}

static Term *block_round(Term *term)
{
	while (term->parent && !term_in(term, "statement_block", "for_statement", "switch_body"))
		term = term->parent;
	return term;
}

static Term *function_or_file_round(Term *term)
{
	while (term->parent && !term_is_function(term))
		term = term->parent;
	return term;
}

static bool is_imported_name(const Term *name)
{
	if (term_is(name->parent, "import_specifier"))
		return !name->next;
	return term_in(name->parent, "import_clause", "namespace_import", "import_require_clause");
}

/* The scope in which this name declares a variable; nullptr if it declares none. */
static Term *scope_declared_in(Term *name)
{
	Term *pattern = scope_pattern(name);
	Term *owner = pattern->parent;

	if (is_imported_name(name))
		return block_round(name);
	if (term_fills(pattern, "pattern") || term_fills(pattern, "parameter")) {
		Term *function = term_fills(pattern, "pattern") ? owner->parent->parent : owner;

		return function ? function : owner;
	}
	if (term_is(owner, "for_in_statement") && term_fills(pattern, "left"))
		return node_exists(node_field(owner->node, "kind")) ? owner : nullptr;
	if (!term_fills(pattern, "name"))
		return nullptr;
	if (term_is(owner->parent, "variable_declaration"))
		return function_or_file_round(owner);
	if (term_in(owner, "function_expression", "generator_function", "class"))
		return owner;
	if (term_in(owner, "variable_declarator", "function_declaration", "class_declaration",
		    "generator_function_declaration", "abstract_class_declaration",
		    "enum_declaration") &&
	    !term_is(owner->parent, "ambient_declaration") &&
	    !term_is(owner->parent->parent, "ambient_declaration"))
		return block_round(owner);
	return nullptr;
}

static bool is_written(Term *name)
{
	Term *pattern = term_wrapped(scope_pattern(name));

	if (term_is(pattern->parent, "update_expression"))
		return true;
	return term_fills(pattern, "left") &&
	       term_in(pattern->parent, "assignment_expression", "augmented_assignment_expression",
		       "for_in_statement");
}

static void variable_free(void *data)
{
	Variable *variable = data;

	g_ptr_array_unref(variable->writes);
	g_ptr_array_unref(variable->reads);
	g_free(variable);
}

/* `scopes` maps a term to its table of variables by name. */
static void declare(GHashTable *scopes, Term *scope, Term *name, GPtrArray *variables)
{
	GHashTable *names = g_hash_table_lookup(scopes, scope);

	if (!names) {
		names = g_hash_table_new(g_str_hash, g_str_equal);
		g_hash_table_insert(scopes, scope, names);
	}
	name->variable = g_hash_table_lookup(names, name->word);
	if (!name->variable) {
		name->variable = g_new(Variable, 1);
		*name->variable = (Variable){ name, g_ptr_array_new(), g_ptr_array_new() };
		g_hash_table_insert(names, (void *)name->word, name->variable);
		g_ptr_array_add(variables, name->variable);
	}
	if (!term_is(name->parent, "variable_declarator") || term_field(name->parent, "value"))
		g_ptr_array_add(name->variable->writes, name);
}

/* `open` holds the scopes round the name, innermost last. */
static void refer(GHashTable *scopes, const GPtrArray *open, Term *name)
{
	for (guint i = open->len; i > 0 && !name->variable; i--)
		name->variable = g_hash_table_lookup(
			g_hash_table_lookup(scopes, open->pdata[i - 1]), name->word);
	if (name->variable)
		g_ptr_array_add(is_written(name) ? name->variable->writes : name->variable->reads,
				name);
}

GPtrArray *scope_bind(Term *root)
{
	GPtrArray *variables = g_ptr_array_new_with_free_func(variable_free);
	g_autoptr(GHashTable) scopes = g_hash_table_new_full(nullptr, nullptr, nullptr,
							     (GDestroyNotify)g_hash_table_unref);
	g_autoptr(GPtrArray) open = g_ptr_array_new();

	term_each_part (term, root) {
		Term *scope = is_name(term) && term->word ? scope_declared_in(term) : nullptr;

		if (scope)
			declare(scopes, scope, term, variables);
	}
	term_each_part (term, root) {
		while (open->len > 0 && !term_within(term, open->pdata[open->len - 1]))
			g_ptr_array_remove_index(open, open->len - 1);
		if (g_hash_table_contains(scopes, term))
			g_ptr_array_add(open, term);
		if (is_name(term) && term->word && !term->variable &&
		    !term_is(term->parent, "import_specifier"))
			refer(scopes, open, term);
	}
	return variables;
}

Variable *scope_top_level(const GPtrArray *variables, const char *name)
{
	array_each (Variable, variable, variables)
		if (text_is(variable->name->word, name) &&
		    !scope_declared_in(variable->name)->parent)
			return variable;
	return nullptr;
}

Term *scope_assigned(Term *pattern)
{
	Term *writer = term_wrapped(pattern)->parent;

	if (term_is(writer, "variable_declarator"))
		return term_bare(term_field(writer, "value"));
	if (term_is(writer, "assignment_expression"))
		return term_bare(term_field(writer, "right"));
	return term_fills(pattern, "name") && !is_imported_name(pattern) ? writer : nullptr;
}

Term *scope_only_value(Term *name)
{
	if (!name || !name->variable || name->variable->writes->len != 1)
		return nullptr;
	Term *write = name->variable->writes->pdata[0];

	/* `let x; ... x = 1` is undefined at first, which is all that some tests look at. */
	if (write != name->variable->name || is_part_of_pattern(write))
		return nullptr;
	return scope_assigned(write);
}

Term *scope_resolve(Term *term)
{
	term = term_bare(term);
	for (int i = 0; i < MAX_ALIASES && scope_only_value(term); i++)
		term = scope_only_value(term);
	return term;
}

static Variable *variable_holding(Term *function)
{
	Term *holder = term_wrapped(function)->parent;
	Term *name = term_field(term_is(holder, "variable_declarator") ? holder : function, "name");

	return name ? name->variable : nullptr;
}

GPtrArray *scope_arguments(Term *parameter)
{
	Term *function = term_function(parameter);
	Variable *holder = function ? variable_holding(function) : nullptr;
	g_autoptr(GPtrArray) arguments = g_ptr_array_new();
	int index = 0;

	if (!holder || holder->reads->len == 0)
		return nullptr;
	if (term_fills(parameter, "pattern"))
		for (Term *other = parameter->parent->parent->first; other != parameter->parent;
		     other = other->next)
			index++;
	else if (parameter->parent != function)
		return nullptr;
	array_each (Term, read, holder->reads) {
		Term *argument =
			term_fills(read, "function") ? term_argument(read->parent, index) : nullptr;

		if (!argument)
			return nullptr;
		g_ptr_array_add(arguments, argument);
	}
	return g_steal_pointer(&arguments);
}
