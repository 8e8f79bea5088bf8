#include "worker/builtin/module.h"

#include "base/file.h"
#include "base/text.h"
#include "inputs/annotations.h"
#include "worker/builtin/compiler.h"

enum {
	MAX_MAKERS = 5
};

bool name_is_reserved(const char *name)
{
	static const char words[] =
		" arguments await break case catch class const continue debugger default delete do "
		"else enum eval export extends false finally for function if implements import in "
		"instanceof interface let new null package private protected public return static "
		"super switch this throw true try typeof undefined var void while with yield "
		"afterEach assert describe expect it jest mock test vi "
		"Array BigInt Date Error Map Math Promise RegExp Set String Symbol console ";
	g_autofree char *word = g_strdup_printf(" %s ", name);

	return !text_is_identifier(name) || strstr(words, word);
}

const Imported *module_imported(const Module *module, const char *local)
{
	array_each (Imported, imported, module->imported)
		if (text_is(imported->local, local))
			return imported;
	return nullptr;
}

/* "Mini" for "../mini/index.js". */
static char *place_of(const char *specifier)
{
	g_autoptr(GRegex) last = g_regex_new(
		"([A-Za-z][A-Za-z0-9]*)(?:/index)?(?:\\.[cm]?[jt]sx?)?$", 0, 0, nullptr);
	g_autoptr(GMatchInfo) match = nullptr;
	char *word = g_regex_match(last, specifier, 0, &match) ? g_match_info_fetch(match, 1)
							       : g_strdup("Other");

	*word = g_ascii_toupper(*word);
	return word;
}

static const char *add_import(Module *module, Imported wanted)
{
	Imported *imported = arena_alloc(module->arena, sizeof *imported);
	const char *wish = text_is_identifier(wanted.local) ? wanted.local : "imported";

	*imported = wanted;
	bool is_free = text_in(wish, STRINGS("assert", "mock")) &&
		       !text_is(module->style.framework, "node:test");

	imported->local = name_is_reserved(wish) && !is_free
				  ? arena_printf(module->arena, "%sExport", wish)
				  : arena_text(module->arena, wish);
	if (module_imported(module, imported->local))
		imported->local =
			arena_printf(module->arena, "%s%s", wish,
				     (char *)arena_keep(module->arena, place_of(wanted.specifier)));
	for (int n = 2; module_imported(module, imported->local); n++)
		imported->local = arena_printf(module->arena, "%s%d", wish, n);
	g_ptr_array_add(module->imported, imported);
	return imported->local;
}

/* True if the module's own import, or else the project's habit, spells out a file's ending. */
static bool writes_endings(const Module *module)
{
	if (module->specifier && module->specifier[0] == '.')
		return g_regex_match_simple("\\.[cm]?[jt]sx?$", module->specifier, 0, 0);
	array_each (Import, import, source_imports(module->outline->source))
		if (import->specifier[0] == '.')
			return g_regex_match_simple("\\.[cm]?[jt]sx?$", import->specifier, 0, 0);
	return !module->style.commonjs;
}

static const char *specifier_for(const Module *module, const char *file)
{
	g_autofree char *folder = g_path_get_dirname(module->test_path);
	g_autofree char *from = g_canonicalize_filename(folder, module->project->root);
	g_autofree char *to = g_canonicalize_filename(file, module->project->root);
	g_autofree char *way = path_relative(to, from);
	bool keeps_ending = module->specifier && g_str_has_suffix(module->specifier, ".ts");
	g_autoptr(GRegex) ending = g_regex_new(
		writes_endings(module) ? "\\.([cm]?)tsx?$" : "\\.(?:([cm])[jt]s|[jt]sx?)$", 0, 0,
		nullptr);
	bool is_marked = g_regex_match_simple("\\.[cm][jt]s$", way, 0, 0);
	const char *replacement = writes_endings(module) || is_marked ? ".\\1js" : "";
	g_autofree char *written = g_regex_replace(ending, way, -1, 0, replacement, 0, nullptr);

	return arena_printf(module->arena, "%s%s", g_str_has_prefix(way, "../") ? "" : "./",
			    keeps_ending || !written ? way : written);
}

/* A default export goes by the name that it was declared with, or else by its file's. */
static const char *wish_for(Module *module, const char *file, const char *export_name)
{
	if (!text_in(export_name, STRINGS("default", "module.exports")))
		return export_name;
	const Outline *outline = module_outline(module, file);
	g_autofree char *base = g_path_get_basename(file);
	GString *name = g_string_new(nullptr);

	for (const char *at = base; *at && *at != '.'; at++)
		if (g_ascii_isalnum(*at))
			g_string_append_c(name, at > base && !g_ascii_isalnum(at[-1])
							? g_ascii_toupper(*at)
							: *at);
	const char *wish = arena_keep(module->arena, g_string_free(name, false));

	for (guint i = 0; outline && i < outline->declarations->len; i++) {
		const Function *function =
			((Declaration *)outline->declarations->pdata[i])->function;
		const char *declared = !function         ? nullptr
				       : function->owner ? function->owner
							 : function->name;

		if (declared && text_is(function->export_name, export_name) &&
		    !name_is_reserved(declared))
			return declared;
	}
	return wish;
}

