#include "worker/builtin/ecma/probes.h"

#include "base/text.h"
#include "mutant/ecma/writer.h"
#include "syntax/node.h"
#include "syntax/splice.h"

static const char runtime[] =
	"\n;var sidecrew$selector;\n"
	"function sidecrew$branch(site, line, outcome, left, right) {\n"
	"  if (" SWITCH ".probe) " SWITCH ".probe(site, line, outcome, left, right);\n"
	"  return outcome;\n"
	"}\n"
	"function sidecrew$loop(site, line, outcome) {\n"
	"  " SWITCH ".tick();\n"
	"  return sidecrew$branch(site, line, outcome);\n"
	"}\n"
	"function sidecrew$compare(site, line, left, right, compare) {\n"
	"  return sidecrew$branch(site, line, compare(left, right), left, right);\n"
	"}\n"
	"function sidecrew$select(site, line, value) { return sidecrew$selector = value; }\n"
	"function sidecrew$label(site, line, label) {\n"
	"  sidecrew$branch(site, line, sidecrew$selector === label, sidecrew$selector, label);\n"
	"  return label;\n"
	"}\n";

typedef struct {
	const Source *source;
	Splice *splice;
	unsigned sites;
} Prober;

static void open_probe(Prober *prober, const char *name, TSNode node)
{
	g_autofree char *opening =
		g_strdup_printf(" sidecrew$%s(%u, %u, (", name, ++prober->sites, node_line(node));

	splice_insert(prober->splice, node_start(node), opening);
}

/* The expression on which a statement turns, and the name of the probe for it. */
static TSNode pivot_of(TSNode node, const char **probe)
{
	TSNode condition = node_field(node, "condition");

	*probe = node_is(node, "switch_statement")                                  ? "select"
		 : node_is(node, "switch_case")                                     ? "label"
		 : node_in(node, STRINGS("if_statement", "ternary_expression")) ? "branch"
										    : "loop";
	if (node_is(node, "switch_case"))
		return node_field(node, "value");
	if (node_is(node, "switch_statement"))
		return node_child(node_field(node, "value"), 0);
	if (node_in(node, STRINGS("if_statement", "while_statement", "do_statement")))
		return node_child(condition, 0);
	if (!node_in(node, STRINGS("for_statement", "ternary_expression")) ||
	    node_is(condition, "empty_statement"))
		return NO_NODE;
	return node_is(condition, "expression_statement") ? node_child(condition, 0) : condition;
}

static bool is_comparison(const Source *source, TSNode node)
{
	return node_is(node, "binary_expression") &&
	       node_text_in(source, node_field(node, "operator"),
			    STRINGS("===", "!==", "==", "!=", "<", "<=", ">", ">="));
}

/* Recursive, so that insertions at one offset nest; a function deeper than this is unreadable. */
static void probe_node(Prober *prober, TSNode node, int depth)
{
	const char *probe;
	TSNode pivot = ts_node_has_error(node) ? NO_NODE : pivot_of(node, &probe);
	bool compares = !ts_node_has_error(node) && is_comparison(prober->source, node);
	TSNode sign = compares ? node_field(node, "operator") : NO_NODE;

	if (depth > SOURCE_MAX_DEPTH || node_in(node, STRINGS("ERROR", "enum_declaration")))
		return;
	if (compares) {
		open_probe(prober, "compare", node);
		splice_replace(prober->splice, node_start(sign), ts_node_end_byte(sign), "), (");
	}
	node_each_child (child, node) {
		TSNode inner = node_is(node, "ternary_expression") ? NO_NODE : node_child(child, 0);
		bool is_pivot = node_exists(pivot) && (child.id == pivot.id || inner.id == pivot.id);

		if (is_pivot)
			open_probe(prober, probe, pivot);
		probe_node(prober, is_pivot ? pivot : child, depth + 1);
		if (is_pivot)
			splice_insert(prober->splice, node_end(pivot), "))");
	}
	if (compares) {
		g_autofree char *text = node_text(prober->source, sign);
		g_autofree char *closing = g_strdup_printf("), (a, b) => a %s b)", text);

		splice_insert(prober->splice, node_end(node), closing);
	}
}

static char *keeping_code(const Outline *outline)
{
	GString *code = g_string_new("if (" SWITCH ".keep) {\n");

	array_each (Declaration, variable, outline->state) {
		g_string_append_printf(code, SWITCH ".keep(%s", variable->name);
		if (variable->is_assignable)
			g_string_append_printf(code, ", (sidecrew$) => { %s = sidecrew$; }", variable->name);
		g_string_append(code, ");\n");
	}
	node_each_child (statement, ts_tree_root_node(outline->source->tree)) {
		TSNode declared = node_is(statement, "export_statement") ? node_field(statement, "declaration") : statement;
		g_autofree char *name = node_text(outline->source, node_field(declared, "name"));
		g_autofree char *text = name ? node_text(outline->source, declared) : NULL;

		if (node_in(declared, STRINGS("class_declaration", "abstract_class_declaration")) &&
		    name && g_regex_match_simple("static \\w+[?!]? *(:|;|$|= *(null|\\d|new |\\[\\]|\\{\\}|false))", text, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
			g_string_append_printf(code, SWITCH ".keep(%s);\n", name);
	}
	if (strstr(outline->source->text, "globalThis"))
		g_string_append(code, SWITCH ".keep(globalThis);\n");
	return g_string_free(g_string_append(code, "}\n"), false);
}

char *source_probed(const Outline *outline, const char *switched)
{
	g_autofree char *keeping = keeping_code(outline);
	g_autoptr(Source) source = source_parse(outline->source->path, switched);
	g_autoptr(Splice) splice = splice_new(source->text, source->length);

	probe_node(&(Prober){ source, splice, 0 }, ts_tree_root_node(source->tree), 0);
	splice_insert(splice, source->length, runtime);
	splice_insert(splice, source->length, keeping);
	char *probed = splice_apply(splice);

	return probed ? probed : g_strdup(switched);
}
