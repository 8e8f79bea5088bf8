/* A parsed source file, and the functions and imports in it. Offsets count bytes. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <tree_sitter/api.h>

enum {
	SOURCE_MAX_DEPTH = 400 /* of a function's syntax tree; a deeper one is unreadable */
};

typedef struct {
	char *path; /* as given; its ending picks the grammar */
	char *text; /* byte for byte */
	size_t length;
	TSTree *tree;
	GArray *landmarks;              /* for source_position() */
	GPtrArray *functions, *imports; /* filled on first use: call the functions below */
} Source;

typedef enum {
	FUNCTION_PLAIN,  /* a declaration, or a function or arrow bound to a name */
	FUNCTION_METHOD, /* called on an instance */
	FUNCTION_STATIC, /* called on its owner: a class, an object or a namespace */
	FUNCTION_GETTER,
	FUNCTION_SETTER,
	FUNCTION_CONSTRUCTOR,
	FUNCTION_FACTORY_MADE, /* export const f = make(...): its arguments are what is mutated */
} FunctionKind;

typedef struct {
	const Source *source;
	/*
	 * Unique in its file: "slug", "Cart.total", "Cart.constructor", "default". The second of a
	 * name, such as a setter after its getter, is "Cart.total~2".
	 */
	char *name;
	char *owner;  /* the class, object or namespace that holds it ("Geo.Point"), or nullptr */
	char *member; /* its own name, without the owner */
	FunctionKind kind;
	/* What it, or its outermost owner, is exported as: a name, "default", "module.exports", or
	 * nullptr. */
	char *export_name;
	bool is_private; /* a private or protected member, or one that its namespace keeps */
	bool is_static;  /* reached through its owner, without an instance */
	bool is_async;
	bool unreadable;     /* the grammar could not read all of it */
	TSNode node;         /* the function itself; for FUNCTION_FACTORY_MADE, the call */
	TSNode declaration;  /* the statement or class member that holds it */
	uint32_t start, end; /* of its own text, name included */
	uint32_t line;       /* from 1 */
} Function;

typedef struct {
	char *imported; /* a name, "default", or "*" for the whole module */
	char *local;    /* its name here; for a re-export, the name exported, or "*" */
} Binding;

/* An import, a re-export, or a require() or import() of a literal. */
typedef struct {
	char *specifier;
	GPtrArray *bindings; /* Binding */
	bool is_reexport;
	bool is_type_only;
	TSNode node;
	uint32_t line;
} Import;

/* Both count from 1. Columns count UTF-16 units, and a byte order mark takes none. */
typedef struct {
	uint32_t line, column;
} Position;

/* True if path has the ending of a source file: not a declaration file. */
bool source_is_supported(const char *path);

/* Copies path and text. Never fails: see source_first_error(). */
Source *source_parse(const char *path, const char *text);

/* Read and parse root/path. */
Source *source_read(const char *root, const char *path, GError **error);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* The line of the first thing that the grammar could not read, or 0. */
uint32_t source_first_error(const Source *source);

Position source_position(const Source *source, uint32_t offset);

/* Top-level functions and members, exported or not, in order. They belong to the source. */
const GPtrArray *source_functions(Source *source);

/* The function of that name, or else the one exported under it, or nullptr. */
const Function *source_function(Source *source, const char *name);

/* They belong to the source. */
const GPtrArray *source_imports(Source *source);

/* The SHA-256 of a function's text. The caller frees it. */
char *function_hash(const Function *function);
