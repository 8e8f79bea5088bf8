#include "inputs/annotations.h"

#include "base/text.h"
#include "inputs/ecma/literal.h"
#include "syntax/node.h"

enum {
	MAX_DEPTH = 6
};

typedef struct {
	Arena *arena;
	const Outline *outline;
	int depth;
} Reader;

static Type *read_type(Reader reader, const Source *source, TSNode node);

static const char *text_of(Reader reader, const Source *source, TSNode node)
{
	return arena_keep(reader.arena, node_text(source, node));
}

static Field *add_field(Reader reader, GPtrArray *fields, const char *name, Type *type)
{
	Field *field = arena_alloc(reader.arena, sizeof *field);

	*field = (Field){ .name = name ? name : "value", .type = type };
	g_ptr_array_add(fields, field);
	return field;
}

static Signature *signature_new(Reader reader)
{
	Signature *signature = arena_alloc(reader.arena, sizeof *signature);

	*signature = (Signature){ arena_list(reader.arena), type_new(reader.arena, TYPE_UNKNOWN) };
	return signature;
}

static Type *read_parts(Reader reader, const Source *source, TSNode list, TypeKind kind)
{
	Type *type = type_new(reader.arena, kind);

	node_each_child (child, list)
		g_ptr_array_add(type->of, read_type(reader, source, child));
	type->required = type->of->len;
	return type;
}

/* The body of the interface or type alias of that name in the file. */
static TSNode declared_type(const Source *source, const char *name)
{
	node_each_child (statement, ts_tree_root_node(source->tree)) {
		TSNode inner = node_is(statement, "export_statement")
				       ? node_field(statement, "declaration")
				       : statement;

		if (node_in(inner, STRINGS("interface_declaration", "type_alias_declaration")) &&
		    node_text_is(source, node_field(inner, "name"), name))
			return node_field(inner, node_is(inner, "interface_declaration") ? "body"
											 : "value");
	}
	return NO_NODE;
}

static Type *read_named(Reader reader, const Source *source, TSNode node)
{
	static const char *const words[] = { [TYPE_BOOLEAN] = "boolean",
					     [TYPE_STRING] = "string",
					     [TYPE_NUMBER] = "number",
					     [TYPE_BIGINT] = "bigint" };
	const char *name =
		text_of(reader, source, node_is(node, "generic_type") ? node_child(node, 0) : node);
	TSNode declared = declared_type(reader.outline->source, name);

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (words[i] && !g_ascii_strcasecmp(name, words[i]))
			return type_new(reader.arena, (TypeKind)i);
	if (node_exists(declared))
		return read_type(reader, reader.outline->source, declared);
	if (!text_in(name, STRINGS("Array", "Date", "Map", "Set", "Promise", "RegExp", "Error",
				   "Function", "Uint8Array", "Buffer", "Iterable")))
		return type_new(reader.arena, TYPE_UNKNOWN);
	Type *type = read_parts(reader, source, node_field(node, "type_arguments"), TYPE_OBJECT);

	type->standard = name;
	return type;
}

static Type *read_record(Reader reader, const Source *source, TSNode node)
{
	Type *type = type_new(reader.arena, TYPE_OBJECT);

	node_each_child (member, node)
		if (node_is(member, "property_signature"))
			add_field(reader, type->fields,
				  text_of(reader, source, node_field(member, "name")),
				  read_type(reader, source, node_field(member, "type")))
				->optional = node_exists(node_token(member, "?"));
	return type;
}

static Type *read_type(Reader reader, const Source *source, TSNode node)
{
	Type *type = type_new(reader.arena, TYPE_UNKNOWN);

	if (node_in(node, STRINGS("type_annotation", "parenthesized_type", "readonly_type")))
		return read_type(reader, source, node_child(node, 0));
	if (++reader.depth > MAX_DEPTH)
		return type;
	if (node_in(node, STRINGS("predefined_type", "type_identifier", "generic_type")))
		return read_named(reader, source, node);
	if (node_in(node, STRINGS("object_type", "interface_body")))
		return read_record(reader, source, node);
	if (node_is(node, "array_type"))
		return read_parts(reader, source, node, TYPE_ARRAY);
	if (node_is(node, "tuple_type"))
		return read_parts(reader, source, node, TYPE_TUPLE);
	if (node_is(node, "union_type")) {
		reader.depth--;
		return read_parts(reader, source, node, TYPE_UNION);
	}
	if (node_is(node, "function_type")) {
		type->kind = TYPE_OBJECT;
		type->standard = "Function";
	} else if (node_is(node, "literal_type")) {
		g_autofree char *text = node_string_value(source, node_child(node, 0));

		type->kind = TYPE_LITERAL;
		type->literal =
			text ? string_text(reader.arena, text) : text_of(reader, source, node);
	}
	return type;
}

