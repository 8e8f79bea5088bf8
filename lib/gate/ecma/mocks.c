/* Finds where a test replaces its target. */
#include "base/file.h"
#include "gate/ecma/conduct.h"
#include "gate/ecma/literal.h"

static bool is_declared_as(const Origin *origin, const Function *target, const char *path)
{
	return text_is(origin->file, target->source->path) && text_is(origin->path, path);
}

bool origin_is_target(const Origin *origin, const Function *target)
{
	if (!text_is(origin->file, target->source->path))
		return false;
	if (!target->owner || target->is_static)
		return text_is(origin->path, target->name);
	if (target->kind == FUNCTION_CONSTRUCTOR)
		return text_is(origin->path, target->owner);
	g_autofree char *on_prototype = g_strconcat(target->owner, ".prototype", nullptr);
	g_autofree char *on_instance = g_strconcat(target->owner, "()", nullptr);

	return text_is(origin->member, target->member) &&
	       (is_declared_as(origin->from, target, on_prototype) ||
		is_declared_as(origin->from, target, on_instance));
}

/* To put another class in the owner's place replaces its methods too. */
static bool holds_target(const Origin *origin, const Function *target)
{
	return origin_is_target(origin, target) || is_declared_as(origin, target, target->owner);
}

static bool member_holds_target(Term *object, const char *name, const Function *target)
{
	return object && name &&
	       holds_target(origin_member(object->script->shelf, origin_of(object), name), target);
}

static bool is_module_mock(const Term *call)
{
	const Origin *callee = origin_called(call);

	return origin_in(callee, "mock.module") ||
	       (origin_under(callee, "vi", "jest") &&
		text_in(callee->member,
			STRINGS("mock", "doMock", "setMock", "unstable_mockModule")));
}

static const char *file_mocked(Term *call)
{
	Term *first = term_argument(call, 0);
	const char *specifier = specifier_loaded(first) ? specifier_loaded(first) : text_of(first);

	if (!specifier || !g_path_is_absolute(specifier))
		return script_resolve(call->script, specifier);
	const Project *project = call->script->shelf->project;
	g_autofree char *own = g_build_filename(call->script->source->path, "..", nullptr);
	g_autofree char *folder = g_canonicalize_filename(own, project->root);
	/* Vite reads a leading slash as the project's root. */
	g_autofree char *absolute = g_canonicalize_filename(
		g_str_has_prefix(specifier, project->workspace) ? specifier : specifier + 1,
		project->root);
	g_autofree char *way = path_relative(absolute, folder);
	g_autofree char *relative = g_strconcat("./", way, nullptr);

	return script_resolve(call->script, relative);
}

static bool is_imported_through(const GPtrArray *scripts, const char *barrel,
				const Function *target)
{
	array_each (Script, script, scripts)
		term_each_part (term, script->root)
			if (text_is(origin_of(term)->via, barrel) &&
			    holds_target(origin_of(term), target))
				return true;
	return false;
}

static bool is_real_module(Term *term, Term *factory)
{
	Term *loader = term_callee(scope_resolve(term));

	return origin_of(term)->file ||
	       (loader && loader->variable && term_function(loader->variable->name) == factory);
}

/* `() => ({ ...real, other: stub })` replaces a neighbour of the target, and leaves it alone. */
static bool factory_keeps_target(Term *factory, const char *file, const Function *target)
{
	Term *exports = scope_resolve(term_returned(factory));
	const Origin module = { .path = "", .file = file };
	bool has_real_module = false;

	if (!term_is(exports, "object"))
		return false;
	term_each_child (entry, exports) {
		const char *name = key_of(entry->first ? entry->first : entry);

		if (term_is(entry, "spread_element") && is_real_module(entry->first, factory))
			has_real_module = true;
		else if (term_is(entry, "spread_element") || !name ||
			 holds_target(origin_member(entry->script->shelf, &module, name), target))
			return false;
	}
	return has_real_module;
}

static bool mocks_module(const GPtrArray *scripts, Term *call, const Function *target)
{
	const char *file = is_module_mock(call) ? file_mocked(call) : nullptr;

	return file &&
	       (text_is(file, target->source->path) ||
		is_imported_through(scripts, file, target)) &&
	       !factory_keeps_target(scope_resolve(term_argument(call, 1)), file, target);
}

static bool replaces_by_call(Term *call, const Function *target)
{
	const Origin *callee = origin_called(call);
	Term *object = term_argument(call, 0), *key = term_argument(call, 1);

	if (callee->member && holds_target(callee->from, target))
		return g_regex_match_simple("^(mock(Implementation|(Return|Resolved|Rejected)Value|"
					    "ReturnThis)|withImplementation)",
					    callee->member, G_REGEX_RAW, 0);
	if (origin_in(callee, "Object.defineProperty", "Reflect.defineProperty", "Reflect.set",
		      "jest.replaceProperty", "sinon.stub", "sinon.replace"))
		return member_holds_target(object, text_of(key), target);
	if (origin_in(callee, "mock.method", "mock.getter", "mock.setter"))
		return term_argument(call, 2) && !term_is(term_argument(call, 2), "object") &&
		       member_holds_target(object, text_of(key), target);
	if (origin_in(callee, "Object.assign", "Object.defineProperties") &&
	    term_is(scope_resolve(key), "object"))
		term_each_child (entry, scope_resolve(key))
			if (member_holds_target(object, key_of(entry->first ? entry->first : entry),
						target))
				return true;
	return false;
}

/* To assign to an accessor is to call it. */
static bool replaces_by_assignment(Term *term, const Function *target)
{
	Term *left = term_is(term, "assignment_expression") ? term_bare(term->first) : nullptr;

	return term_is_member(left) && target->kind != FUNCTION_GETTER &&
	       target->kind != FUNCTION_SETTER &&
	       member_holds_target(term_first(left), member_name(left), target);
}

static bool replaces(const GPtrArray *scripts, Term *term, const Function *target)
{
	if (!term_is_call(term))
		return replaces_by_assignment(term, target);
	return mocks_module(scripts, term, target) || replaces_by_call(term, target);
}

Term *conduct_find_mock(const GPtrArray *scripts, const Function *target)
{
	array_each (Script, script, scripts)
		term_each_part (term, script->root)
			if (replaces(scripts, term, target) && !conduct_is_dormant(scripts, term))
				return term;
	return nullptr;
}
