/* What the builtin worker knows of the module that it is writing tests for. */
#pragma once

#include "inputs/hints.h"
#include "worker/builtin.h"
#include "worker/cases.h"
#include "worker/preamble.h"

/* A name that a test may import. */
typedef struct {
	const char *local, *specifier;
	const char *export_name; /* a name, "default", "module.exports" or "*" */
	const char *file;        /* nullptr for a package */
	bool is_borrowed;        /* only scripts from the project's tests use it */
} Imported;

typedef struct {
	Arena *arena;
	const Assignment *assignment;
	const Project *project;
	const char *test_path;
	const char *specifier; /* by which the test imports the module */
	Style style;
	Outline *outline;
	GPtrArray *imported;         /* Imported; it only grows */
	GHashTable *type_specifiers; /* by name: where the types of casts come from */
	TypeSupply supply;
	cJSON *exports;       /* the compiler's list, or nullptr without a compiler */
	GHashTable *types;    /* of exports, by name */
	GHashTable *outlines; /* of other files, by path */
	GHashTable *calls;    /* the Hints of module_calls(), by path */
	GHashTable *test_texts, *precedents; /* by path: what precedents_find() keeps */
	GPtrArray *sources;                  /* those files */
} Module;

Module *module_open(const Assignment *assignment);
void module_free(Module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)

/* What a test calls an export of a project file. The first call chooses the name. */
const char *module_import(Module *module, const char *file, const char *export_name);

/* The same for a borrowed script, with the name that its test uses. */
const char *module_import_as(Module *module, const char *file, const char *export_name,
			     const char *wish);

/* The same for a package. */
const char *module_import_package(Module *module, const char *specifier, const char *export_name,
				  const char *wish);

/* Let casts name a type that a project file exports. False if the name means something else. */
bool module_import_type(Module *module, const char *file, const char *name);

/* nullptr if nothing is imported under that name. */
const Imported *module_imported(const Module *module, const char *local);

/* The type of one of the module's exports; nullptr if there is no such export. */
Type *module_export(Module *module, const char *export_name);

/* The outline of a project file, which is read once; nullptr if it cannot be. */
const Outline *module_outline(Module *module, const char *path);

/* The calls in a file, as hints_add_calls() finds them. */
const Hints *module_calls(Module *module, const Outline *outline);

/* True if a variable of a test may not have this name. */
bool name_is_reserved(const char *name);
