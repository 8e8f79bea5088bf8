/* Writes the calls of enter(), tick(), threw() and returned(). */
#include "mutant/ecma/writer.h"

#define CATCH "}catch(sidecrew$error){" SWITCH ".threw(%d,sidecrew$error);throw sidecrew$error}"

static bool is_watched(const Writer *writer, TSNode function)
{
	return g_hash_table_contains(writer->watched, function.id);
}

/* The target itself, or a function that is handed to the factory that makes it. */
static bool is_entry(const Writer *writer, TSNode function)
{
	TSNode target = writer->function->node;

	node_each_child (argument, node_field(target, "arguments"))
		if (ts_node_eq(node_unwrap(argument), function))
			return true;
	return ts_node_eq(target, function);
}

/* The statements with which a function starts. */
static char *prologue_of(const Writer *writer, TSNode function)
{
	GString *text = g_string_new(nullptr);
	const GPtrArray *sites = writer_sites(writer, function);

	if (is_entry(writer, function))
		g_string_append_printf(text, SWITCH ".enter(%d);", writer->target);
	else
		g_string_append(text, SWITCH ".tick();");
	for (guint i = 0; sites && i < sites->len; i++) {
		const Site *site = sites->pdata[i];

		if (site->form == FORM_EMPTY_BODY)
			g_string_append_printf(text, "if(" SWITCH ".on(%d))return;",
					       site->mutant.id);
	}
	return g_string_free(text, false);
}

static void probe_expression_body(Writer *writer, TSNode arrow)
{
	uint32_t start = node_start(writer->node), end = node_end(writer->node);

	if (!is_watched(writer, arrow)) {
		writer_wrap(writer, start, end, ")", "(" SWITCH ".tick(),");
		return;
	}
	g_autofree char *prologue = prologue_of(writer, arrow);
	g_autofree char *closing = g_strdup_printf(")" CATCH "}", writer->target);

	writer_wrap(writer, start, end, closing, "{%stry{return " SWITCH ".returned(%d,", prologue,
		    writer->target);
}

static void probe_block_body(Writer *writer, TSNode function)
{
	bool has_try = is_watched(writer, function) && body_fits_in_try(writer->source, function);
	g_autofree char *prologue = prologue_of(writer, function);
	g_autofree char *closing = has_try ? g_strdup_printf(CATCH, writer->target) : g_strdup("");

	writer_wrap(writer, body_opening(writer->node), node_end(writer->node) - 1, closing,
		    ";%s%s", prologue, has_try ? "try{" : "");
}

/* For an expression that no `try` can be put round. It never holds `await` or `yield`. */
static void watch_expression(Writer *writer)
{
	TSNode value = node_unwrap(writer->node);
	g_autofree char *closing = g_strdup_printf(CATCH "})()", writer->target);

	/* A function or class would lose the name that it takes from its place. */
	if (!node_is_function(value) && !node_in(value, STRINGS("class", "spread_element")))
		writer_wrap(writer, node_start(writer->node), node_end(writer->node), closing,
			    "(()=>{try{return ");
}

static bool is_target_body(const Writer *writer, guint generations)
{
	return ts_node_eq(writer_ancestor(writer, generations + 1), writer->function->node) &&
	       node_is(writer_ancestor(writer, generations), "statement_block");
}

/* Where a target's body does not fit in one `try`, each piece gets its own. */
static void watch_piece(Writer *writer)
{
	TSNode node = writer->node, parent = writer_ancestor(writer, 1);
	bool may_pause =
		writer->function->is_async || node_exists(node_token(writer->function->node, "*"));
	bool is_initializer = node_is(parent, "variable_declarator") && is_target_body(writer, 3) &&
			      ts_node_eq(node_field(parent, "value"), node);
	bool goes_to_super = node_is(parent, "arguments") && is_target_body(writer, 4) &&
			     node_exists(super_call_of(writer_ancestor(writer, 3)));
	g_autofree char *closing = g_strdup_printf(CATCH, writer->target);

	if ((is_initializer && !may_pause) || goes_to_super)
		watch_expression(writer);
	else if (is_target_body(writer, 1) && !g_str_has_suffix(node_kind(node), "_declaration") &&
		 !node_is(node, "function_signature") && !is_directive(node) &&
		 !node_exists(super_call_of(node)))
		writer_wrap(writer, node_start(node), node_end(node), closing, "try{");
}

/* The function to which the current node belongs. */
static TSNode enclosing_function(const Writer *writer)
{
	guint up = 1;

	while (node_exists(writer_ancestor(writer, up)) &&
	       !node_is_function(writer_ancestor(writer, up)))
		up++;
	return writer_ancestor(writer, up);
}

/* Defaults are evaluated before the body, and so outside its `try`. */
static bool is_watched_default(const Writer *writer)
{
	TSNode parent = writer_ancestor(writer, 1);
	bool is_parameter = node_in(parent, STRINGS("required_parameter", "optional_parameter"));

	if (!is_parameter &&
	    !node_in(parent, STRINGS("assignment_pattern", "object_assignment_pattern")))
		return false;
	TSNode function = enclosing_function(writer);

	return ts_node_eq(node_field(parent, is_parameter ? "value" : "right"), writer->node) &&
	       is_watched(writer, function) &&
	       node_start(writer->node) < node_start(node_field(function, "body"));
}

/* With no function among a factory's arguments, calls can only be seen from outside what it makes.
 */
static void probe_factory(Writer *writer)
{
	node_each_child (argument, node_field(writer->node, "arguments"))
		if (node_is_function(node_unwrap(argument)))
			return;
	writer_wrap(writer, node_start(writer->node), node_end(writer->node), ")",
		    "sidecrew$made(%d,", writer->target);
}

void write_probes(Writer *writer)
{
	TSNode node = writer->node, parent = writer_ancestor(writer, 1);
	bool is_loop = node_in(parent, STRINGS("for_statement", "for_in_statement",
					       "while_statement", "do_statement"));
	bool is_body = (is_loop || node_is_function(parent)) &&
		       ts_node_eq(node_field(parent, "body"), node);

	if (is_body && is_loop)
		writer_wrap(writer, node_start(node), node_end(node), "}", "{" SWITCH ".tick();");
	else if (is_body && node_is(node, "statement_block"))
		probe_block_body(writer, parent);
	else if (is_body)
		probe_expression_body(writer, parent);
	else if (node_is(parent, "return_statement") &&
		 is_watched(writer, enclosing_function(writer)))
		writer_wrap(writer, node_start(node), node_end(node), "))",
			    " " SWITCH ".returned(%d,(", writer->target);
	else if (is_watched_default(writer))
		watch_expression(writer);
	else if (writer->in_pieces)
		watch_piece(writer);
	else if (writer->function->kind == FUNCTION_FACTORY_MADE && !writer->copying &&
		 ts_node_eq(node, writer->function->node))
		probe_factory(writer);
}
