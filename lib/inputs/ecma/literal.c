#include "inputs/ecma/literal.h"

#include "base/text.h"
#include "syntax/node.h"
#include "syntax/splice.h"

#include <math.h>

enum {
	MAX_PARTS = 150,
	MAX_STRING_BYTES = 200,
	MAX_DEPTH = 16,
	MAX_CALLBACK_BYTES = 70,
};

typedef struct {
	Arena *arena;
	const Outline *outline;
	const Importer *importer; /* nullptr: only literals */
	int parts, depth;
} Reader;

static Value *read_value(Reader *reader, TSNode node);

TSNode literal_source(const Outline *outline, TSNode node)
{
	if (!node_in(node, STRINGS("identifier", "shorthand_property_identifier")))
		return node;
	g_autofree char *name = node_text(outline->source, node);
	const GPtrArray *starts = g_hash_table_lookup(outline->constants, name);
	const Import *import;

	if (source_binding(outline->source, name, &import))
		return node;
	TSNode nearest = starts ? *(TSNode *)starts->pdata[0] : node;

	for (guint i = 1; starts && i < starts->len; i++)
		if (ts_node_start_byte(*(TSNode *)starts->pdata[i]) < ts_node_start_byte(node))
			nearest = *(TSNode *)starts->pdata[i];
	return node_unwrap(nearest);
}

static const char *text_of(const Reader *reader, TSNode node)
{
	return arena_keep(reader->arena, node_text(reader->outline->source, node));
}

static Value *read_number(Reader *reader, TSNode node)
{
	g_autoptr(GString) digits = g_string_new(text_of(reader, node));

	g_string_replace(digits, "_", "", 0);
	if (g_str_has_suffix(digits->str, "n"))
		return value_call(reader->arena, "BigInt",
				  value_atom(reader->arena,
					     arena_printf(reader->arena,
							  digits->len > 15 ? "\"%.*s\"" : "%.*s",
							  (int)digits->len - 1, digits->str)));
	int base =
		g_str_has_prefix(digits->str, "0b") ? 2 : g_str_has_prefix(digits->str, "0o") * 8;

	return value_number(reader->arena,
			    base ? (double)g_ascii_strtoull(digits->str + 2, nullptr, (guint)base)
				 : g_ascii_strtod(digits->str, nullptr));
}

/* An address with a password or key in it must not be called, or copied into another file. */
static Value *read_string(Reader *reader, TSNode node)
{
	const char *text =
		arena_keep(reader->arena, node_string_value(reader->outline->source, node));

	if (!text || strlen(text) > MAX_STRING_BYTES ||
	    (strstr(text, "://") && strchr(strstr(text, "://"), '@')))
		return nullptr;
	return value_string(reader->arena, text);
}

static Value *read_arithmetic(Reader *reader, TSNode node)
{
	bool is_unary = node_is(node, "unary_expression");
	const char *sign = text_of(reader, node_field(node, "operator"));
	const Value *left = is_unary ? value_number(reader->arena, 0)
				     : read_value(reader, node_field(node, "left"));
	const Value *right = read_value(reader, node_field(node, is_unary ? "argument" : "right"));

	if (!left || !right || left->kind != VALUE_NUMBER || right->kind != VALUE_NUMBER)
		return nullptr;
	double a = left->number, b = right->number;
	double result = text_is(sign, "+")    ? a + b
			: text_is(sign, "-")  ? a - b
			: text_is(sign, "*")  ? a * b
			: text_is(sign, "/")  ? a / b
			: text_is(sign, "**") ? pow(a, b)
					      : NAN;

	return isfinite(result) ? value_number(reader->arena, result) : nullptr;
}

static Value *read_items(Reader *reader, TSNode list, Value *into)
{
	node_each_child (child, list) {
		Value *item = read_value(reader, child);

		if (!item)
			return nullptr;
		item->optional = into->kind == VALUE_ARRAY;
		value_append(reader->arena, into, item);
	}
	return into;
}

static Value *read_object(Reader *reader, TSNode node)
{
	Value *object = value_new(reader->arena, VALUE_OBJECT);

	node_each_child (member, node) {
		bool is_pair = node_is(member, "pair");
		TSNode key = is_pair ? node_field(member, "key") : member;
		Value *item = read_value(reader, is_pair ? node_field(member, "value") : member);
		const Value *quoted = read_string(reader, key);

		bool is_unread = !item || node_is(key, "computed_property_name");

		if (is_unread && reader->importer)
			return nullptr;
		if (is_unread)
			continue;
		item->optional = true;
		value_put(reader->arena, object, quoted ? quoted->text : text_of(reader, key),
			  item);
	}
	return object;
}

