/* The shadow file: each copy stands right after its original, where it sees the same names. */
#include "mutant/ecma/site.h"
#include "syntax/splice.h"

/* How the declaration of one target is copied. */
typedef struct {
	const Function *function;
	int target;
	TSNode node;    /* what is copied */
	uint32_t after; /* where the copies go */
	GPtrArray *mutants;
} Original;

/* One copy in the making. Offsets are those of the source. */
typedef struct {
	const Source *source;
	Splice *splice;
	uint32_t origin;
} Copy;

static void replace(Copy *copy, uint32_t start, uint32_t end, const char *text)
{
	splice_replace(copy->splice, start - copy->origin, end - copy->origin, text);
}

static void replace_node(Copy *copy, TSNode node, const char *text)
{
	if (node_exists(node))
		replace(copy, node_start(node), node_end(node), text);
}

/* Up from the function to a class member, a declarator, or the value of a statement. */
static Original original_of(const Function *function, int target)
{
	TSNode node = function->node, parent = node_parent(node);

	while (node_exists(parent) && !node_is(node, "variable_declarator") &&
	       !node_in(parent, STRINGS("class_body", "export_statement", "expression_statement",
					"statement_block", "program"))) {
		node = parent;
		parent = node_parent(node);
	}
	bool is_in_statement =
		!node_in(parent, STRINGS("", "class_body", "statement_block", "program"));

	return (Original){ function, target, node, node_end(is_in_statement ? parent : node),
			   g_ptr_array_new() };
}

/*
 * A constructor cannot be renamed, and only in one may `super()` be called or a readonly property
 * be set. The compiler checks a second constructor all the same: it adds one error to every copy
 * alike.
 */
static void rename_member(Copy *copy, const Original *original, const char *name)
{
	node_each_child (part, original->node)
		if (node_in(part, STRINGS("decorator", "override_modifier")))
			replace_node(copy, part, "");
	if (original->function->kind != FUNCTION_CONSTRUCTOR) {
		replace_node(copy, node_field(original->node, "name"), name);
		return;
	}
	node_each_child (parameter, node_field(original->node, "parameters"))
		if (is_parameter_property(parameter))
			replace(copy, node_start(parameter),
				node_start(node_field(parameter, "pattern")), "");
}

/*
 * A method of an object keeps its key, which gives its parameters their types. The other members
 * are spread in from the original: `const copy: Api = { ...api, get(id) { ... } }`.
 */
static void spread_other_members(Copy *copy, const Original *original)
{
	TSNode function = original->function->node;
	g_autofree char *root = node_text(copy->source, node_field(original->node, "name"));
	g_autoptr(GString) path = g_string_new(root);

	for (TSNode node = original->node, next; node_exists(node) && !ts_node_eq(node, function);
	     node = next) {
		next = ts_node_child_with_descendant(node, function);
		if (!node_is(node, "object"))
			continue;
		TSNode key = node_field(next, "key");
		g_autofree char *opening = g_strdup_printf("{ ...%s, ", path->str);
		g_autofree char *key_text = node_text(copy->source, key);

		replace(copy, node_start(node), node_start(next), opening);
		replace(copy, node_end(next), node_end(node), " }");
		if (node_is(key, "property_identifier"))
			g_string_append_printf(path, ".%s", key_text);
		else if (key_text)
			g_string_append_printf(
				path, node_is(key, "computed_property_name") ? "%s" : "[%s]",
				key_text);
	}
}

static void rename_copy(Copy *copy, const Original *original, const char *name)
{
	TSNode node = original->node;

	if (node_in(node, STRINGS("method_definition", "public_field_definition"))) {
		rename_member(copy, original, name);
	} else if (node_is(node, "variable_declarator")) {
		g_autofree char *declared = g_strconcat("const ", name, nullptr);

		replace_node(copy, node_field(node, "name"), declared);
		spread_other_members(copy, original);
	} else if (g_str_has_suffix(node_kind(node), "_declaration")) {
		replace_node(copy, node_field(node, "name"), name);
	} else if (!node_is(node,
			    "assignment_expression")) { /* that takes its type from its left */
		g_autofree char *declared = g_strconcat("const ", name, " = ", nullptr);

		replace(copy, copy->origin, copy->origin, declared);
	}
}

