/* Finds the functions of a module, and the names under which they are exported. */
#include "base/text.h"
#include "syntax/ecma/lost.h"
#include "syntax/ecma/names.h"
#include "syntax/language.h"

enum {
	MAX_OWNERS = 16 /* objects and namespaces inside one another */
};

typedef struct {
	const Source *source;
	GPtrArray *functions;
	GHashTable *exports; /* a top-level name -> the name that it is exported as */
} Finder;

/* What is known of a value from where it stands. */
typedef struct {
	const char *owner, *name;
	const char *export_name;
	FunctionKind kind;
	bool is_private, is_static;
	int depth;
	TSNode declaration;
	TSNode named; /* the value together with its name */
} Place;

static void find_in_value(Finder *finder, Place place, TSNode value);
static void find_in_statements(Finder *finder, Place scope, TSNode block);

typedef struct {
	int depth;
	bool too_deep;
} Depth;

static bool descend([[maybe_unused]] TSNode node, void *data)
{
	Depth *walk = data;

	walk->too_deep |= walk->depth == SOURCE_MAX_DEPTH;
	walk->depth += !walk->too_deep;
	return !walk->too_deep;
}

static void ascend([[maybe_unused]] TSNode node, void *data)
{
	((Depth *)data)->depth--;
}

static bool is_too_deep(TSNode node)
{
	Depth walk = {};

	if (ts_node_descendant_count(node) > SOURCE_MAX_DEPTH)
		node_walk(node, descend, ascend, &walk);
	return walk.too_deep;
}

static Function *add_function(Finder *finder, Place place, TSNode node)
{
	Function *function = g_new(Function, 1);

	*function = (Function){
		.source = finder->source,
		.owner = g_strdup(place.owner),
		.member = g_strdup(place.name),
		.kind = place.kind,
		.export_name = g_strdup(place.export_name),
		.is_private = place.is_private,
		.is_static = place.is_static,
		.is_async = node_exists(node_token(node, "async")),
		.unreadable = ts_node_has_error(place.named) || is_too_deep(node),
		.node = node,
		.declaration = place.declaration,
		.start = node_start(place.named),
		.end = node_end(place.named),
		.line = node_line(place.named),
	};
	g_ptr_array_add(finder->functions, function);
	return function;
}

/* A name that is exported several times goes by its own name if it can, or else by the first. */
static void note_export(Finder *finder, TSNode local, const char *exported)
{
	g_autofree char *name = node_text(finder->source, local);

	if (name && exported &&
	    (text_is(name, exported) || !g_hash_table_contains(finder->exports, name)))
		g_hash_table_insert(finder->exports, g_steal_pointer(&name), g_strdup(exported));
}

static char *path_of(Place place)
{
	return place.owner ? g_strconcat(place.owner, ".", place.name, nullptr)
			   : g_strdup(place.name);
}

static bool is_private_member(const Source *source, TSNode member)
{
	node_each_child (part, member)
		if (node_is(part, "private_property_identifier") ||
		    (node_is(part, "accessibility_modifier") &&
		     !node_text_is(source, part, "public")))
			return true;
	return false;
}

static FunctionKind kind_of_member(Place place, TSNode member)
{
	if (node_exists(node_token(member, "get")))
		return FUNCTION_GETTER;
	if (node_exists(node_token(member, "set")))
		return FUNCTION_SETTER;
	if (!place.owner)
		return FUNCTION_PLAIN;
	if (place.is_static)
		return FUNCTION_STATIC;
	return text_is(place.name, "constructor") ? FUNCTION_CONSTRUCTOR : FUNCTION_METHOD;
}

/* The members of a class body or an object literal. */
static void find_in_members(Finder *finder, Place holder, TSNode members)
{
	g_autofree char *owner = path_of(holder);
	bool is_object = node_is(members, "object");
	bool is_module = is_object && !holder.owner &&
			 text_is(holder.export_name, "module.exports") &&
			 text_is(holder.name, "default");

	node_each_child (member, members) {
		TSNode key = node_field(member, node_is(member, "pair") ? "key" : "name");
		bool is_shorthand = node_is(member, "shorthand_property_identifier");
		g_autofree char *name = name_of(finder->source, is_shorthand ? member : key);
		Place place = {
			.owner = is_module ? nullptr : owner,
			.name = name,
			.export_name = is_module ? name : holder.export_name,
			.is_private =
				holder.is_private || is_private_member(finder->source, member),
			.is_static =
				is_object ? !is_module : node_exists(node_token(member, "static")),
			.depth = holder.depth + 1,
			.declaration = member,
			.named = member,
		};

		place.kind = kind_of_member(place, member);
		if (is_shorthand && is_module)
			note_export(finder, member, name);
		else if (name)
			find_in_value(finder, place,
				      node_is(member, "method_definition")
					      ? member
					      : node_field(member, "value"));
	}
}

