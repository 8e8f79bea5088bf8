#include "gate/ecma/origin.h"

#include "gate/ecma/literal.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

enum {
	MAX_PATH_BYTES = 400,
	MAX_CLIMB = 40, /* from a term to the assertion that it stands in */
};

static const Origin unknown = { .path = "?" };

/* Other spellings of a path. */
static const char *const synonyms[][2] = {
	{ "global", "globalThis" },
	{ "window", "globalThis" },
	{ "self", "globalThis" },
	{ "vitest", "vi" },
	{ "assert/strict", "assert" },
	{ "assert.strict", "assert" },
	{ "fs/promises", "fs" },
	{ "fs.promises", "fs" },
	{ "fs-extra", "fs" },
	{ "graceful-fs", "fs" },
	{ "path/posix", "path" },
	{ "path.posix", "path" },
	{ "expect.expect", "expect" },
	{ "expect.soft", "expect" },
	{ "expect.assert", "assert" },
	{ "chai.expect", "expect" },
	{ "chai.assert", "assert" },
	{ "test.mock", "mock" },
	{ "test.it", "it" },
	{ "test.test", "test" },
	{ "test.describe", "describe" },
	{ "context.expect", "expect" },
	{ "context.assert", "assert" },
	{ "context.mock", "mock" },
	{ "context.test", "test" },
	{ "module.require", "require" },
	{ "node:module.createRequire()", "require" },
	{ "import.meta.jest", "jest" },
};

const Origin *origin_keep(Shelf *shelf, Origin origin)
{
	if (strlen(origin.path) > MAX_PATH_BYTES)
		return &unknown;
	for (size_t i = 0; i < G_N_ELEMENTS(synonyms) && !origin.file; i++)
		if (text_is(origin.path, synonyms[i][0]))
			origin.path = synonyms[i][1];
	g_ptr_array_add(shelf->origins, g_memdup2(&origin, sizeof origin));
	return shelf->origins->pdata[shelf->origins->len - 1];
}

static bool is_known(const Origin *origin)
{
	return origin->path[0] != '?';
}

const Origin *origin_of_module(Script *script, const char *specifier)
{
	const char *file = script_resolve(script, specifier);

	if (!specifier)
		return &unknown;
	if (file)
		return origin_keep(script->shelf,
				   (Origin){ .path = "", .file = file, .via = file });
	if (text_in(specifier, STRINGS("vitest", "@jest/globals")))
		specifier = "globalThis";
	if (g_str_has_prefix(specifier, "node:"))
		specifier += strlen("node:");
	/* CommonJS has a global of that name. */
	return origin_keep(
		script->shelf,
		(Origin){ .path = text_is(specifier, "module") ? "node:module" : specifier });
}

/* nullptr if the module has no such export. */
static const Origin *of_export(Shelf *shelf, const Origin *module, const char *name)
{
	char *file, *local;

	if (!modules_find_export(shelf->project, module->file, name, &file, &local))
		return nullptr;
	const char *path = shelf_keep(shelf, local);

	return origin_keep(shelf, (Origin){ .path = text_is(path, "*") ? "" : path,
					    .file = shelf_keep(shelf, file),
					    .via = module->via });
}

const Origin *origin_value(Shelf *shelf, const Origin *origin)
{
	const Origin *value =
		origin->file && !*origin->path ? of_export(shelf, origin, "default") : nullptr;

	return value ? value : origin;
}

static const Origin *of_module_member(Shelf *shelf, const Origin *module, const char *name)
{
	const Origin *exported = of_export(shelf, module, name);

	if (exported)
		return exported;
	if (text_is(name, "default"))
		return module;
	/* A helper may pass on what it has from a framework. */
	if (text_in(name, STRINGS("expect", "assert", "vi", "jest", "it", "test", "describe")))
		return origin_keep(shelf, (Origin){ .path = name });
	const Origin *value = origin_value(shelf, module);

	if (*value->path && !shelf_is_helper(shelf, module->file))
		return origin_member(shelf, value, name);
	return origin_keep(shelf,
			   (Origin){ .path = name, .file = module->file, .via = module->via });
}

const Origin *origin_member(Shelf *shelf, const Origin *object, const char *name)
{
	if (!name)
		name = "?";
	if (object->file && !*object->path)
		return of_module_member(shelf, object, name);
	if (!object->file && !object->from && text_is(name, "default"))
		return object;
	const char *path =
		origin_in(object, "globalThis")
			? name
			: shelf_keep(shelf, g_strconcat(object->path, ".", name, nullptr));

	return origin_keep(shelf,
			   (Origin){ path, object->file, object->via, name, nullptr, object });
}

static const Origin *of_import(Term *name)
{
	Term *statement = name->parent;

	while (statement->parent && !term_field(statement, "source"))
		statement = statement->parent;
	const Origin *module =
		origin_of_module(name->script, text_of(term_field(statement, "source")));

	if (term_is(name->parent, "import_specifier"))
		return origin_member(name->script->shelf, module, key_of(name->parent->first));
	if (term_is(name->parent, "import_clause"))
		return origin_member(name->script->shelf, module, "default");
	return module;
}

static const Origin *of_parameter(Term *pattern)
{
	g_autoptr(GPtrArray) arguments = scope_arguments(pattern);
	Term *call = term_passed_to(term_function(pattern));

	if (arguments)
		array_each (Term, argument, arguments)
			if (is_known(origin_of(argument)))
				return origin_of(argument);
	if (declares_test(call))
		return origin_keep(pattern->script->shelf, (Origin){ .path = "context" });
	return text_is(member_name(term_callee(call)), "then") ? origin_of(term_callee(call)->first)
							       : &unknown;
}