/* `mutant` is nullptr for the unmutated copy. */
static void append_copy(GString *shadow, const Original *original, const Mutant *mutant)
{
	const Source *source = original->function->source;
	uint32_t start = node_start(original->node);
	g_autoptr(Splice) splice =
		splice_new(source->text + start, node_end(original->node) - start);
	g_autofree char *name =
		g_strdup_printf("sidecrew$%d_%d", original->target, mutant ? mutant->id : 0);
	Copy copy = { source, splice, start };

	rename_copy(&copy, original, name);
	if (mutant)
		replace(&copy, mutant->start, mutant->end, mutant->written);
	g_autofree char *text = splice_apply(splice);

	/* The only edits that can overlap are a new name and a mutant inside the computed old one.
	 */
	g_string_append_printf(shadow, "%s;", text ? text : "");
}

typedef struct {
	GString *text;
	size_t counted; /* the offset whose line is `line` */
	uint32_t line;
} Shadow;

/* The line at the end of the text, as the compiler counts: CR, U+2028 and U+2029 end one too. */
static uint32_t last_line(Shadow *shadow)
{
	for (; shadow->counted < shadow->text->len; shadow->counted++) {
		const char *at = shadow->text->str + shadow->counted;

		shadow->line += *at == '\n' || (*at == '\r' && at[1] != '\n') ||
				(at[0] == '\xe2' && at[1] == '\x80' &&
				 (at[2] == '\xa8' || at[2] == '\xa9'));
	}
	return shadow->line;
}

static void append_copies(Shadow *shadow, const Original *original, GArray *copies)
{
	g_string_append(shadow->text, ";\n");
	for (guint i = 0; i <= original->mutants->len; i++) {
		const Mutant *mutant = i ? original->mutants->pdata[i - 1] : nullptr;
		ShadowCopy copy = { original->target, mutant ? mutant->id : 0, last_line(shadow),
				    0 };

		append_copy(shadow->text, original, mutant);
		copy.last_line = last_line(shadow);
		g_array_append_val(copies, copy);
		g_string_append_c(shadow->text, '\n');
	}
}

static int by_place(const void *first, const void *second)
{
	const Original *a = *(Original *const *)first, *b = *(Original *const *)second;

	return (a->after > b->after) - (a->after < b->after);
}

char *source_shadow(const Source *source, const GPtrArray *targets, const GPtrArray *mutants,
		    GArray *copies)
{
	g_autofree Original *by_target = g_new0(Original, targets->len);
	g_autoptr(GPtrArray) originals = g_ptr_array_new();
	Shadow shadow = { g_string_new(nullptr), 0, 1 };
	uint32_t done = 0;

	for (guint target = 0; target < targets->len; target++) {
		if (!target_is_in(source, targets, target))
			continue;
		by_target[target] = original_of(targets->pdata[target], (int)target);
		g_ptr_array_add(originals, &by_target[target]);
	}
	array_each (Mutant, mutant, mutants)
		if ((guint)mutant->target < targets->len && by_target[mutant->target].mutants)
			g_ptr_array_add(by_target[mutant->target].mutants, mutant);
	g_ptr_array_sort(originals, by_place);
	array_each (Original, original, originals) {
		g_string_append_len(shadow.text, source->text + done, original->after - done);
		done = original->after;
		append_copies(&shadow, original, copies);
		g_ptr_array_unref(original->mutants);
	}
	g_string_append(shadow.text, source->text + done);
	return g_string_free(shadow.text, false);
}
