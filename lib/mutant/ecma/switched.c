/* The switched form of a whole file: its targets, what goes before them and what goes after. */
#include "mutant/ecma/writer.h"

/*
 * Only declarations that are hoisted, and that running them does not reset: in a circle of imports,
 * a target can be called before its module has run. The switch is kept in a variable because
 * reading a global is slow in Jest.
 */
static const char runtime[] =
	"\n;var sidecrew$switch, sidecrew$left;\n"
	"function sidecrew$() {\n"
	"  return sidecrew$switch || (sidecrew$switch =\n"
	"    globalThis[globalThis.Symbol.for(\"sidecrew.switch\")] || {\n"
	"      on() { return false; }, enter() {}, tick() {}, threw() {}, loaded() {},\n"
	"      returned(target, value) { return value; } });\n"
	"}\n";

/*
 * A proxy keeps the name, length, properties and `this` of the function that a factory made. What
 * is no function, such as a schema, cannot be called, so its making stands for that.
 */
static const char factory_runtime[] =
	"function sidecrew$made(target, made) {\n"
	"  const watch = (how) => (...call) => {\n"
	"    sidecrew$().enter(target);\n"
	"    try { return sidecrew$().returned(target, globalThis.Reflect[how](...call)); }\n"
	"    catch (error) { sidecrew$().threw(target, error); throw error; }\n"
	"  };\n"
	"  if (typeof made === \"function\") return new globalThis.Proxy(made,\n"
	"    { apply: watch(\"apply\"), construct: watch(\"construct\") });\n"
	"  sidecrew$().enter(target);\n"
	"  return made;\n"
	"}\n";

static GHashTable *sites_by_node(const Source *source, const GPtrArray *mutants)
{
	GHashTable *sites =
		g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref);

	array_each (Mutant, mutant, mutants) {
		if (mutant->function->source != source)
			continue;
		if (!g_hash_table_contains(sites, mutant->node.id))
			g_hash_table_insert(sites, (void *)mutant->node.id, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(sites, mutant->node.id), mutant);
	}
	return sites;
}

/* The first line break that can go without changing any meaning, or 0. */
static uint32_t spare_line_break(const Source *source, uint32_t from)
{
	const char *text = source->text;
	TSNode root = ts_tree_root_node(source->tree);

	for (const char *end = text + from; (end = strchr(end, '\n')); end++) {
		uint32_t offset = end - text, last = offset;

		while (last > from && strchr(" \t\r", text[last - 1]))
			last--;
		if (last == from)
			return offset;
		TSNode token = ts_node_descendant_for_byte_range(root, last - 1, last);
		bool is_blank = text[last - 1] == '\n' &&
				node_in(token, STRINGS("program", "statement_block", "class_body"));

		if (is_blank || node_in(token, STRINGS(";", "{", "(", ",")) ||
		    (node_is(token, "comment") && text[node_start(token) + 1] == '*' &&
		     ts_node_end_byte(token) == last))
			return offset;
	}
	return 0;
}

/* ts-jest checks the types of whatever it is given. The comment's line is won back further down. */
static void turn_off_type_checks(const Source *source, Splice *splice)
{
	const char *text = source->text;
	uint32_t top = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;

	if (g_str_has_prefix(text + top, "#!") && strchr(text, '\n'))
		top = strchr(text, '\n') + 1 - text;
	uint32_t spare = spare_line_break(source, top);

	splice_insert(splice, top, "// @ts-nocheck\n");
	if (spare)
		splice_replace(splice, spare - (spare > top && text[spare - 1] == '\r'), spare + 1,
			       " ");
}

char *source_switched(const Source *source, const GPtrArray *targets, const GPtrArray *mutants)
{
	g_autoptr(Splice) splice = splice_new(source->text, source->length);
	g_autoptr(GHashTable) sites = sites_by_node(source, mutants);
	g_autoptr(GString) ending = g_string_new(runtime);
	bool has_factory = false;

	turn_off_type_checks(source, splice);
	for (guint target = 0; target < targets->len; target++) {
		const Function *function = targets->pdata[target];

		if (!target_is_in(source, targets, target))
			continue;
		writer_write(function, (int)target, sites, splice);
		g_string_append_printf(ending, SWITCH ".loaded(%u);\n", target);
		has_factory |= function->kind == FUNCTION_FACTORY_MADE;
	}
	if (has_factory)
		g_string_append(ending, factory_runtime);
	splice_insert(splice, source->length, ending->str);
	return splice_apply(splice);
}