static Value *as_date(Reader *reader, const Value *call)
{
	int parts[] = { 0, 0, 1, 0, 0, 0 };

	for (guint i = 0; i < call->count && i < G_N_ELEMENTS(parts); i++)
		parts[i] = (int)CLAMP(call->items[i]->number, -1, 9999);
	g_autoptr(GDateTime) date =
		g_date_time_new_utc(parts[0], parts[1] + 1, parts[2], parts[3], parts[4], parts[5]);

	return date && call->count > 1 && parts[0] > 1970 && parts[0] < 2100
		       ? value_date(reader->arena, (double)g_date_time_to_unix(date))
		       : nullptr;
}

/* What any test has, that neither reads nor changes anything outside it. */
static bool is_pure_global(const char *name)
{
	return text_in(name, STRINGS("Array", "BigInt", "Boolean", "Buffer", "Error", "Infinity",
				     "JSON", "NaN", "Number", "Promise", "RegExp", "String",
				     "Symbol", "TextEncoder"));
}

static Value *read_name(Reader *reader, TSNode node)
{
	const char *name = text_of(reader, node);
	const char *local = reader->importer->rename(name, reader->importer->data);

	return local || is_pure_global(name) ? value_atom(reader->arena, local ? local : name)
					     : nullptr;
}

/* Add to an expression a member, or the opening of a call. Returns the new whole, and its end in
 * *link. */
static Value *extend(Reader *reader, Value *base, const char *text, Value **link)
{
	Value *chain = base;

	if (base->kind == VALUE_CALL) {
		chain = value_new(reader->arena, VALUE_CHAIN);
		value_append(reader->arena, chain, base);
	}
	*link = chain->kind == VALUE_CHAIN ? (Value *)chain->items[chain->count - 1] : base;
	if ((*link)->kind == VALUE_CALL) {
		(*link)->optional = chain->count > 1;
		*link = value_atom(reader->arena, "");
		value_append(reader->arena, chain, *link);
	}
	if ((*link)->kind != VALUE_ATOM || strstr((*link)->text, "=>"))
		return nullptr;
	(*link)->text = arena_printf(reader->arena, "%s%s", (*link)->text, text);
	return chain;
}

static Value *read_call(Reader *reader, TSNode node)
{
	bool is_new = node_is(node, "new_expression");
	Value *callee = read_value(reader, node_field(node, is_new ? "constructor" : "function"));
	TSNode arguments = node_field(node, "arguments");
	Value *link = nullptr;

	if (!callee || !node_is(arguments, "arguments") || (is_new && callee->kind != VALUE_ATOM) ||
	    !(callee = extend(reader, callee, "(", &link)))
		return nullptr;
	link->kind = VALUE_CALL;
	link->text = arena_printf(reader->arena, "%s%s", is_new ? "new " : "", link->text);
	link->after = ")";
	return read_items(reader, arguments, link) ? callee : nullptr;
}

typedef struct {
	Reader *reader;
	Splice *splice;
	uint32_t start;
	GPtrArray *parameters;
	bool is_closed; /* it needs nothing from round it, and no compiler */
} Callback;

static bool copy_callback_part(TSNode node, void *data)
{
	Callback *callback = data;
	Reader *reader = callback->reader;
	const char *text = nullptr;

	if (node_is(node, "string")) {
		const Value *string = read_string(reader, node);

		callback->is_closed &= string != nullptr;
		text = string ? string_text(reader->arena, string->text) : nullptr;
	} else if (node_in(node, STRINGS("identifier", "shorthand_property_identifier")) &&
		   !list_has_text(callback->parameters, text_of(reader, node))) {
		const Value *name = node_is(node, "identifier") ? read_name(reader, node) : nullptr;

		callback->is_closed &= name != nullptr;
		text = name ? name->text : nullptr;
	}
	callback->is_closed &=
		!strstr(node_kind(node), "type") &&
		!node_in(node, STRINGS("as_expression", "non_null_expression", "this", "comment",
				       "statement_block", "template_string", "regex"));
	if (text)
		splice_replace(callback->splice, node_start(node) - callback->start,
			       node_end(node) - callback->start, text);
	return !text;
}

