#include "mutant/ecma/site.h"

#include "base/json.h"

TSNode name_given_by(TSNode holder)
{
	TSNode name = NO_NODE;

	if (node_is(holder, "pair"))
		return node_field(holder, "key");
	if (node_is(holder, "public_field_definition"))
		return node_field(holder, "name");
	if (node_is(holder, "export_statement"))
		return node_token(holder, "default");
	if (node_is(holder, "variable_declarator"))
		name = node_field(holder, "name");
	else if (node_in(holder, STRINGS("required_parameter", "optional_parameter")))
		name = node_field(holder, "pattern");
	else if (node_in(holder, STRINGS("assignment_expression", "augmented_assignment_expression",
					 "assignment_pattern", "object_assignment_pattern")))
		name = node_field(holder, "left");
	return node_in(name, STRINGS("identifier", "shorthand_property_identifier_pattern"))
		       ? name
		       : NO_NODE;
}

bool is_off_limits(const Source *source, TSNode node)
{
	/* Bundlers and runners read the arguments of these before the code runs. */
	if (node_is(node, "call_expression"))
		return node_text_in(source, node_field(node, "function"),
				    STRINGS("import", "require", "import.meta.glob", "jest.mock",
					    "jest.unmock", "vi.mock", "vi.unmock", "vi.hoisted"));
	return g_str_has_suffix(node_kind(node), "_type") ||
	       node_in(node,
		       STRINGS("type_annotation", "type_arguments", "type_parameters", "type_query",
			       "type_predicate_annotation", "asserts_annotation",
			       "type_alias_declaration", "interface_declaration",
			       "enum_declaration", "ambient_declaration", "function_signature",
			       "method_signature", "abstract_method_signature", "decorator"));
}

bool is_directive(TSNode statement)
{
	TSNode expression = node_child(statement, 0);

	return node_is(statement, "expression_statement") && node_is(expression, "string");
}

uint32_t body_opening(TSNode block)
{
	uint32_t opening = node_start(block) + 1;

	node_each_child (statement, block) {
		if (!is_directive(statement))
			break;
		opening = node_end(statement);
	}
	return opening;
}

TSNode super_call_of(TSNode statement)
{
	TSNode call = node_child(statement, 0);

	return node_is(statement, "expression_statement") &&
			       node_is(node_field(call, "function"), "super")
		       ? call
		       : NO_NODE;
}

bool is_parameter_property(TSNode parameter)
{
	node_each_child (part, parameter)
		if (node_in(part, STRINGS("accessibility_modifier", "override_modifier")))
			return true;
	return node_exists(node_token(parameter, "readonly"));
}

TSNode without_parentheses(TSNode node)
{
	while (node_is(node, "parenthesized_expression"))
		node = node_child(node, 0);
	return node;
}

char *string_literal(const char *value)
{
	g_autoptr(cJSON) string = cJSON_CreateString(value);

	return json_print(string);
}