/* False for the built-in calls that are known to give something else. */
static bool may_make_function(const Source *source, TSNode call)
{
	TSNode callee = node_field(call, "function");

	if (!node_is(node_field(call, "arguments"), "arguments"))
		return false;
	if (node_text_is(source, callee, "Object.assign"))
		return node_is_function(node_unwrap(node_child(node_field(call, "arguments"), 0)));
	while (node_in(callee, STRINGS("member_expression", "call_expression")))
		callee = node_child(callee, 0);
	return !node_in(callee, STRINGS("array", "string", "template_string", "regex")) &&
	       !node_text_in(source, callee,
			     STRINGS("Array", "BigInt", "Boolean", "Date", "JSON", "Math", "Number",
				     "Object", "Promise", "RegExp", "String", "Symbol", "import",
				     "parseFloat", "parseInt", "process", "require"));
}

/* What assigning to target exports: a name, "module.exports", or nullptr. */
static char *commonjs_export(const Source *source, TSNode target)
{
	if (node_text_is(source, target, "module.exports"))
		return g_strdup("module.exports");
	if (!node_text_in(source, node_field(target, "object"),
			  STRINGS("exports", "module.exports")))
		return nullptr;
	return node_is(target, "member_expression")
		       ? node_text(source, node_field(target, "property"))
		       : node_string_value(source, node_field(target, "index"));
}

static void find_in_value(Finder *finder, Place place, TSNode value)
{
	const Source *source = finder->source;
	g_autofree char *assigned_export = nullptr;

	for (value = node_unwrap(value); node_is(value, "assignment_expression");
	     value = node_unwrap(node_field(value, "right")))
		if (!place.export_name && !place.owner)
			place.export_name = assigned_export =
				commonjs_export(source, node_field(value, "left"));
	if (node_text_in(source, node_field(value, "function"),
			 STRINGS("Object.freeze", "Object.seal")))
		value = node_unwrap(node_child(node_field(value, "arguments"), 0));
	bool has_members =
		node_in(value, STRINGS("class", "class_declaration", "abstract_class_declaration"));
	g_autofree char *own_name = node_text(source, node_field(value, "name"));

	if (!place.name)
		place.name =
			own_name && (has_members || node_is_function(value)) ? own_name : "default";
	if (place.depth > MAX_OWNERS)
		return;
	if (node_is_function(value)) {
		add_function(finder, place, value);
	} else if (has_members) {
		find_in_members(finder, place, node_field(value, "body"));
	} else if (node_is(value, "object") && place.kind != FUNCTION_METHOD) {
		find_in_members(finder, place, value);
	} else if (node_is(value, "identifier") && !place.owner) {
		note_export(finder, value, place.export_name);
	} else if (node_is(value, "call_expression") && !place.owner &&
		   may_make_function(source, value)) {
		place.kind = FUNCTION_FACTORY_MADE;
		add_function(finder, place, value);
	}
}

/* `exports.f = ...`, `module.exports = ...`, `Cart.prototype.total = ...` and `Cart.of = ...`. */
static void find_in_assignment(Finder *finder, Place place, TSNode assignment)
{
	const Source *source = finder->source;
	TSNode target = node_field(assignment, "left"), object = node_field(target, "object");
	bool on_prototype = node_text_is(source, node_field(object, "property"), "prototype");
	TSNode holder = on_prototype ? node_field(object, "object") : object;
	g_autofree char *exported = commonjs_export(source, target);
	g_autofree char *owner =
		node_is(holder, "identifier") ? node_text(source, holder) : nullptr;
	g_autofree char *member = node_text(source, node_field(target, "property"));

	place.named = assignment;
	if (exported) {
		place.export_name = exported;
		place.name = text_is(exported, "module.exports") ? nullptr : exported;
		find_in_value(finder, place, node_field(assignment, "right"));
	} else if (owner && member) {
		place.owner = owner;
		place.name = member;
		place.kind = on_prototype ? FUNCTION_METHOD : FUNCTION_STATIC;
		place.is_static = !on_prototype;
		find_in_value(finder, place, node_field(assignment, "right"));
	} else if (node_text_is(source, target, "exports")) {
		find_in_value(finder, place, assignment);
	}
}

