/* What a check needs of a compiler call, and so with which others it may share one. */
#pragma once

#include "project/tsconfig.h"
#include "toolchain/compiler.h"

typedef struct {
	const Tsconfig *base; /* nullptr if the project has none */
	bool left_out; /* base does not include the test, so its `types` were not meant for it */
	bool runner_globals; /* declare describe, it and expect */
} Setting;

typedef struct {
	Check *check;
	Setting setting;
	bool is_module;      /* otherwise its top-level names are global */
	bool alone;          /* it must stand at its own path, where others would see it */
	char *sharing_key;   /* tests with equal keys bring the same global types with them */
	GHashTable *reached; /* the project's files that it imports, directly or not */
} Needs;

/* Fails if a tsconfig cannot be read. */
Needs *needs_find(const Project *project, Check *check, GError **error);
void needs_free(Needs *needs);

/* True if the project's file at path may declare something for files that do not import it. */
bool file_may_declare_globals(const Project *project, const char *path);

/* The same for a file's text. A match in a comment or a string counts, which only costs time. */
bool text_may_declare_globals(const char *text);
