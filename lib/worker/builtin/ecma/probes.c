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
	"function sidecrew$search(site, line, whole, method, ...parts) {\n"
	"  const found = whole[method](...parts);\n"
	"  const outcome = method.startsWith('replace') ? found !== whole : found;\n"
	"  sidecrew$branch(site, line, outcome, whole, parts[0]);\n"
	"  return found;\n"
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

	*probe = node_is(node, "switch_statement")                              ? "select"
		 : node_is(node, "switch_case")                                 ? "label"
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

/* `whole.includes(part)` and its like, where taking it apart changes nothing. */
static bool is_search(const Source *source, TSNode node)
{
	TSNode callee = node_is(node, "call_expression") ? node_field(node, "function") : NO_NODE;
	TSNode arguments = node_field(node, "arguments");

	if (!node_is(callee, "member_expression") || !node_is(arguments, "arguments") ||
	    !node_text_in(source, node_field(callee, "property"),
			  STRINGS("startsWith", "endsWith", "includes", "has", "test", "exec",
				  "match", "replace", "replaceAll")))
		return false;
	g_autofree char *text = node_text(source, callee);

	return !strstr(text, "?.") && !g_str_has_prefix(text, "super") &&
	       node_start(arguments) == node_end(callee);
}

/* The choice between a mutant and the original is no branch of the function. */
static bool is_mutant_switch(const Source *source, TSNode pivot)
{
	return node_is(pivot, "call_expression") &&
	       g_str_has_prefix(source->text + node_start(pivot), SWITCH);
}

/* Make the two sides of a node the arguments of a probe. Returns what must close it, if anything.
 */
static char *open_sides(Prober *prober, TSNode node)
{
	const Source *source = prober->source;

	if (is_comparison(source, node)) {
		TSNode sign = node_field(node, "operator");
		g_autofree char *text = node_text(source, sign);

		open_probe(prober, "compare", node);
		splice_replace(prober->splice, node_start(sign), ts_node_end_byte(sign), "), (");
		return g_strdup_printf("), (a, b) => a %s b)", text);
	}
	if (!is_search(source, node))
		return nullptr;
	TSNode callee = node_field(node, "function");
	g_autofree char *method = node_text(source, node_field(callee, "property"));
	g_autofree char *between = g_strdup_printf("), \"%s\", ", method);

	open_probe(prober, "search", node);
	splice_replace(prober->splice, node_start(node_token(callee, ".")), node_end(callee) + 1,
		       between);
	return nullptr;
}

/* Recursive, so that insertions at one offset nest; a function deeper than this is unreadable. */
static void probe_node(Prober *prober, TSNode node, int depth)
{
	if (depth > SOURCE_MAX_DEPTH || node_in(node, STRINGS("ERROR", "enum_declaration")))
		return;
	const char *probe = nullptr;
	bool is_sound = !ts_node_has_error(node);
	TSNode pivot = is_sound ? pivot_of(node, &probe) : NO_NODE;
	bool has_pivot = node_exists(pivot) && !is_mutant_switch(prober->source, pivot);
	g_autofree char *closing = is_sound ? open_sides(prober, node) : nullptr;

	node_each_child (child, node) {
		TSNode inner = node_is(node, "ternary_expression") ? NO_NODE : node_child(child, 0);
		bool is_pivot = has_pivot && (child.id == pivot.id || inner.id == pivot.id);

		if (is_pivot)
			open_probe(prober, probe, pivot);
		probe_node(prober, is_pivot ? pivot : child, depth + 1);
		if (is_pivot)
			splice_insert(prober->splice, node_end(pivot), "))");
	}
	if (closing)
		splice_insert(prober->splice, node_end(node), closing);
}

/* A static field that starts empty is there to be filled. */
static bool is_class_with_state(const Source *source, TSNode node)
{
	if (!node_in(node, STRINGS("class_declaration", "abstract_class_declaration")))
		return false;
	g_autofree char *text = node_text(source, node);

	return g_regex_match_simple(
		"static \\w+[?!]? *(:|;|$|= *(null|\\d|new |\\[\\]|\\{\\}|false))", text,
		G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static char *keeping_code(const Outline *outline)
{
	GString *code = g_string_new("if (" SWITCH ".keep) {\n");

	array_each (Declaration, variable, outline->state) {
		g_string_append_printf(code, SWITCH ".keep(%s", variable->name);
		if (variable->is_assignable)
			g_string_append_printf(code, ", (sidecrew$) => { %s = sidecrew$; }",
					       variable->name);
		g_string_append(code, ");\n");
	}
	node_each_child (statement, ts_tree_root_node(outline->source->tree)) {
		TSNode declared = node_is(statement, "export_statement")
					  ? node_field(statement, "declaration")
					  : statement;
		g_autofree char *name = node_text(outline->source, node_field(declared, "name"));

		if (name && is_class_with_state(outline->source, declared))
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

static bool add_tick(TSNode node, void *data)
{
	Prober *prober = data;
	const char *probe = nullptr;
	TSNode pivot = ts_node_has_error(node) ? NO_NODE : pivot_of(node, &probe);

	if (node_exists(pivot) && text_is(probe, "loop")) {
		splice_insert(prober->splice, node_start(pivot),
			      "globalThis[Symbol.for(\"sidecrew.switch\")].tick(), ");
		prober->sites++;
	}
	return true;
}

char *source_ticking(const Source *source)
{
	g_autoptr(Splice) splice = splice_new(source->text, source->length);
	Prober prober = { source, splice, 0 };

	splice_insert(splice, 0, "// @ts-nocheck\n");
	node_walk(ts_tree_root_node(source->tree), add_tick, nullptr, &prober);
	return prober.sites && !g_str_has_prefix(source->text, "#!") ? splice_apply(splice)
								     : nullptr;
}
