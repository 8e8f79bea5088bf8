#include "worker/builtin/borrow.h"

#include "base/text.h"
#include "inputs/ecma/literal.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

enum {
	MAX_SCRIPTS = 300,
	MAX_OF_A_FORM = 3,
	MAX_COST = 420,
	MAX_HISTORY = 4,
	SHORTEST_NAME = 4,
};

typedef struct {
	Module *module;
	const Outline *test;
	GPtrArray *scripts;
	GHashTable *seen;    /* how often, by the text of a script and by its form */
	GHashTable *history; /* by variable: the Values of the calls made on it in this block */
	GHashTable *renamed; /* by the test's name for an import; "" if it cannot be had */
	bool uses_import;
} Borrower;

static const char *import_again(Borrower *borrower, const char *name)
{
	const Project *project = borrower->module->project;
	Source *source = borrower->test->source;
	const Import *import = nullptr;
	const Binding *binding = source_binding(source, name, &import);
	g_autofree char *file =
		binding ? project_resolve(project, source->path, import->specifier) : nullptr;

	if (!file || modules_only_serves_tests(project, file))
		return "";
	return module_import_as(borrower->module, file, binding->imported, name);
}

static const char *rename_import(const char *name, void *data)
{
	Borrower *borrower = data;
	const char *local = g_hash_table_lookup(borrower->renamed, name);

	if (!local) {
		local = import_again(borrower, name);
		g_hash_table_insert(borrower->renamed, (void *)name, (void *)local);
	}
	borrower->uses_import |= *local != '\0';
	return *local ? local : nullptr;
}

/* "parse" for ".shape.parse(" */
static const char *last_name(Arena *arena, const char *text)
{
	const char *end = text + strlen(text) - g_str_has_suffix(text, "("), *start = end;

	while (start > text && !strchr(". ", start[-1]))
		start--;
	return arena_printf(arena, "%.*s", (int)(end - start), start);
}

static bool is_getter(const Module *module, const char *name)
{
	const GPtrArray *found = g_hash_table_lookup(module->outline->by_name, name);
	const Function *function = found ? ((Declaration *)found->pdata[0])->function : nullptr;

	return function && function->kind == FUNCTION_GETTER;
}

static const Value *first_links(Arena *arena, const Value *chain, guint count)
{
	Value *shorter = value_copy(arena, chain);

	shorter->count = count;
	return count == 1 ? chain->items[0] : shorter;
}

/* True the first few times. */
static bool count_in(Borrower *borrower, const char *key, guint limit)
{
	guint count = GPOINTER_TO_UINT(g_hash_table_lookup(borrower->seen, key)) + 1;

	g_hash_table_insert(borrower->seen, (void *)key, GUINT_TO_POINTER(count));
	return count <= limit;
}

/* A script's form is its text without the strings and numbers. */
static bool is_fresh(Borrower *borrower, const Script *script)
{
	Arena *arena = borrower->module->arena;
	g_autoptr(GPtrArray) values = script_values(script);
	GString *form = g_string_new(nullptr), *text = g_string_new(nullptr);

	array_each (Value, value, values) {
		bool is_scalar = value->kind == VALUE_STRING || value->kind == VALUE_NUMBER;

		g_string_append_printf(form, "%d%s", value->kind,
				       value->text && !is_scalar ? value->text : "");
		g_string_append_printf(text, "%s:%g%s", value->name, value->number,
				       value->text ? value->text : "");
	}
	const char *form_key = arena_keep(arena, g_string_free(form, false));

	return count_in(borrower, arena_keep(arena, g_string_free(text, false)), 1) &&
	       count_in(borrower, form_key, MAX_OF_A_FORM);
}

static Type *receiver_named(Arena *arena, const Value *maker, const char *variable)
{
	Type *type = type_new(arena, TYPE_OBJECT);

	if (maker->text && g_str_has_prefix(maker->text, "new "))
		type->name = last_name(arena, maker->text);
	else if (variable && strlen(variable) >= SHORTEST_NAME)
		type->name = variable;
	return type;
}

