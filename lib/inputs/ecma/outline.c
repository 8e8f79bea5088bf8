#include "inputs/outline.h"

#include "base/text.h"
#include "syntax/node.h"

typedef struct {
	Outline *outline;
	Declaration *declaration;
} Mentions;

static const char *text_of(const Outline *outline, TSNode node)
{
	return arena_keep(outline->arena, node_text(outline->source, node));
}

static bool note_mention(TSNode node, void *data)
{
	const Mentions *mentions = data;

	if (node_in(node,
		    STRINGS("identifier", "type_identifier", "shorthand_property_identifier")))
		list_add_text(mentions->declaration->names, text_of(mentions->outline, node));
	else if (node_in(node, STRINGS("property_identifier", "private_property_identifier",
				       "shorthand_property_identifier_pattern")))
		list_add_text(mentions->declaration->members, text_of(mentions->outline, node));
	return true;
}

static Declaration *declare(Outline *outline, const char *name, const Function *function,
			    TSNode node)
{
	Declaration *declaration = arena_alloc(outline->arena, sizeof *declaration);

	*declaration = (Declaration){
		name, function, node, false, arena_list(outline->arena), arena_list(outline->arena)
	};
	node_walk(node, note_mention, nullptr, &(Mentions){ outline, declaration });
	g_ptr_array_add(outline->declarations, declaration);
	g_ptr_array_add(arena_list_at(outline->arena, outline->by_name, name), declaration);
	return declaration;
}

static bool is_container(const Outline *outline, TSNode node)
{
	if (node_is(node, "new_expression"))
		return !node_text_is(outline->source, node_field(node, "constructor"), "RegExp") &&
		       !node_child_count(node_field(node, "arguments"));
	return node_in(node, STRINGS("array", "object")) && !node_child_count(node);
}

static void declare_variables(Outline *outline, TSNode statement)
{
	if (!node_in(statement, STRINGS("lexical_declaration", "variable_declaration")))
		return;
	bool is_assignable = !node_exists(node_token(statement, "const"));

	node_each_child (declarator, statement) {
		const char *name = text_of(outline, node_field(declarator, "name"));

		if (!name || g_hash_table_contains(outline->by_name, name))
			continue;
		Declaration *variable = declare(outline, name, nullptr, declarator);

		variable->is_assignable = is_assignable;
		if (node_is(node_field(declarator, "name"), "identifier") &&
		    (is_assignable ||
		     is_container(outline, node_unwrap(node_field(declarator, "value")))))
			g_ptr_array_add(outline->state, variable);
	}
}

static bool note_variable(TSNode node, void *data)
{
	Outline *outline = data;

	if (node_is(node, "accessibility_modifier") &&
	    !node_text_is(outline->source, node, "public"))
		list_add_text(outline->private_names,
			      text_of(outline, ts_node_next_named_sibling(node)));
	bool assigns = node_is(node, "assignment_expression");
	TSNode variable = node_field(node, assigns ? "left" : "name");

	if (!assigns &&
	    (!node_is(node, "variable_declarator") || !node_exists(node_field(node, "value"))))
		return true;
	const char *name = node_is(variable, "identifier") ? text_of(outline, variable) : nullptr;
	TSNode *value = arena_alloc(outline->arena, sizeof *value);

	*value = node_field(node, assigns ? "right" : "value");
	if (name)
		g_ptr_array_add(arena_list_at(outline->arena, outline->constants, name), value);
	return true;
}

Outline *outline_new(Arena *arena, Source *source)
{
	Outline *outline = arena_alloc(arena, sizeof *outline);
	TSNode root = ts_tree_root_node(source->tree);

	*outline = (Outline){ arena,
			      source,
			      arena_list(arena),
			      arena_table(arena),
			      arena_table(arena),
			      arena_list(arena),
			      arena_list(arena) };
	array_each (Function, function, source_functions(source))
		declare(outline,
			function->kind == FUNCTION_CONSTRUCTOR ? function->owner : function->member,
			function, function->node);
	node_each_child (statement, root)
		declare_variables(outline, node_is(statement, "export_statement")
						   ? node_field(statement, "declaration")
						   : statement);
	node_walk(root, note_variable, nullptr, outline);
	return outline;
}

const Binding *source_binding(Source *source, const char *local, const Import **from)
{
	array_each (Import, import, source_imports(source))
		array_each (Binding, binding, import->bindings)
			if (!import->is_reexport && !import->is_type_only &&
			    text_is(binding->local, local)) {
				*from = import;
				return binding;
			}
	return nullptr;
}

const Declaration *outline_declaration(const Outline *outline, const Function *function)
{
	array_each (Declaration, declaration, outline->declarations)
		if (declaration->function == function)
			return declaration;
	return nullptr;
}

static const char *owner_of(const Declaration *declaration)
{
	const Function *function = declaration->function;

	return function && function->kind != FUNCTION_CONSTRUCTOR ? function->owner : nullptr;
}

/* A class that has a member of that name means its own. */
static bool is_shadowed(const Outline *outline, const Declaration *from, const Declaration *to)
{
	const char *owner = from->function ? from->function->owner : nullptr;

	if (text_is(owner, owner_of(to)))
		return false;
	array_each (Declaration, other,
		    (GPtrArray *)g_hash_table_lookup(outline->by_name, to->name))
		if (text_is(owner_of(other), owner))
			return true;
	return false;
}

static bool mentions(const Outline *outline, const Declaration *from, const Declaration *to)
{
	if (list_has_text(from->names, to->name))
		return true;
	return owner_of(to) && list_has_text(from->members, to->name) &&
	       !is_shadowed(outline, from, to);
}

static GPtrArray *spread(const Outline *outline, const Declaration *start, guint limit,
			 bool forwards)
{
	GPtrArray *found = arena_list(outline->arena);

	g_ptr_array_add(found, (void *)start);
	for (guint next = 0; next < found->len && found->len < limit; next++)
		array_each (Declaration, other, outline->declarations) {
			const Declaration *known = found->pdata[next];

			if (found->len < limit &&
			    (forwards ? mentions(outline, known, other)
				      : mentions(outline, other, known)) &&
			    !g_ptr_array_find(found, other, nullptr))
				g_ptr_array_add(found, other);
		}
	return found;
}

GPtrArray *outline_callees(const Outline *outline, const Declaration *start, guint limit)
{
	return spread(outline, start, limit, true);
}

GPtrArray *outline_callers(const Outline *outline, const Declaration *start, guint limit)
{
	return spread(outline, start, limit, false);
}
