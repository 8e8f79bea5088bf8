#include "inputs/hints.h"

#include "base/text.h"
#include "inputs/ecma/literal.h"
#include "syntax/node.h"

enum {
	MAX_LITERALS = 120,
	MAX_EXAMPLES = 24,
	MAX_CHAIN = 8,
};

typedef struct {
	Hints *hints;
	const Outline *outline;
} Scan;

Hints *hints_new(Arena *arena)
{
	Hints *hints = arena_alloc(arena, sizeof *hints);

	*hints = (Hints){
		.arena = arena,
		.strings = arena_list(arena),
		.numbers = arena_list(arena),
		.patterns = arena_list(arena),
		.keys = arena_list(arena),
		.borrowed = arena_list(arena),
		.uses = arena_table(arena),
		.examples = arena_table(arena),
		.aliases = arena_table(arena),
	};
	return hints;
}

const Use *hints_use(const Hints *hints, const char *name)
{
	return g_hash_table_lookup(hints->uses, name);
}

static const char *text_of(const Scan *scan, TSNode node)
{
	return arena_keep(scan->hints->arena, node_text(scan->outline->source, node));
}

static Value *value_of(const Scan *scan, TSNode node)
{
	return literal_value(scan->hints->arena, scan->outline, node);
}

static void add_value(GPtrArray *list, const Value *value)
{
	if (!value || value->count || list->len == MAX_LITERALS)
		return;
	array_each (Value, known, list)
		if (known->kind == value->kind && known->number == value->number &&
		    !g_strcmp0(known->text, value->text))
			return;
	g_ptr_array_add(list, (void *)value);
}

/* Methods that give back much what they were called on. */
static bool keeps_subject(const char *method)
{
	return text_in(method, STRINGS("toLowerCase", "toUpperCase", "trim", "slice", "substring",
				       "charAt", "at", "toString", "split", "filter", "find"));
}

/* The name by which an input would know this expression: `code` for `issue.code.trim()`. */
static const char *subject_of(const Scan *scan, TSNode node)
{
	for (int i = 0; i < MAX_CHAIN; i++) {
		node = node_unwrap(node);
		TSNode callee = node_field(node, "function");

		if (node_in(node, STRINGS("identifier", "shorthand_property_identifier_pattern"))) {
			const char *name = text_of(scan, node);
			const char *alias = g_hash_table_lookup(scan->hints->aliases, name);

			return alias ? alias : name;
		}
		if (node_is(node, "member_expression"))
			return text_of(scan, node_field(node, "property"));
		if (node_is(node, "subscript_expression"))
			node = node_field(node, "object");
		else if (node_is(node, "await_expression"))
			node = node_child(node, 0);
		else if (keeps_subject(text_of(scan, node_field(callee, "property"))))
			node = node_field(callee, "object");
		else
			node = callee;
	}
	return nullptr;
}

static Use *use_of(const Scan *scan, TSNode node)
{
	Hints *hints = scan->hints;
	const char *subject = subject_of(scan, node);
	const char *name = subject ? subject : "?";
	Use *use = g_hash_table_lookup(hints->uses, name);

	if (!use) {
		use = arena_alloc(hints->arena, sizeof *use);
		use->values = arena_list(hints->arena);
		use->members = arena_list(hints->arena);
		use->kinds = arena_list(hints->arena);
		g_hash_table_insert(hints->uses, (void *)name, use);
	}
	return use;
}

/* `bytes[2] === 0x4e`, or `view.getUint8(2) === 0x4e`. */
static void note_signature(const Scan *scan, TSNode subject, const Value *byte)
{
	TSNode method = node_field(node_field(subject, "function"), "property");
	TSNode index = node_text_is(scan->outline->source, method, "getUint8")
			       ? node_child(node_field(subject, "arguments"), 0)
			       : node_field(subject, "index");
	const Value *place = node_exists(index) ? value_of(scan, index) : nullptr;

	if (place && place->kind == VALUE_NUMBER && place->number >= 0 &&
	    place->number < SIGNATURE_BYTES && byte->number > 0 && byte->number <= G_MAXUINT8)
		scan->hints->signature[(int)place->number] = (guint8)byte->number;
}