/* `variable` is what the last link is called on, or nullptr. */
static void add_script(Borrower *borrower, const Value *value, const char *variable)
{
	Arena *arena = borrower->module->arena;
	bool is_chain = value->kind == VALUE_CHAIN;
	const Value *last = is_chain ? value->items[value->count - 1] : value;
	const GPtrArray *history =
		variable ? g_hash_table_lookup(borrower->history, variable) : nullptr;
	Entry *entry = arena_alloc(arena, sizeof *entry);
	Script *script = arena_alloc(arena, sizeof *script);

	*entry = (Entry){ .kind = last->kind != VALUE_CALL               ? ENTRY_READ
				  : g_str_has_prefix(last->text, "new ") ? ENTRY_NEW
									 : ENTRY_CALL,
			  .name = last_name(arena, last->text) };
	*script = (Script){ .entry = entry, .random = FIRST_RANDOM };
	if (is_chain) {
		const Value *maker = first_links(arena, value, value->count - 1);

		entry->receiver = receiver_named(arena, maker, variable);
		script->steps[script->count++] = (Step){ STEP_MAKE, maker, false };
	}
	for (guint i = 0; is_chain && history && i < history->len; i++)
		if (i + MAX_HISTORY >= history->len)
			script->steps[script->count++] =
				(Step){ STEP_ON_SUBJECT, history->pdata[i], false };
	script->main = script->count++;
	script->steps[script->main] = (Step){ is_chain ? STEP_ON_SUBJECT : STEP_FREE, last, false };
	if (script_cost(script) <= MAX_COST && is_fresh(borrower, script))
		g_ptr_array_add(borrower->scripts, script);
}

/* Returns the value, if the expression is a use of the project's exports that can be copied. */
static const Value *borrow(Borrower *borrower, TSNode node, const char **variable)
{
	Arena *arena = borrower->module->arena;
	const Source *source = borrower->test->source;
	TSNode member = node_is(node, "call_expression") ? node_field(node, "function") : node;
	TSNode owner = node_field(member, "object");

	if (node_is(node, "member_expression") &&
	    !is_getter(borrower->module,
		       arena_keep(arena, node_text(source, node_field(node, "property")))))
		return nullptr;
	*variable = node_is(owner, "identifier") ? arena_keep(arena, node_text(source, owner))
						 : nullptr;
	borrower->uses_import = false;
	const Value *value = expression_value(arena, borrower->test, node,
					      &(Importer){ rename_import, borrower });

	if (!value || !borrower->uses_import ||
	    (value->kind != VALUE_CALL && value->kind != VALUE_CHAIN))
		return nullptr;
	add_script(borrower, value, *variable);
	return value;
}

static bool visit(TSNode node, void *data)
{
	Borrower *borrower = data;
	bool is_statement = node_is(node, "expression_statement");
	TSNode expression = is_statement ? node_child(node, 0) : node;
	const char *variable = nullptr;

	if (borrower->scripts->len >= MAX_SCRIPTS)
		return false;
	if (node_is_function(node) && node_is(node_field(node, "body"), "statement_block"))
		g_hash_table_remove_all(borrower->history);
	if (is_statement && node_is(expression, "await_expression"))
		expression = node_child(expression, 0);
	if (!node_in(expression, STRINGS("call_expression", "new_expression", "member_expression")))
		return true;
	const Value *value = borrow(borrower, expression, &variable);

	if (value && is_statement && variable && value->kind == VALUE_CHAIN)
		g_ptr_array_add(arena_list_at(borrower->module->arena, borrower->history, variable),
				(void *)value->items[value->count - 1]);
	return !value;
}

GPtrArray *scripts_borrowed(Module *module, const char *test_path)
{
	Arena *arena = module->arena;
	Borrower borrower = { module,
			      module_outline(module, test_path),
			      arena_list(arena),
			      arena_table(arena),
			      arena_table(arena),
			      arena_table(arena),
			      false };

	if (borrower.test && !strstr(borrower.test->source->text, RECORDED_MARK))
		node_walk(ts_tree_root_node(borrower.test->source->tree), visit, nullptr,
			  &borrower);
	return borrower.scripts;
}
