/* Writes each Form of site.h. */
#include "mutant/ecma/writer.h"

#define ON SWITCH ".on(%d)"

/* Holds a left operand from when it is tested until, with nothing run in between, it is the result.
 */
#define LEFT "sidecrew$left"

/* A function takes its name from the key of an object literal, even inside a conditional. */
static void choose_named_value(Writer *writer, const Site *site)
{
	g_autofree char *name = name_of(writer->source, site->name);
	g_autofree char *key = string_literal(name);
	g_autofree char *closing = g_strdup_printf("}[%s])", key);

	writer_wrap(writer, node_start(writer->node), node_end(writer->node), closing,
		    "(" ON "?{[%s]:%s}[%s]:{[%s]:", site->mutant.id, key, site->mutant.replacement,
		    key, key);
}

/* The mutants that stand in for the whole expression. */
static void choose_expression(Writer *writer, const GPtrArray *sites)
{
	g_autoptr(GString) choices = g_string_new(nullptr);

	array_each (Site, site, sites) {
		g_autofree char *copy =
			site->form == FORM_COPY ? writer_copy(writer, site) : nullptr;

		if (site->form == FORM_VALUE || copy)
			g_string_append_printf(choices, ON "?(%s):", site->mutant.id,
					       copy ? copy : site->mutant.replacement);
	}
	if (choices->len)
		writer_wrap(writer, node_start(writer->node), node_end(writer->node), "))", "(%s(",
			    choices->str);
}

/* a < b  becomes  ((l, r) => on ? l <= r : l < r)(a, b), which evaluates in the same order. */
static void choose_operator(Writer *writer, const GPtrArray *sites)
{
	TSNode node = writer->node, token = node_field(node, "operator");
	g_autoptr(GString) choices = g_string_new(nullptr);

	array_each (Site, site, sites)
		if (site->form == FORM_OPERATOR)
			g_string_append_printf(choices, ON "?(l%sr):", site->mutant.id,
					       site->edit.text);
	if (!choices->len)
		return;
	writer_wrap(writer, node_start(node), node_end(node), ")", "((l,r)=>%sl%sr)(", choices->str,
		    node_kind(token));
	writer_replace(writer, node_start(token), node_end(token), ",");
}

static const char *needs_right_operand(const char *symbol)
{
	return text_is(symbol, "&&") ? LEFT : text_is(symbol, "||") ? "!" LEFT : LEFT "==null";
}

/* a && b  becomes  ((left = a, on ? !left : left) ? b : left). */
static void choose_short_circuit(Writer *writer, const GPtrArray *sites)
{
	TSNode node = writer->node, token = node_field(node, "operator");
	g_autoptr(GString) skip_left = g_string_new(nullptr);
	g_autoptr(GString) test = g_string_new("),");

	if (!node_in(token, STRINGS("&&", "||", "??")))
		return;
	array_each (Site, site, sites) {
		if (site->form == FORM_RIGHT_ONLY)
			g_string_append_printf(skip_left, ON "||", site->mutant.id);
		else if (site->form == FORM_LEFT_ONLY || site->form == FORM_SHORT_CIRCUIT)
			g_string_append_printf(test, ON "?%s:", site->mutant.id,
					       site->form == FORM_LEFT_ONLY
						       ? "false"
						       : needs_right_operand(site->edit.text));
	}
	g_string_append_printf(test, "%s)?(", needs_right_operand(node_kind(token)));
	writer_wrap(writer, node_start(node), node_end(node), "):" LEFT ")", "(%s(" LEFT "=(",
		    skip_left->str);
	writer_replace(writer, node_start(token), node_end(token), test->str);
}

static void choose_to_skip(Writer *writer, int id)
{
	TSNode node = writer->node;

	if (node_in(node, STRINGS("switch_case", "switch_default")))
		writer_wrap(writer, node_end(node_token(node, ":")), node_end(node), "}",
			    "if(!" ON "){", id);
	else /* the braces keep an `else` with its own `if` */
		writer_wrap(writer, node_start(node), node_end(node), "}", "{if(!" ON ")", id);
}

void write_choices(Writer *writer)
{
	const GPtrArray *sites = writer_sites(writer, writer->node);

	if (!sites)
		return;
	choose_expression(writer, sites);
	choose_operator(writer, sites);
	choose_short_circuit(writer, sites);
	array_each (Site, site, sites) {
		if (site->form == FORM_NAMED_VALUE)
			choose_named_value(writer, site);
		else if (site->form == FORM_SKIP)
			choose_to_skip(writer, site->mutant.id);
		else if (site->form == FORM_NO_LOOP)
			writer_wrap(writer, site->edit.start, site->edit.start, "", "!" ON,
				    site->mutant.id);
	}
}
