#include "base/text.h"
#include "worker/builtin/target.h"

enum {
	MAX_CALLERS = 40,
	MAX_ENTRIES = 4,
	MAX_SIBLINGS = 12,
};

static const char *const stores[] = { "localStorage", "sessionStorage", nullptr };

static void add_entry(Target *target, GPtrArray *entries, Entry wanted)
{
	Entry *entry = arena_alloc(target->arena, sizeof *entry);

	wanted.type = type_read(type_present(wanted.type));
	if (wanted.kind == ENTRY_CALL && !wanted.type->calls->len)
		wanted.kind = wanted.type->constructs->len ? ENTRY_NEW : ENTRY_READ;
	if (wanted.kind == ENTRY_NEW && !wanted.type->constructs->len)
		return;
	if (wanted.receiver && !type_makers(wanted.receiver)->len)
		return;
	*entry = wanted;
	g_ptr_array_add(entries, entry);
}

/* The class, object or namespace that holds a member, and the way to it. */
static Type *find_owner(Target *target, const Function *function, const char **path)
{
	Module *module = target->module;
	Type *type = function->export_name ? module_export(module, function->export_name) : nullptr;
	g_auto(GStrv) names = g_strsplit(function->owner ? function->owner : "", ".", -1);

	if (!type)
		return nullptr;
	*path = module_import(module, function->source->path, function->export_name);
	for (guint i = 1; names[0] && names[i] && type; i++) {
		const Field *field = type_field(type, names[i]);

		type = field ? field->type : nullptr;
		*path = arena_printf(target->arena, "%s%s", *path,
				     member_text(target->arena, names[i]));
	}
	return type;
}

static Type *instance_of(Type *owner)
{
	const Field *prototype = owner ? type_field(owner, "prototype") : nullptr;

	if (prototype)
		return type_read(prototype->type);
	return owner && owner->constructs->len ? ((Signature *)owner->constructs->pdata[0])->returns
					       : nullptr;
}

static bool is_on_instance(const Function *function)
{
	return function->owner && !function->is_static && function->kind != FUNCTION_STATIC &&
	       function->kind != FUNCTION_CONSTRUCTOR;
}

static void add_member(Target *target, GPtrArray *entries, const Function *function, Type *holder,
		       const char *path)
{
	const Field *field = holder ? type_field(holder, function->member) : nullptr;
	EntryKind kind = function->kind == FUNCTION_GETTER   ? ENTRY_READ
			 : function->kind == FUNCTION_SETTER ? ENTRY_WRITE
							     : ENTRY_CALL;

	if (field && !field->hidden)
		add_entry(target, entries,
			  (Entry){ kind, function->member,
				   arena_printf(target->arena, "%s%s", path,
						member_text(target->arena, function->member)),
				   field->type, *path ? nullptr : holder,
				   function == target->function });
}

static void add_function(Target *target, GPtrArray *entries, const Function *function)
{
	const Function *own = target->function;
	const char *path = nullptr, *own_path = nullptr;
	Type *owner = find_owner(target, function, &path);
	Type *own_instance =
		is_on_instance(own) ? instance_of(find_owner(target, own, &own_path)) : nullptr;
	bool is_constructor = function->kind == FUNCTION_CONSTRUCTOR;

	/* A method that the target's class inherits reaches the target only on one of that class.
	 */
	if (is_on_instance(function))
		add_member(target, entries, function,
			   own_instance ? own_instance : instance_of(owner), "");
	else if (owner && (is_constructor || !function->owner))
		add_entry(target, entries,
			  (Entry){ is_constructor ? ENTRY_NEW : ENTRY_CALL,
				   is_constructor ? function->owner : function->member, path, owner,
				   nullptr, function == own });
	else if (owner)
		add_member(target, entries, function, owner, path);
}

/* A class whose constructor is not public is still made by something. */
static void add_makers(Target *target)
{
	const char *path = nullptr;
	Type *instance = instance_of(find_owner(target, target->function, &path));

	for (guint i = 0; instance && i < type_makers(instance)->len; i++) {
		const Maker *maker = type_makers(instance)->pdata[i];
		Type *type = type_new(target->arena, TYPE_OBJECT);

		if (!maker->signature)
			continue;
		g_ptr_array_add(type->calls, (void *)maker->signature);
		add_entry(target, target->entries,
			  (Entry){ ENTRY_CALL, maker->name, maker->callee, type, nullptr, false });
	}
}

static void add_declaration(Target *target, const Declaration *declaration)
{
	Module *module = target->module;
	Type *type = declaration->function ? nullptr : module_export(module, declaration->name);

	if (declaration->function)
		add_function(target, target->entries, declaration->function);
	else if (type)
		add_entry(target, target->entries,
			  (Entry){ ENTRY_CALL, declaration->name,
				   module_import(module, module->outline->source->path,
						 declaration->name),
				   type, nullptr, false });
}

