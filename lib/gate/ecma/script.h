/* A test file, and the project's files that it leads to, each read once and ready to reason over.
 */
#pragma once

#include "base/file.h"
#include "gate/ecma/scope.h"
#include "project/project.h"

enum {
	SHELF_MAX_DEPTH =
		200 /* of one question that leads to another; the answer is then "unknown" */
};

/* Owns the scripts, and all strings and origins that are made for them. */
typedef struct {
	const Project *project; /* nullptr: imports lead nowhere */
	const GPtrArray *files; /* TextFile, laid over the project; may be nullptr */
	const char *test_path;  /* that of the first script */
	GHashTable *scripts;    /* by path */
	GHashTable *parsed;     /* Source, by path: those in `sources`, and those lent */
	GHashTable *helpers;    /* the answers of shelf_is_helper() */
	GPtrArray *listed;      /* the project's files, once they were needed */
	GPtrArray *sources, *origins;
	GStringChunk *strings;
	int depth;
} Shelf;

struct Script {
	Shelf *shelf;
	Source *source;
	Term *root;
	GPtrArray *variables; /* Variable */
	GArray *comments;     /* TSNode */
};

Shelf *shelf_new(const Project *project, const GPtrArray *files);
void shelf_free(Shelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)

/* The source must outlive the shelf, and be the first of its path there. */
Script *shelf_add(Shelf *shelf, Source *source);

/* Give it a target's file, already parsed, which is then never taken for a helper. It must outlive
 * the shelf. */
void shelf_lend(Shelf *shelf, Source *source);

/* Both give nullptr if path is nullptr or cannot be read. */
Source *shelf_source(Shelf *shelf, const char *path);
Script *shelf_read(Shelf *shelf, const char *path);

/* The candidate's file at path, or nullptr. */
const TextFile *shelf_laid_over(const Shelf *shelf, const char *path);

/* True if there is a file at this absolute path, on disk or laid over it. */
bool shelf_has_file(const Shelf *shelf, const char *absolute);

/* True if the project has a file of this name in any folder. */
bool shelf_has_file_named(Shelf *shelf, const char *name);

/* Adopt a string, which may be nullptr, for as long as the shelf lives. */
const char *shelf_keep(Shelf *shelf, char *text);

bool script_is_typescript(const Script *script);

/* The file that a specifier, which may be nullptr, means in this script; else nullptr. */
const char *script_resolve(Script *script, const char *specifier);

/* True for a file that only serves tests: by its path, or because it uses a test framework. */
bool shelf_is_helper(Shelf *shelf, const char *path);

/* The test, then the helpers that it imports, directly or not. The caller owns the array. */
GPtrArray *script_with_helpers(Script *test);

/* A term's text, short and safe enough to quote in a message. */
const char *term_excerpt(const Term *term);