static void note_compared(const Scan *scan, TSNode subject, TSNode other)
{
	const Value *value = value_of(scan, other);

	subject = node_unwrap(subject);
	if (!value)
		return;
	if (value->kind == VALUE_NUMBER)
		note_signature(scan, subject, value);
	if (!node_exists(node_token(subject, "typeof")))
		add_value(use_of(scan, subject)->values, value);
	else if (value->kind == VALUE_STRING)
		list_add_text(use_of(scan, node_field(subject, "argument"))->kinds, value->text);
}

static void note_member(const Scan *scan, TSNode owner, const char *name)
{
	/* Such a check matters only for a key that every object inherits. */
	if (text_in(name, STRINGS("hasOwnProperty", "hasOwn")))
		add_value(scan->hints->strings, value_string(scan->hints->arena, "toString"));
	list_add_text(scan->hints->keys, name);
	list_add_text(use_of(scan, owner)->members, name);
}

static void note_key(const Scan *scan, TSNode owner, TSNode key)
{
	const Value *value = value_of(scan, key);
	const Value *table = value_of(scan, owner);

	if (value && value->kind == VALUE_STRING)
		note_member(scan, owner, value->text);
	else if (node_is(node_unwrap(key), "number"))
		use_of(scan, owner)->iterated = true;
	for (guint i = 0; table && table->kind == VALUE_OBJECT && i < table->count; i++)
		add_value(use_of(scan, key)->values,
			  value_string(scan->hints->arena, table->items[i]->name));
}

static void scan_binary(const Scan *scan, TSNode node)
{
	const char *sign = text_of(scan, node_field(node, "operator"));
	TSNode left = node_field(node, "left"), right = node_field(node, "right");

	if (text_is(sign, "instanceof")) {
		list_add_text(use_of(scan, left)->kinds, text_of(scan, right));
		return;
	}
	if (text_is(sign, "in")) {
		note_key(scan, right, left);
		return;
	}
	if (text_in(sign, STRINGS("-", "*", "/", "%", "**", "<", "<=", ">", ">=")))
		use_of(scan, left)->counted = use_of(scan, right)->counted = true;
	if (text_in(sign, STRINGS("+", "&&")))
		return;
	note_compared(scan, left, right);
	note_compared(scan, right, left);
}

static void scan_switch(const Scan *scan, TSNode node)
{
	node_each_child (label, node_field(node, "body"))
		note_compared(scan, node_field(node, "value"), node_field(label, "value"));
}

static void alias(const Scan *scan, TSNode variable, TSNode value)
{
	const char *subject = subject_of(scan, value);

	if (node_is(variable, "identifier") && subject)
		g_hash_table_insert(scan->hints->aliases, (void *)text_of(scan, variable),
				    (void *)subject);
	if (node_is(variable, "array_pattern"))
		use_of(scan, value)->iterated = true;
	if (node_is(variable, "object_pattern"))
		node_each_child (part, variable)
			if (!node_is(part, "rest_pattern"))
				note_member(scan, value,
					    text_of(scan, node_child_count(part)
								  ? node_child(part, 0)
								  : part));
}

static void scan_call(const Scan *scan, TSNode node)
{
	TSNode callee = node_field(node, "function"), owner = node_field(callee, "object");
	TSNode first = node_child(node_field(node, "arguments"), 0);
	TSNode parameter = node_child(node_field(first, "parameters"), 0);
	const char *method = text_of(scan, node_field(callee, "property"));
	const Value *list =
		text_in(method, STRINGS("includes", "has")) ? value_of(scan, owner) : nullptr;

	use_of(scan, callee)->called = true;
	if (text_in(method, STRINGS("startsWith", "endsWith", "includes", "indexOf")))
		note_compared(scan, owner, first);
	if (text_is(method, "isArray"))
		list_add_text(use_of(scan, first)->kinds, "Array");
	if (node_text_is(scan->outline->source, owner, "Math"))
		use_of(scan, first)->counted = true;
	if (list && list->kind == VALUE_CALL && list->count)
		list = list->items[0];
	for (guint i = 0; list && i < list->count; i++)
		add_value(use_of(scan, first)->values, list->items[i]);
	/* The parameter of a callback is an item of the list. */
	if (node_is_function(first) && method)
		alias(scan,
		      node_exists(parameter) ? node_field(parameter, "pattern")
					     : node_field(first, "parameter"),
		      owner);
}

static bool is_logged(const Scan *scan, TSNode node)
{
	TSNode callee = node_field(node_parent(node_parent(node)), "function");

	return node_exists(callee) &&
	       g_regex_match_simple("^(debug|(this\\.)?(console|log|logger)(\\.\\w+)?)$",
				    text_of(scan, callee), G_REGEX_RAW, 0);
}