static Value *read_callback(Reader *reader, TSNode node)
{
	const char *text = text_of(reader, node);
	g_autoptr(Splice) splice = splice_new(text, strlen(text));
	Callback callback = { reader, splice, node_start(node), arena_list(reader->arena), true };

	if (strlen(text) > MAX_CALLBACK_BYTES || strchr(text, '\n'))
		return nullptr;
	list_add_text(callback.parameters, text_of(reader, node_field(node, "parameter")));
	node_each_child (parameter, node_field(node, "parameters"))
		list_add_text(callback.parameters,
			      text_of(reader, node_field(parameter, "pattern")));
	node_walk(node, copy_callback_part, nullptr, &callback);
	text = callback.is_closed ? arena_keep(reader->arena, splice_apply(splice)) : nullptr;
	return text ? value_atom(reader->arena, text) : nullptr;
}

static Value *read_pattern(Reader *reader, TSNode node)
{
	Value *call =
		value_call(reader->arena, "new RegExp",
			   value_atom(reader->arena,
				      string_text(reader->arena,
						  text_of(reader, node_field(node, "pattern")))));
	const char *flags = text_of(reader, node_field(node, "flags"));

	if (!strpbrk(text_of(reader, node), "\"'`()[]{},"))
		return value_atom(reader->arena, text_of(reader, node));
	if (flags)
		value_append(reader->arena, call,
			     value_atom(reader->arena, string_text(reader->arena, flags)));
	return call;
}

static Value *read_code(Reader *reader, TSNode node)
{
	if (node_in(node, STRINGS("identifier", "shorthand_property_identifier")))
		return read_name(reader, node);
	if (node_is(node, "arrow_function"))
		return read_callback(reader, node);
	if (node_is(node, "regex"))
		return read_pattern(reader, node);
	return node_is(node, "call_expression") ? read_call(reader, node)
						: read_string(reader, node);
}

static Value *read_new(Reader *reader, TSNode node)
{
	const char *name = text_of(reader, node_field(node, "constructor"));

	if (!text_in(name, STRINGS("Date", "Map", "Set", "Error", "TypeError", "Uint8Array",
				   "ArrayBuffer", "DataView", "URL")))
		return reader->importer ? read_call(reader, node) : nullptr;
	Value *call =
		value_call(reader->arena, arena_printf(reader->arena, "new %s", name), nullptr);

	call = read_items(reader, node_field(node, "arguments"), call);
	return call && text_is(name, "Date") ? as_date(reader, call) : call;
}

static Value *read_member(Reader *reader, TSNode node)
{
	Value *owner = read_value(reader, node_field(node, "object"));
	const char *name = text_of(reader, node_field(node, "property"));

	if (owner && owner->kind == VALUE_CALL && text_is(name, "buffer")) {
		owner->after = ").buffer";
		return owner;
	}
	Value *link;

	if (reader->importer && owner && owner->kind != VALUE_OBJECT)
		return extend(reader, owner, member_text(reader->arena, name), &link);
	const Value *item =
		owner && owner->kind == VALUE_OBJECT ? value_item(owner, name) : nullptr;

	return item ? value_copy(reader->arena, item) : nullptr;
}

static Value *read_node(Reader *reader, TSNode node)
{
	if (node_is(node, "number"))
		return read_number(reader, node);
	if (node_in(node, STRINGS("true", "false", "null", "undefined")))
		return value_atom(reader->arena, text_of(reader, node));
	if (node_in(node, STRINGS("unary_expression", "binary_expression")))
		return read_arithmetic(reader, node);
	if (node_is(node, "array"))
		return read_items(reader, node, value_new(reader->arena, VALUE_ARRAY));
	if (node_is(node, "object"))
		return read_object(reader, node);
	if (node_is(node, "new_expression"))
		return read_new(reader, node);
	if (node_is(node, "member_expression"))
		return read_member(reader, node);
	return reader->importer ? read_code(reader, node) : read_string(reader, node);
}

static Value *read_value(Reader *reader, TSNode node)
{
	if (++reader->parts > MAX_PARTS || reader->depth == MAX_DEPTH)
		return nullptr;
	reader->depth++;
	Value *value = read_node(reader, literal_source(reader->outline, node_unwrap(node)));

	reader->depth--;
	return value;
}

Value *literal_value(Arena *arena, const Outline *outline, TSNode node)
{
	return read_value(&(Reader){ arena, outline, nullptr, 0, 0 }, node);
}

Value *expression_value(Arena *arena, const Outline *outline, TSNode node, const Importer *importer)
{
	return read_value(&(Reader){ arena, outline, importer, 0, 0 }, node);
}
