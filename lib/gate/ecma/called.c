#include "gate/called.h"

#include "gate/ecma/literal.h"
#include "gate/ecma/origin.h"

/* What one use of a function adds to its rank. */
enum {
	WEIGHT_GUESSED = 1, /* only a member's name says so */
	WEIGHT_SEEN = 4,
	ASSERTED_FACTOR = 16,
};

enum {
	MAX_HOPS = 3, /* from what the test names to a class: a factory, what it returns, a base */
	MAX_CLIMB = 40, /* from a name to the return type that it is part of */
};

/* A top-level name in one of the project's files. */
typedef struct {
	Script *script;
	const char *name;
	int hops;
} Declaration;

typedef struct {
	const Function *function;
	long weight;
} Tally;

typedef struct {
	Shelf *shelf;
	GPtrArray *declarations; /* Declaration: those whose members the test may use */
	GHashTable *declared;    /* "file#name" of each */
	GHashTable *members;     /* a member's name -> the weight of its uses */
	GPtrArray *tallies;      /* Tally, in the order of first use */
	GHashTable *tally_of;    /* by Function */
} Search;

static void count(Search *search, const Function *function, long weight)
{
	if (!function || function->is_private || weight == 0)
		return;
	Tally *tally = g_hash_table_lookup(search->tally_of, function);

	if (!tally) {
		tally = g_new0(Tally, 1);
		tally->function = function;
		g_ptr_array_add(search->tallies, tally);
		g_hash_table_insert(search->tally_of, (void *)function, tally);
	}
	tally->weight += weight;
}

static Script *source_script(Search *search, const char *file)
{
	return shelf_is_helper(search->shelf, file) ? nullptr : shelf_read(search->shelf, file);
}

static void note_declaration(Search *search, const Origin *origin, int hops)
{
	Script *script = hops <= MAX_HOPS ? source_script(search, origin->file) : nullptr;
	const char *name =
		shelf_keep(search->shelf, g_strndup(origin->path, strcspn(origin->path, ".(")));

	if (script && *name &&
	    g_hash_table_add(search->declared, g_strconcat(origin->file, "#", name, nullptr)))
		g_ptr_array_add(
			search->declarations,
			g_memdup2(&(Declaration){ script, name, hops }, sizeof(Declaration)));
}

/* What a name or a member of one means in a source file, whether imported or declared there. */
static Origin meaning_in_source(Term *term)
{
	Shelf *shelf = term->script->shelf;
	Term *root = term_is_member(term) ? term_bare(term->first) : term;

	if (term_is(term, "nested_type_identifier"))
		return *origin_member(shelf, origin_of(term->first),
				      term_word(term_field(term, "name")));
	if (origin_of(term)->file)
		return *origin_of(term);
	if (!root || !root->word ||
	    (root->variable &&
	     root->variable != scope_top_level(term->script->variables, root->word)))
		return (Origin){ .path = "" };
	Origin own = { .path = root->word, .file = term->script->source->path };

	return root == term ? own
			    : *origin_member(shelf, origin_keep(shelf, own), member_name(term));
}

static Term *value_declared(Script *script, const char *name)
{
	Variable *variable = scope_top_level(script->variables, name);
	const Function *function = source_function(script->source, name);

	if (variable)
		return scope_only_value(variable->name);
	term_each_child (statement, script->root)
		if (text_is(name, "default") && term_is(statement, "export_statement") &&
		    term_field(statement, "value"))
			return term_field(statement, "value");
	if (function)
		term_each_part (term, script->root)
			if (ts_node_eq(term->node, function->node))
				return term;
	return nullptr;
}

/* The function at an origin, through `const a = B.c` and `const a = { b }` in the source. */
static const Function *function_at(Search *search, Origin origin)
{
	for (int hops = 0; hops <= MAX_HOPS && !strchr(origin.path, '('); hops++) {
		Script *script = source_script(search, origin.file);
		const Function *function =
			script ? source_function(script->source, origin.path) : nullptr;

		if (!script || function)
			return function;
		Term *value = origin.member ? property_of(value_declared(script, origin.from->path),
							  origin.member)
					    : value_declared(script, origin.path);

		if (!value)
			return nullptr;
		origin = meaning_in_source(value);
		note_declaration(search, &origin, 0);
	}
	return nullptr;
}

static bool is_use(Term *term)
{
	if (term->variable && term->variable->name == term)
		return false;
	return term_is_member(term) || term_is(term, "shorthand_property_identifier") ||
	       (term_is(term, "identifier") && !term_is(term->parent, "import_specifier"));
}

static void note_member(Search *search, const char *name, long weight)
{
	if (name)
		g_hash_table_insert(search->members, (void *)name,
				    GSIZE_TO_POINTER(weight + GPOINTER_TO_SIZE(g_hash_table_lookup(
								      search->members, name))));
}

