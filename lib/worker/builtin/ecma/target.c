#include "worker/builtin/target.h"

#include "base/text.h"
#include "syntax/node.h"
#include "toolchain/modules.h"
#include "worker/builtin/ambient.h"

enum {
	MAX_CALLEES = 14,
	MAX_FOREIGN_CALLEES = 4,
	MAX_CALLERS_STUDIED = 6,
	MAX_TESTS_READ = 4,
	MAX_TESTS_SCANNED = 8,
};

/* "next" for `{ next() {} }` and `{ next: () => {} }`, and for a function that has that name. */
static const char *key_of_function(const Target *target, TSNode node)
{
	TSNode parent = ts_node_parent(node);
	TSNode key = node_is(parent, "pair")                  ? node_field(parent, "key")
		     : node_is(parent, "variable_declarator") ? node_field(parent, "name")
							      : node_field(node, "name");
	const char *text = arena_keep(target->arena, node_text(target->function->source, key));

	return text && text_is_identifier(text) ? text : "";
}

static bool note_habits(TSNode node, void *data)
{
	Target *target = data;

	ambient_note(target, node);
	target->is_asynchronous |= node_is(node, "await_expression");
	if (node_is_function(node) && !ts_node_eq(node, target->function->node))
		list_add_text(target->inner_functions, key_of_function(target, node));
	return true;
}

/* Name what the function mentions, so that a result which holds it can be written down. */
static void study_name(Target *target, Hints *hints, const char *name, guint *foreign_callees)
{
	Module *module = target->module;
	Source *source = module->outline->source;
	const Import *import = nullptr;
	const Binding *binding = source_binding(source, name, &import);
	g_autofree char *imported =
		binding ? project_resolve(module->project, source->path, import->specifier)
			: nullptr;
	g_autofree char *file = nullptr, *local = nullptr;

	if (!binding && g_ascii_isupper(*name) && module_export(module, name))
		module_import(module, source->path, name);
	if (!imported || text_is(binding->imported, "*"))
		return;
	if (g_ascii_isupper(*name))
		module_import(module, imported, binding->imported);
	if (++*foreign_callees > MAX_FOREIGN_CALLEES ||
	    !modules_find_export(module->project, imported, binding->imported, &file, &local))
		return;
	const Outline *outline = module_outline(module, file);
	const GPtrArray *found = outline ? g_hash_table_lookup(outline->by_name, local) : nullptr;

	if (!found)
		return;
	const GPtrArray *callees = outline_callees(outline, found->pdata[0], MAX_FOREIGN_CALLEES);

	array_each (Declaration, callee, callees)
		hints_add_code(hints, outline, callee->node);
}

static void study_declaration(Target *target, Hints *hints, const Declaration *start, guint limit)
{
	const Outline *outline = target->module->outline;
	const GPtrArray *callees = outline_callees(outline, start, limit);

	array_each (Declaration, callee, callees) {
		if (g_ptr_array_find(target->studied, callee, nullptr))
			continue;
		g_ptr_array_add(target->studied, callee);
		hints_add_code(hints, outline, callee->node);
		node_walk(callee->node, note_habits, nullptr, target);
		target->uses_storage |= list_has_text(callee->names, "localStorage") ||
					list_has_text(callee->names, "sessionStorage") ||
					list_has_text(hints->keys, "localStorage");
	}
}

static void study_named(Target *target, Hints *hints, const char *name)
{
	const GPtrArray *found =
		name ? g_hash_table_lookup(target->module->outline->by_name, name) : nullptr;

	if (found)
		study_declaration(target, hints, found->pdata[0], MAX_FOREIGN_CALLEES);
}

static bool reads_any(const Hints *hints, const char *const *members)
{
	for (; *members; members++)
		if (list_has_text(hints->keys, *members))
			return true;
	return false;
}