/* The type that `@param {type} name` gives in the comment above a function, or nullptr. */
static Type *documented_type(Reader reader, const Function *function, Field *parameter)
{
	TSNode statement = function->declaration;

	if (node_is(node_parent(statement), "export_statement"))
		statement = node_parent(statement);
	TSNode comment = ts_node_prev_named_sibling(statement);
	g_autofree char *name = g_regex_escape_string(parameter->name, -1);
	g_autofree char *pattern =
		g_strdup_printf("@param\\s+\\{(.+)\\}\\s+(\\[?)%s(?![\\w.])", name);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, nullptr);
	g_autoptr(GMatchInfo) match = nullptr;

	if (!regex || !node_is(comment, "comment") ||
	    !g_regex_match(regex, text_of(reader, function->source, comment), 0, &match))
		return nullptr;
	g_autofree char *written = g_match_info_fetch(match, 1);
	g_autofree char *bracket = g_match_info_fetch(match, 2);
	g_autoptr(Source) alias =
		source_parse("type.ts", arena_printf(reader.arena, "type T = %s;", written));

	parameter->optional |= *bracket != '\0';
	return source_first_error(alias) ? nullptr
					 : read_type(reader, alias, declared_type(alias, "T"));
}

static Type *type_of_default(Reader reader, TSNode node)
{
	const Value *value = literal_value(reader.arena, reader.outline, node);
	TypeKind kind = TYPE_UNKNOWN;

	if (value && value->kind == VALUE_NUMBER)
		kind = TYPE_NUMBER;
	else if (value && value->kind == VALUE_STRING)
		kind = TYPE_STRING;
	else if (value && text_in(value->text, STRINGS("true", "false")))
		kind = TYPE_BOOLEAN;
	return type_new(reader.arena, kind);
}

static Type *type_of_pattern(Reader reader, TSNode pattern)
{
	Type *type = type_new(reader.arena, TYPE_OBJECT);

	node_each_child (part, pattern)
		if (!node_is(part, "rest_pattern"))
			add_field(reader, type->fields,
				  text_of(reader, reader.outline->source,
					  node_child_count(part) ? node_child(part, 0) : part),
				  type_of_default(reader, node_field(part, "right")))
				->optional = node_exists(node_field(part, "right"));
	return type;
}

static void read_parameter(Reader reader, const Function *function, TSNode node, GPtrArray *into)
{
	TSNode pattern = node_is(node, "identifier") ? node : node_field(node, "pattern");
	bool is_rest = node_is(pattern, "rest_pattern");
	TSNode name = is_rest ? node_child(pattern, 0) : pattern;
	Field *field = add_field(
		reader, into,
		node_is(name, "identifier") ? text_of(reader, function->source, name) : "options",
		nullptr);

	field->rest = is_rest;
	field->optional = is_rest || node_is(node, "optional_parameter") ||
			  node_exists(node_field(node, "value"));
	field->type = node_exists(node_field(node, "type"))
			      ? read_type(reader, function->source, node_field(node, "type"))
			      : documented_type(reader, function, field);
	if (!field->type)
		field->type = node_is(pattern, "object_pattern")
				      ? type_of_pattern(reader, pattern)
				      : type_of_default(reader, node_field(node, "value"));
}

static Signature *read_signature(Reader reader, const Function *function)
{
	Signature *signature = signature_new(reader);
	TSNode lone = node_field(function->node, "parameter");

	if (node_exists(lone))
		read_parameter(reader, function, lone, signature->parameters);
	node_each_child (parameter, node_field(function->node, "parameters"))
		read_parameter(reader, function, parameter, signature->parameters);
	if (function->kind == FUNCTION_FACTORY_MADE) {
		Field *anything =
			add_field(reader, signature->parameters, "value", signature->returns);

		anything->rest = anything->optional = true;
	}
	return signature;
}

static void add_member(Reader reader, Type *owner, const Function *function, Signature *signature)
{
	Type *type = type_new(reader.arena, TYPE_UNKNOWN);
	Field *field = add_field(reader, owner->fields, function->member, type);

	field->hidden = function->is_private;
	field->method = function->kind != FUNCTION_GETTER && function->kind != FUNCTION_SETTER;
	if (field->method) {
		type->kind = TYPE_OBJECT;
		g_ptr_array_add(type->calls, signature);
	}
}

Type *annotated_export(Arena *arena, const Outline *outline, const char *export_name,
		       const char *local)
{
	Reader reader = { arena, outline, 0 };
	Type *type = type_new(arena, TYPE_OBJECT), *instance = type_new(arena, TYPE_OBJECT);
	Signature *constructor = nullptr;

	array_each (Function, function, source_functions(outline->source)) {
		if (!text_is(function->export_name, export_name))
			continue;
		Signature *signature = read_signature(reader, function);

		if (!function->owner)
			g_ptr_array_add(type->calls, signature);
		else if (function->kind == FUNCTION_CONSTRUCTOR)
			constructor = signature;
		else
			add_member(reader,
				   function->is_static || function->kind == FUNCTION_STATIC
					   ? type
					   : instance,
				   function, signature);
	}
	if (!constructor && !instance->fields->len)
		return type->calls->len || type->fields->len ? type : nullptr;
	Maker *maker = arena_alloc(arena, sizeof *maker);

	constructor = constructor ? constructor : signature_new(reader);
	constructor->returns = instance;
	*maker = (Maker){ local, arena_printf(arena, "new %s", local), constructor, true };
	instance->name = local;
	instance->is_class = true;
	g_ptr_array_add(instance->makers, maker);
	g_ptr_array_add(type->constructs, constructor);
	add_field(reader, type->fields, "prototype", instance);
	return type;
}