/* A test of `const WEEK = hours(7)` is a test of hours(). */
static void note_computed_value(Search *search, const Origin *origin, long weight)
{
	Script *script = source_script(search, origin->file);
	Term *value = script ? value_declared(script, origin->path) : nullptr;

	if (!value || term_is_function(value))
		return;
	term_each_part (term, value)
		if (term_fills(term, "function"))
			count(search, function_at(search, meaning_in_source(term)), weight);
}

static void note_use(Search *search, Term *term)
{
	long factor = is_asserted_on(term) ? ASSERTED_FACTOR : 1;
	const Origin *origin = origin_of(term);

	if (!term_fills(term, "object"))
		origin = origin_value(search->shelf, origin);
	note_declaration(search, origin, 0);
	count(search, function_at(search, *origin), WEIGHT_SEEN * factor);
	if (origin->file && term_is(term->parent, "arguments") && is_asserted_on(term))
		note_computed_value(search, origin, WEIGHT_SEEN * factor);
	if (!origin->file && origin->path[0] != '?' && !origin_under(origin, "context") &&
	    !strchr(origin->path, '('))
		return;
	if (origin->file && origin->member) {
		g_autofree char *owner = g_strndup(origin->path, strcspn(origin->path, "("));
		g_autofree char *name = g_strconcat(owner, ".", origin->member, nullptr);

		count(search, function_at(search, (Origin){ .path = name, .file = origin->file }),
		      WEIGHT_SEEN * factor);
	}
	note_member(search, member_name(term), WEIGHT_GUESSED * factor);
}

/* Members that the language calls without their being named. */
static void note_implicit_members(Search *search)
{
	static const char *const names[] = { "constructor", "toString", "toJSON", "valueOf" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		note_member(search, names[i], WEIGHT_GUESSED);
}

static void read_uses(Search *search, Script *script)
{
	term_each_part (term, script->root) {
		if (is_use(term))
			note_use(search, term);
		else if (term_is(term->parent, "object_pattern"))
			note_member(search, key_of(term->first ? term->first : term),
				    WEIGHT_GUESSED);
	}
}

/* True for a name in a declaration that says what it makes, returns or is built on. */
static bool names_a_product(Term *term)
{
	if (term_fills(term, "constructor") || term_is(term->parent, "extends_clause"))
		return true;
	if (term_fills(term, "function"))
		return term_in(term_wrapped(term->parent)->parent, "return_statement",
			       "arrow_function", "variable_declarator");
	if (!term_in(term, "type_identifier", "nested_type_identifier"))
		return false;
	for (int i = 0; term && i < MAX_CLIMB; i++, term = term->parent)
		if (term_fills(term, "return_type"))
			return true;
	return false;
}

static void read_declaration(Search *search, const Declaration *declaration)
{
	Term *value = value_declared(declaration->script, declaration->name);

	array_each (Function, function, source_functions(declaration->script->source))
		if (text_is(function->owner, declaration->name))
			count(search, function,
			      (long)GPOINTER_TO_SIZE(
				      g_hash_table_lookup(search->members, function->member)));
	if (!value)
		return;
	term_each_part (term, value) {
		if (term != value && !names_a_product(term))
			continue;
		Origin origin = meaning_in_source(term);

		/* However long a line of bases is, the test may call any of their methods. */
		note_declaration(search, &origin,
				 declaration->hops + !term_is(term->parent, "extends_clause"));
	}
}

static int by_falling_weight(const void *a, const void *b)
{
	long first = (*(Tally *const *)a)->weight, second = (*(Tally *const *)b)->weight;

	return (first < second) - (first > second);
}

static void called_function_free(void *data)
{
	CalledFunction *called = data;

	g_free(called->file);
	g_free(called->function);
	g_free(called);
}

GPtrArray *called_functions(const Project *project, Source *test)
{
	g_autoptr(Shelf) shelf = shelf_new(project, nullptr);
	g_autoptr(GPtrArray) scripts = script_with_helpers(shelf_add(shelf, test));
	g_autoptr(GPtrArray) declarations = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) declared =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) tally_of = g_hash_table_new(nullptr, nullptr);
	Search search = { shelf, declarations, declared, members, tallies, tally_of };
	GPtrArray *found = g_ptr_array_new_with_free_func(called_function_free);

	note_implicit_members(&search);
	array_each (Script, script, scripts)
		read_uses(&search, script);
	for (guint i = 0; i < declarations->len; i++)
		read_declaration(&search, declarations->pdata[i]);
	g_ptr_array_sort(tallies, by_falling_weight);
	array_each (Tally, tally, tallies) {
		CalledFunction called = { g_strdup(tally->function->source->path),
					  g_strdup(tally->function->name) };

		g_ptr_array_add(found, g_memdup2(&called, sizeof called));
	}
	return found;
}
