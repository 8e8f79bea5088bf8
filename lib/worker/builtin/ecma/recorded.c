#include "worker/builtin/recorded.h"

#include "base/file.h"
#include "base/text.h"
#include "project/fingerprint.h"
#include "toolchain/modules.h"

enum {
	CHECKOUT_S = 10 /* files that were written this close together were not edited in between */
};

Heading entry_heading(const Target *target, const Entry *entry)
{
	const Function *function = target->function;
	const char *dot = entry->path ? strrchr(entry->path, '.') : nullptr;

	if (!entry->path || (entry->is_direct && function->owner))
		return (Heading){ function->owner, function->member };
	if (entry->receiver)
		return (Heading){ entry->receiver->name ? entry->receiver->name : function->owner,
				  entry->name };
	if (entry->kind == ENTRY_NEW && !entry->is_direct)
		return (Heading){ entry->path, "constructor" };
	if (dot && !entry->is_direct)
		return (Heading){ arena_printf(target->arena, "%.*s", (int)(dot - entry->path),
					       entry->path),
				  dot + 1 };
	return (Heading){ nullptr, text_in(entry->name, STRINGS("default", "module.exports"))
					   ? entry->path
					   : entry->name };
}

static bool imports_module(const Module *module, const Outline *test)
{
	const GPtrArray *imports = source_imports(test->source);

	array_each (Import, import, imports) {
		g_autofree char *file =
			project_resolve(module->project, test->source->path, import->specifier);

		if (text_is(file, module->outline->source->path))
			return true;
	}
	return false;
}

static bool describes(const Outline *test, const char *title)
{
	g_autofree char *escaped = g_regex_escape_string(title, -1);
	g_autofree char *pattern = g_strdup_printf("describe\\(\\s*[\"']%s[\"']", escaped);

	return g_regex_match_simple(pattern, test->source->text, G_REGEX_RAW, 0);
}

static bool has_heading(const Outline *test, Heading heading)
{
	return describes(test, heading.name) && (!heading.owner || describes(test, heading.owner));
}

static bool has_cases_for(const Target *target, const Outline *test)
{
	array_each (Entry, entry, target->entries)
		if (has_heading(test, entry_heading(target, entry)))
			return true;
	return has_heading(test, (Heading){ target->function->owner, target->function->member });
}

static gint64 changed_at(const Project *project, const char *file)
{
	g_autofree char *path = g_build_filename(project->root, file, nullptr);
	gint64 changed = 0;

	g_free(file_stamp(path, &changed));
	return changed / G_USEC_PER_SEC;
}

bool target_is_recorded(const Target *target)
{
	Module *module = target->module;
	const char *source = target->function->source->path;
	g_autoptr(GPtrArray) tests = modules_tests_reaching(module->project, source);

	array_each (char, path, tests) {
		g_autofree char *absolute = g_build_filename(module->project->root, path, nullptr);
		g_autofree char *text = file_read(absolute, nullptr);
		const Outline *test =
			cases_are_recorded(text) ? module_outline(module, path) : nullptr;

		if (test && imports_module(module, test) && has_cases_for(target, test) &&
		    changed_at(module->project, source) <=
			    changed_at(module->project, path) + CHECKOUT_S)
			return true;
	}
	return false;
}