static Hints *study_code(Target *target)
{
	const Outline *outline = target->module->outline;
	const Declaration *own = outline_declaration(outline, target->function);
	Hints *hints = hints_new(target->arena);
	guint foreign_callees = 0;

	study_declaration(target, hints, own, MAX_CALLEES);
	study_named(target, hints, target->function->owner);
	array_each (char, name, own->names)
		study_name(target, hints, name, &foreign_callees);
	target_find_entries(target);
	const GPtrArray *callers = outline_callers(outline, own, MAX_CALLERS_STUDIED);

	if (!target->entries->len || !((Entry *)target->entries->pdata[0])->is_direct)
		array_each (Declaration, caller, callers)
			study_declaration(target, hints, caller, MAX_FOREIGN_CALLEES);
	array_each (Entry, entry, target->entries)
		if (!entry->is_direct)
			study_named(target, hints, entry->name);
	target->is_asynchronous |= reads_any(hints, STRINGS("then", "catch", "finally"));
	target->prefers_utc =
		reads_any(hints, STRINGS("toISOString", "getUTCFullYear", "getUTCDate",
					 "getUTCHours", "UTC", "now", "toJSON")) &&
		!reads_any(hints, STRINGS("getFullYear", "getMonth", "getDate", "getHours"));
	return hints;
}

static bool was_recorded(const Outline *test)
{
	return strstr(test->source->text, RECORDED_MARK) != nullptr;
}

static bool calls_an_entry(const Target *target, const Outline *test)
{
	array_each (Entry, entry, target->entries)
		if (strstr(test->source->text, entry->name))
			return true;
	return false;
}

/* How the module itself, and the nearest tests that people wrote, call things. */
static Hints *study_callers(Target *target)
{
	Module *module = target->module;
	g_autoptr(GPtrArray) tests =
		modules_tests_reaching(module->project, target->function->source->path);
	Hints *examples = hints_new(target->arena);

	for (guint i = 0, read = 0;
	     i < tests->len && i < MAX_TESTS_SCANNED && read < MAX_TESTS_READ; i++) {
		const Outline *test = module_outline(module, tests->pdata[i]);

		if (test && !was_recorded(test) && calls_an_entry(target, test)) {
			hints_merge_calls(examples, module_calls(module, test));
			read++;
		}
	}
	hints_merge_calls(examples, module_calls(module, module->outline));
	return examples;
}

static void list_hidden(Target *target)
{
	array_each (Entry, entry, target->entries) {
		const Signature *signature =
			entry->kind == ENTRY_NEW  ? entry->type->constructs->pdata[0]
			: entry->type->calls->len ? entry->type->calls->pdata[0]
						  : nullptr;
		Type *types[] = { entry->receiver,
				  signature ? type_present(type_awaited(signature->returns))
					    : nullptr };

		for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
			if (types[i])
				array_each (Field, field, type_read(types[i])->fields)
					if (field->hidden)
						list_add_text(target->hidden, field->name);
	}
	array_each (char, name, target->module->outline->private_names)
		list_add_text(target->hidden, name);
}

Target *target_new(Module *module, guint index)
{
	const Assignment *assignment = module->assignment;
	Arena *arena = arena_new();
	Target *target = arena_alloc(arena, sizeof *target);

	*target = (Target){
		.module = module,
		.arena = arena,
		.record = assignment->records->pdata[index],
		.function = assignment->subject->targets->pdata[index],
		.mutants = arena_list(arena),
		.entries = arena_list(arena),
		.siblings = arena_list(arena),
		.ambient = arena_list(arena),
		.studied = arena_list(arena),
		.hidden = arena_list(arena),
		.sequels = arena_list(arena),
		.inner_functions = arena_list(arena),
	};
	array_each (Mutant, mutant, assignment->subject->mutants)
		if (mutant->target == (int)index && assignment->wanted[mutant->id])
			g_ptr_array_add(target->mutants, mutant);
	/* Seeded by name, so that a function's cases do not depend on which others are asked for.
	 */
	target->generator = (Generator){
		.arena = arena,
		.rand = g_rand_new_with_seed(assignment->seed ^ g_str_hash(target->function->name)),
		.hints = study_code(target),
		.proven = arena_list(arena),
		.classes = arena_table(arena),
	};
	target_find_classes(target);
	target->generator.examples = study_callers(target);
	list_hidden(target);
	return target;
}

void target_free(Target *target)
{
	g_rand_free(target->generator.rand);
	arena_free(target->arena);
}