static void scan_literal(const Scan *scan, TSNode node)
{
	const Value *value = node_is(node, "string_fragment")
				     ? value_string(scan->hints->arena, text_of(scan, node))
				     : value_of(scan, node);

	if (value && value->kind == VALUE_NUMBER)
		add_value(scan->hints->numbers, value);
	else if (value && value->kind == VALUE_STRING && *value->text && !is_logged(scan, node))
		add_value(scan->hints->strings, value);
}

static bool scan_node(TSNode node, void *data)
{
	const Scan *scan = data;

	if (node_in(node, STRINGS("throw_statement", "type_annotation", "decorator")))
		return false;
	if (node_in(node, STRINGS("number", "string", "string_fragment", "binary_expression")))
		scan_literal(scan, node);
	if (node_is(node, "regex_pattern"))
		list_add_text(scan->hints->patterns, text_of(scan, node));
	else if (node_is(node, "binary_expression"))
		scan_binary(scan, node);
	else if (node_is(node, "switch_statement"))
		scan_switch(scan, node);
	else if (node_is(node, "call_expression"))
		scan_call(scan, node);
	else if (node_is(node, "member_expression"))
		note_member(scan, node_field(node, "object"),
			    text_of(scan, node_field(node, "property")));
	else if (node_is(node, "subscript_expression"))
		note_key(scan, node_field(node, "object"), node_field(node, "index"));
	else if (node_is(node, "shorthand_property_identifier_pattern"))
		list_add_text(scan->hints->keys, text_of(scan, node));
	else if (node_is(node, "variable_declarator"))
		alias(scan, node_field(node, "name"), node_field(node, "value"));
	else if (node_in(node, STRINGS("required_parameter", "optional_parameter")))
		note_compared(scan, node_field(node, "pattern"), node_field(node, "value"));
	else if (node_is(node, "object_assignment_pattern"))
		note_compared(scan, node_field(node, "left"), node_field(node, "right"));
	if (node_is(node, "for_in_statement") && node_exists(node_token(node, "of"))) {
		use_of(scan, node_field(node, "right"))->iterated = true;
		alias(scan, node_field(node, "left"), node_field(node, "right"));
	}
	return !node_is(node, "string");
}

void hints_add_code(Hints *hints, const Outline *outline, TSNode node)
{
	g_hash_table_remove_all(hints->aliases);
	node_walk(node, scan_node, nullptr, &(Scan){ hints, outline });
}

static bool scan_example(TSNode node, void *data)
{
	const Scan *scan = data;
	Arena *arena = scan->hints->arena;

	if (node_is(node, "import_statement"))
		return false;
	if (node_in(node, STRINGS("array", "variable_declarator")))
		node_each_child (child, node)
			if (node_is(child, "string"))
				add_value(scan->hints->borrowed, value_of(scan, child));
	if (!node_in(node, STRINGS("call_expression", "new_expression")))
		return true;
	TSNode callee =
		node_field(node, node_is(node, "new_expression") ? "constructor" : "function");
	TSNode name = node_is(callee, "identifier") ? callee : node_field(callee, "property");

	if (!node_exists(name))
		return true;
	GPtrArray *examples = arena_list_at(arena, scan->hints->examples, text_of(scan, name));
	Value *call = value_new(arena, VALUE_CALL);
	bool is_informative = false;

	if (examples->len == MAX_EXAMPLES)
		return true;
	node_each_child (argument, node_field(node, "arguments")) {
		value_append(arena, call, value_of(scan, argument));
		is_informative |= call->items[call->count - 1] != nullptr;
	}
	if (is_informative)
		g_ptr_array_add(examples, call);
	return true;
}

void hints_add_calls(Hints *hints, const Outline *outline)
{
	node_walk(ts_tree_root_node(outline->source->tree), scan_example, nullptr,
		  &(Scan){ hints, outline });
}

void hints_merge_calls(Hints *hints, const Hints *other)
{
	GHashTableIter names;
	void *name, *calls;

	g_ptr_array_extend(hints->borrowed, other->borrowed, nullptr, nullptr);
	g_hash_table_iter_init(&names, other->examples);
	while (g_hash_table_iter_next(&names, &name, &calls))
		g_ptr_array_extend(arena_list_at(hints->arena, hints->examples, name), calls,
				   nullptr, nullptr);
}