const char *module_import(Module *module, const char *file, const char *export_name)
{
	return module_import_as(module, file, export_name, nullptr);
}

const char *module_import_as(Module *module, const char *file, const char *export_name,
			     const char *wish)
{
	bool is_own = text_is(file, module->outline->source->path);
	bool is_borrowed = wish != nullptr;

	array_each (Imported, imported, module->imported)
		if (text_is(imported->file, file) && text_is(imported->export_name, export_name)) {
			imported->is_borrowed &= is_borrowed;
			return imported->local;
		}
	if (!wish || !text_is(export_name, "*"))
		wish = wish_for(module, file, export_name);
	return add_import(
		module, (Imported){ wish, is_own ? module->specifier : specifier_for(module, file),
				    arena_text(module->arena, export_name),
				    arena_text(module->arena, file), is_borrowed });
}

const char *module_import_package(Module *module, const char *specifier, const char *export_name,
				  const char *wish)
{
	array_each (Imported, imported, module->imported)
		if (text_is(imported->specifier, specifier) &&
		    text_is(imported->export_name, export_name))
			return imported->local;
	return add_import(module, (Imported){ wish, specifier, export_name, nullptr, false });
}

bool module_import_type(Module *module, const char *file, const char *name)
{
	const Imported *value = module_imported(module, name);
	const char *known = g_hash_table_lookup(module->type_specifiers, name);
	const char *specifier = text_is(file, module->outline->source->path)
					? module->specifier
					: specifier_for(module, file);

	if (!known)
		g_hash_table_insert(module->type_specifiers, (void *)name, (void *)specifier);
	return !name_is_reserved(name) && (!value || text_is(value->file, file)) &&
	       (!known || text_is(known, specifier));
}

static const char *local_name(void *module, const char *file, const char *export_name)
{
	return module_import(module, file, export_name);
}

static const char *package_name(void *module, const char *package, const char *export_name)
{
	return module_import_package(module, package, export_name, export_name);
}

static cJSON *ask_compiler([[maybe_unused]] void *data, const char *verb, int number)
{
	cJSON *question = cJSON_CreateObject();

	json_set_number(question, verb, number);
	json_set_number(question, "limit", MAX_MAKERS);
	return compiler_ask(question);
}

Type *module_export(Module *module, const char *export_name)
{
	Type *type = g_hash_table_lookup(module->types, export_name);

	if (type)
		return type;
	json_each (item, json_get(module->exports, "exports"))
		if (text_is(json_str(item, "name"), export_name))
			type = type_read(
				type_numbered(&module->supply, json_int(item, "type", -1)));
	array_each (Function, function, source_functions(module->outline->source))
		if ((!type || type->kind == TYPE_UNKNOWN) &&
		    text_is(function->export_name, export_name))
			type = annotated_export(
				module->arena, module->outline, export_name,
				module_import(module, function->source->path, export_name));
	g_hash_table_insert(module->types, (void *)arena_text(module->arena, export_name), type);
	return type;
}

static Outline *adopt_source(Module *module, Source *source)
{
	Outline *outline = outline_new(module->arena, source);

	g_ptr_array_add(module->sources, source);
	g_hash_table_insert(module->outlines, source->path, outline);
	return outline;
}

const Outline *module_outline(Module *module, const char *path)
{
	Outline *outline = g_hash_table_lookup(module->outlines, path);
	Source *source = outline ? nullptr : source_read(module->project->root, path, nullptr);

	return source ? adopt_source(module, source) : outline;
}

const Hints *module_calls(Module *module, const Outline *outline)
{
	Hints *hints = g_hash_table_lookup(module->calls, outline->source->path);

	if (!hints) {
		hints = hints_new(module->arena);
		hints_add_calls(hints, outline);
		g_hash_table_insert(module->calls, outline->source->path, hints);
	}
	return hints;
}

Module *module_open(const Assignment *assignment)
{
	const cJSON *record = assignment->records->pdata[0];
	Source *source = assignment->subject->sources->pdata[0];
	Arena *arena = arena_new();
	Module *module = arena_alloc(arena, sizeof *module);

	*module = (Module){
		.arena = arena,
		.assignment = assignment,
		.project = assignment->subject->project,
		.test_path = json_str(record, "task.test_path"),
		.style = style_of_record(record),
		.outline = outline_new(arena, source),
		.imported = arena_list(arena),
		.type_specifiers = arena_table(arena),
		.supply = { arena, ask_compiler, local_name, package_name, module },
		.types = arena_table(arena),
		.calls = arena_table(arena),
		.test_texts = arena_table(arena),
		.precedents = arena_table(arena),
		.outlines = arena_table(arena),
		.sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
	};
	g_hash_table_insert(module->outlines, source->path, module->outline);
	if (assignment->proposed_calls)
		adopt_source(module, source_parse(module->test_path, assignment->proposed_calls));
	module->specifier = json_str(record, "task.style.specifier");
	if (!module->specifier)
		module->specifier = specifier_for(module, source->path);
	module->exports = compiler_open(module->project, source->path, module->test_path);
	return module;
}

void module_free(Module *module)
{
	if (!module)
		return;
	cJSON_Delete(module->exports);
	g_ptr_array_unref(module->sources);
	arena_free(module->arena);
}