/* By custom a name that starts with "_" is private too: it is the last resort. */
static bool is_internal(const Function *function)
{
	return function && function->owner && function->member[0] == '_';
}

static bool uses_state(const Target *target, const Declaration *declaration)
{
	return g_ptr_array_find(target->module->outline->state, declaration, nullptr) ||
	       (declaration->function && list_has_text(declaration->names, "globalThis"));
}

static void add_sibling(Target *target, const Function *function)
{
	if (function && !is_on_instance(function) && function->kind != FUNCTION_CONSTRUCTOR &&
	    target->siblings->len < MAX_SIBLINGS)
		add_function(target, target->siblings, function);
}

static bool mentions_word(const Declaration *declaration, const char *word)
{
	return list_has_text(declaration->names, word) || list_has_text(declaration->members, word);
}

static bool shares_storage(const Target *target, const Declaration *other)
{
	array_each (Declaration, own, target->studied)
		for (const char *const *store = stores; *store; store++)
			if (mentions_word(own, *store) && mentions_word(other, *store))
				return true;
	return false;
}

/* The first parameter of a function that is called on no instance; nullptr if there is none. */
static const Field *first_parameter(const Entry *entry)
{
	const Signature *signature = entry->kind == ENTRY_CALL && !entry->receiver
					     ? entry->type->calls->pdata[0]
					     : nullptr;

	return signature && signature->parameters->len ? signature->parameters->pdata[0] : nullptr;
}

/* Functions such as `put(set, key)` and `has(set, key)` are methods in all but name. */
static void find_companions(Target *target)
{
	const Field *own =
		target->entries->len ? first_parameter(target->entries->pdata[0]) : nullptr;
	GPtrArray *others = arena_list(target->arena);

	if (!own || !type_read(own->type)->is_class || !own->type->name)
		return;
	array_each (Function, function, source_functions(target->module->outline->source))
		if (!function->owner)
			add_function(target, others, function);
	array_each (Entry, other, others) {
		const Field *first = first_parameter(other);

		if (first && text_is(type_read(first->type)->name, own->type->name) &&
		    target->siblings->len < MAX_SIBLINGS)
			g_ptr_array_add(target->siblings, other);
	}
}

static void find_siblings(Target *target)
{
	const Outline *outline = target->module->outline;

	array_each (Declaration, used, target->studied) {
		if (!uses_state(target, used))
			continue;
		const GPtrArray *users = outline_callers(outline, used, MAX_CALLERS);

		array_each (Declaration, user, users)
			add_sibling(target, user->function);
	}
	array_each (Declaration, other, outline->declarations)
		if (target->uses_storage && shares_storage(target, other))
			add_sibling(target, other->function);
}

void target_find_entries(Target *target)
{
	const Outline *outline = target->module->outline;
	const Function *function = target->function;
	GPtrArray *callers =
		outline_callers(outline, outline_declaration(outline, function), MAX_CALLERS);

	array_each (Declaration, caller, callers)
		target->runs_at_load |=
			!caller->function || caller->function->kind == FUNCTION_FACTORY_MADE;
	target->runs_at_load &= !function->export_name || function->kind == FUNCTION_FACTORY_MADE;
	if (!is_internal(function))
		add_function(target, target->entries, function);
	if (!target->entries->len && function->kind == FUNCTION_CONSTRUCTOR)
		add_makers(target);
	for (guint i = target->entries->len ? callers->len : 1; i < callers->len; i++)
		if (target->entries->len < MAX_ENTRIES &&
		    !is_internal(((Declaration *)callers->pdata[i])->function))
			add_declaration(target, callers->pdata[i]);
	array_each (Declaration, caller, callers)
		if (!target->entries->len && is_internal(caller->function))
			add_declaration(target, caller);
	find_siblings(target);
	find_companions(target);
}

static bool is_tested_for(const Hints *hints, const char *class_name)
{
	GHashTableIter uses;
	void *use;

	g_hash_table_iter_init(&uses, hints->uses);
	while (g_hash_table_iter_next(&uses, nullptr, &use))
		if (list_has_text(((Use *)use)->kinds, class_name))
			return true;
	return false;
}

void target_find_classes(Target *target)
{
	array_each (Function, function, source_functions(target->module->outline->source)) {
		const char *path = nullptr;
		bool is_wanted = function->kind == FUNCTION_CONSTRUCTOR &&
				 is_tested_for(target->generator.hints, function->owner);
		Type *instance =
			is_wanted ? instance_of(find_owner(target, function, &path)) : nullptr;

		if (instance)
			g_hash_table_insert(target->generator.classes, (void *)function->owner,
					    instance);
	}
}