/* A function, class, namespace or declarator, which has a name of its own. */
static void find_in_named(Finder *finder, Place place, TSNode node, bool is_exported)
{
	TSNode name_node = node_field(node, "name");
	g_autofree char *name = node_text(finder->source, name_node);

	if (!node_in(name_node, STRINGS("identifier", "type_identifier", "nested_identifier")))
		return;
	place.name = name;
	place.named = node;
	if (place.owner)
		place.is_private |= !is_exported;
	g_autofree char *outermost = g_strndup(name, strcspn(name, "."));

	if (is_exported && !place.owner && !place.export_name)
		place.export_name = outermost;
	if (node_in(node, STRINGS("internal_module", "module"))) {
		g_autofree char *owner = path_of(place);

		place.owner = owner;
		place.kind = FUNCTION_STATIC;
		place.is_static = true;
		if (place.depth++ < MAX_OWNERS)
			find_in_statements(finder, place, node_field(node, "body"));
	} else {
		find_in_value(finder, place,
			      node_is(node, "variable_declarator") ? node_field(node, "value")
								   : node);
	}
}

static void find_in_declaration(Finder *finder, Place place, TSNode node, bool is_exported)
{
	if (node_in(node, STRINGS("lexical_declaration", "variable_declaration"))) {
		node_each_child (declarator, node)
			find_in_named(finder, place, declarator, is_exported);
	} else if (node_is(node, "assignment_expression") && !place.owner) {
		find_in_assignment(finder, place, node);
	} else {
		find_in_named(finder, place, node, is_exported);
	}
}

static void find_in_export(Finder *finder, Place place, TSNode statement)
{
	TSNode declaration = node_field(statement, "declaration"), first = node_child(statement, 0);
	bool is_assignment = node_exists(node_token(statement, "="));

	if (is_assignment || node_exists(node_token(statement, "default")))
		place.export_name = is_assignment ? "module.exports" : "default";
	if (node_exists(declaration)) {
		find_in_declaration(finder, place, declaration, true);
	} else if (place.owner || node_exists(node_field(statement, "source"))) {
		return;
	} else if (place.export_name) {
		place.named = is_assignment ? first : node_field(statement, "value");
		find_in_value(finder, place, place.named);
	} else if (node_is(first, "export_clause") && !node_exists(node_token(statement, "type"))) {
		node_each_child (specifier, first) {
			TSNode name = node_field(specifier, "name"),
			       alias = node_field(specifier, "alias");
			g_autofree char *exported =
				name_of(finder->source, node_exists(alias) ? alias : name);

			note_export(finder, name, exported);
		}
	}
}

static void find_in_statements(Finder *finder, Place scope, TSNode block)
{
	node_each_child (statement, block) {
		Place place = scope;

		place.name = nullptr;
		place.declaration = statement;
		if (node_is(statement, "export_statement"))
			find_in_export(finder, place, statement);
		else if (node_is(statement, "expression_statement"))
			find_in_declaration(finder, place, node_child(statement, 0), false);
		else
			find_in_declaration(finder, place, statement, false);
	}
}

/* Give functions the exports that stood apart from them, and drop calls that nothing exports. */
static void resolve_exports(Finder *finder, GPtrArray *functions)
{
	array_each (Function, function, finder->functions) {
		const char *path = function->owner ? function->owner : function->member;
		g_autofree char *outermost = g_strndup(path, strcspn(path, "."));

		if (!function->export_name)
			function->export_name =
				g_strdup(g_hash_table_lookup(finder->exports, outermost));
		if (function->kind == FUNCTION_FACTORY_MADE && !function->export_name)
			function_free(function);
		else
			g_ptr_array_add(functions, function);
	}
}

void language_find_functions(const Source *source, GPtrArray *functions)
{
	g_autoptr(GHashTable) exports =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GPtrArray) found = g_ptr_array_new();
	Finder finder = { source, found, exports };

	find_in_statements(&finder, (Place){}, ts_tree_root_node(source->tree));
	find_lost_functions(source, found);
	resolve_exports(&finder, functions);
}
