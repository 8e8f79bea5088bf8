/* Shows what lib/syntax and lib/mutant make of source files, as NDJSON or as text. */
#include "base/error.h"
#include "base/json.h"
#include "base/options.h"
#include "base/text.h"
#include "mutant/mutant.h"

#include <stdio.h>

static char *only, *show;
static int written_id;

static const GOptionEntry options[] = {
	{ "function", 0, 0, G_OPTION_ARG_FILENAME, &only, "Target this function alone", "NAME" },
	{ "show", 0, 0, G_OPTION_ARG_FILENAME, &show,
	  "functions, imports, mutants (the default), copies or variants, as NDJSON; or the "
	  "switched, shadow or harmless text",
	  "WHAT" },
	{ "written", 0, 0, G_OPTION_ARG_INT, &written_id, "The text with one mutant written in",
	  "ID" },
	G_OPTION_ENTRY_NULL,
};

static cJSON *record_for(const Source *source)
{
	cJSON *record = cJSON_CreateObject();

	json_set_str(record, "file", source->path);
	return record;
}

static void print_record(const cJSON *record)
{
	g_autofree char *line = json_print(record);

	puts(line);
}

static void print_function(const Function *function)
{
	static const char *const kinds[] = { "plain",  "method",      "static",      "getter",
					     "setter", "constructor", "factory_made" };
	g_autoptr(cJSON) record = record_for(function->source);

	json_set_str(record, "name", function->name);
	json_set_str(record, "kind", kinds[function->kind]);
	json_set_str(record, "export", function->export_name);
	json_set_bool(record, "private", function->is_private);
	json_set_bool(record, "async", function->is_async);
	json_set_bool(record, "unreadable", function->unreadable);
	json_set_number(record, "line", function->line);
	json_set_number(record, "end_line", source_position(function->source, function->end).line);
	print_record(record);
}

static void print_import(const Source *source, const Import *import)
{
	g_autoptr(cJSON) record = record_for(source);
	cJSON *bindings = json_set(record, "bindings", cJSON_CreateObject());

	json_set_str(record, "specifier", import->specifier);
	json_set_bool(record, "reexport", import->is_reexport);
	json_set_bool(record, "type_only", import->is_type_only);
	array_each (Binding, binding, import->bindings)
		json_set_str(bindings, binding->local, binding->imported);
	print_record(record);
}

static void print_mutant(const Mutant *mutant, bool with_text)
{
	g_autoptr(cJSON) record = record_for(mutant->function->source);
	g_autofree char *text = with_text ? mutant_written(mutant) : nullptr;

	json_set_number(record, "id", mutant->id);
	json_set_str(record, "function", mutant->function->name);
	json_set_str(record, "family", mutant->family);
	json_set_number(record, "line", mutant->line);
	json_set_number(record, "column", mutant->column);
	json_set_number(record, "end_line", mutant->end_line);
	json_set_number(record, "end_column", mutant->end_column);
	json_set_str(record, "original", mutant->original);
	json_set_str(record, "replacement", mutant->replacement);
	json_set_bool(record, "whole_body", mutant->whole_body);
	if (text)
		json_set_str(record, "text", text);
	print_record(record);
}

static void print_copies(const Source *source, const GArray *copies)
{
	for (guint i = 0; i < copies->len; i++) {
		const ShadowCopy *copy = &g_array_index(copies, ShadowCopy, i);
		g_autoptr(cJSON) record = record_for(source);

		json_set_number(record, "target", copy->target);
		json_set_number(record, "mutant", copy->mutant);
		json_set_number(record, "first_line", copy->first_line);
		json_set_number(record, "last_line", copy->last_line);
		print_record(record);
	}
}

static void print_mutated(const Source *source, const GPtrArray *targets)
{
	g_autoptr(GPtrArray) mutants = mutants_new();
	g_autoptr(GArray) copies = g_array_new(false, false, sizeof(ShadowCopy));
	g_autofree char *text = nullptr;

	for (guint i = 0; i < targets->len; i++)
		mutants_add(mutants, targets->pdata[i], (int)i);
	if (written_id > 0 && (guint)written_id <= mutants->len)
		text = mutant_written(mutants->pdata[written_id - 1]);
	else if (written_id)
		die(EXIT_USAGE, "'%s' has no mutant %d", source->path, written_id);
	else if (text_is(show, "switched"))
		text = source_switched(source, targets, mutants);
	else if (text_is(show, "harmless"))
		text = source_harmlessly_edited(source, targets);
	else if (text_in(show, STRINGS("shadow", "copies")))
		text = source_shadow(source, targets, mutants, copies);
	else if (show && !text_in(show, STRINGS("mutants", "variants")))
		die(EXIT_USAGE, "cannot show '%s'; see --help", show);
	else
		array_each (Mutant, mutant, mutants)
			print_mutant(mutant, text_is(show, "variants"));
	if (text_is(show, "copies"))
		print_copies(source, copies);
	else if (text)
		fputs(text, stdout);
}

static void print_file(const char *path)
{
	g_autoptr(GError) error = nullptr;
	g_autoptr(Source) source = source_read("", path, &error);
	g_autoptr(GPtrArray) targets = g_ptr_array_new();

	if (!source)
		die(EXIT_USAGE, "%s", error->message);
	const GPtrArray *functions = source_functions(source);
	const Function *named = source_function(source, only);

	if (only && !named)
		die(EXIT_USAGE, "'%s' has no function '%s'", path, only);
	array_each (Function, function, functions)
		if (!named || function == named)
			g_ptr_array_add(targets, function);
	if (text_is(show, "functions")) {
		array_each (Function, function, targets)
			print_function(function);
	} else if (text_is(show, "imports")) {
		array_each (Import, import, source_imports(source))
			print_import(source, import);
	} else {
		print_mutated(source, targets);
	}
}

int main(int argc, char **argv)
{
	options_parse(&argc, &argv, "FILE...", "Show the functions and mutants of source files.",
		      options, nullptr);
	for (int i = 1; i < argc; i++)
		print_file(argv[i]);
	return EXIT_DONE;
}