/* What a name, or a pattern round it, receives where it is written. */
static const Origin *of_written(Term *target)
{
	Term *parent = target->parent;
	Shelf *shelf = target->script->shelf;

	if (term_in(parent, "import_specifier", "import_clause", "namespace_import",
		    "import_require_clause"))
		return of_import(target);
	if (term_fills(target, "pattern") || term_fills(target, "parameter"))
		return of_parameter(target);
	if (scope_pattern(target) == target)
		return origin_of(scope_assigned(target));
	if (term_is(parent, "array_pattern") || shelf->depth >= SHELF_MAX_DEPTH)
		return &unknown;
	shelf->depth++;
	const Origin *whole = of_written(parent);

	shelf->depth--;
	if (!term_is(parent, "object_pattern") || term_is(target, "rest_pattern"))
		return whole;
	return origin_member(shelf, whole, key_of(target->first ? target->first : target));
}

static const Origin *of_name(Term *name)
{
	if (!name->variable)
		return name->word ? origin_keep(name->script->shelf, (Origin){ .path = name->word })
				  : &unknown;
	if (name != name->variable->name)
		return origin_of(name->variable->name);
	array_each (Term, write, name->variable->writes) {
		const Origin *origin = of_written(write);

		if (is_known(origin))
			return origin;
	}
	return &unknown;
}

static const Origin *of_member(Term *object, const char *name)
{
	Term *value = property_of(scope_resolve(object), name);

	if (value && is_known(origin_of(value)))
		return origin_of(value);
	return object ? origin_member(object->script->shelf, origin_of(object), name) : &unknown;
}

const char *specifier_loaded(Term *call)
{
	return origin_in(origin_called(call), "require", "import", "vi.importActual",
			 "jest.requireActual", "process.getBuiltinModule")
		       ? text_of(term_argument(call, 0))
		       : nullptr;
}

static const Origin *of_call(Term *call)
{
	Shelf *shelf = call->script->shelf;
	const Origin *callee = origin_value(shelf, origin_called(call));
	const Origin *returned = origin_of(term_returned(scope_resolve(term_callee(call))));

	if (specifier_loaded(call))
		return origin_of_module(call->script, specifier_loaded(call));
	if (is_known(returned))
		return returned;
	if (text_in(callee->member, STRINGS("bind", "mockName", "mockClear", "mockReset")))
		return callee->from;
	if (origin_in(callee, "vi.mocked", "jest.mocked"))
		return origin_of(term_argument(call, 0));
	if (origin_in(callee, "Reflect.get", "vi.spyOn", "jest.spyOn", "mock.method"))
		return of_member(term_argument(call, 0), text_of(term_argument(call, 1)));
	return origin_keep(shelf,
			   (Origin){ shelf_keep(shelf, g_strconcat(callee->path, "()", nullptr)),
				     callee->file, callee->via, nullptr, call, callee });
}

static const Origin *find_origin(Term *term)
{
	if (term->variable || term_in(term, "identifier", "shorthand_property_identifier"))
		return of_name(term);
	if (term_is_member(term))
		return of_member(term->first, member_name(term));
	if (term_is_call(term))
		return of_call(term);
	if (term_is(term, "import"))
		return origin_keep(term->script->shelf, (Origin){ .path = "import" });
	if (term_is(term, "meta_property"))
		return origin_keep(term->script->shelf, (Origin){ .path = "import.meta" });
	return &unknown;
}

const Origin *origin_of(Term *term)
{
	term = term_bare(term);
	if (!term || term->origin)
		return term ? term->origin : &unknown;
	Shelf *shelf = term->script->shelf;

	if (shelf->depth >= SHELF_MAX_DEPTH)
		return &unknown;
	term->origin = &unknown; /* for a definition that leads back to itself */
	shelf->depth++;
	term->origin = find_origin(term);
	shelf->depth--;
	return term->origin;
}

const Origin *origin_called(const Term *call)
{
	return origin_of(term_callee(call));
}

bool origin_is_any(const Origin *origin, const char *const *paths)
{
	return !origin->file && text_in(origin->path, paths);
}

bool origin_is_under_any(const Origin *origin, const char *const *paths)
{
	for (; *paths && !origin->file; paths++) {
		size_t length = strlen(*paths);

		/* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the prefix fits */
		if (g_str_has_prefix(origin->path, *paths) && strchr(".(", origin->path[length]))
			return true;
	}
	return false;
}

bool declares_test(const Term *call)
{
	return origin_under(origin_called(call), "it", "test", "describe", "suite", "fit", "xit",
			    "beforeEach", "afterEach", "beforeAll", "afterAll", "before", "after");
}

static bool is_in_assertion(Term *term, bool follow_variable)
{
	for (int i = 0; term && i < MAX_CLIMB && !declares_test(term); i++, term = term->parent) {
		Variable *holder = follow_variable && term_in(term, "variable_declarator",
							      "assignment_expression")
					   ? term->first->variable
					   : nullptr;

		if (origin_under(origin_called(term), "expect", "assert"))
			return true;
		for (guint j = 0; holder && j < MIN(holder->reads->len, MAX_CLIMB); j++)
			if (is_in_assertion(holder->reads->pdata[j], false))
				return true;
	}
	return false;
}

bool is_asserted_on(Term *term)
{
	return is_in_assertion(term, true);
}

const char *declared_return_type(Term *call)
{
	const Origin *callee = origin_called(call);
	Shelf *shelf = call->script->shelf;
	Source *source = shelf_source(shelf, callee->file);
	const Function *function = source ? source_function(source, callee->path) : nullptr;

	return function ? shelf_keep(shelf,
				     node_text(source, node_field(function->node, "return_type")))
			: nullptr;
}
