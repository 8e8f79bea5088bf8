/* From the paths on a command line to the files of projects. */
#pragma once

#include "project/project.h"
#include "syntax/source.h"

typedef struct {
	const Project *project;
	char *file;     /* relative to the project's root */
	char *function; /* the one that was asked for, or nullptr for all */
	bool named;     /* by itself, not as part of a folder */
} Selection;

/* An empty array that owns its Selections. */
GPtrArray *scope_new(void);

/* Append the file, or each file in the folder, that PATH or PATH#FUNCTION means from here. */
bool scope_add(GPtrArray *scope, const char *operand, GError **error);

/* Split PATH[#FUNCTION] and make the path absolute. It must exist. The caller frees both. */
bool scope_split(const char *operand, char **path, char **function, GError **error);

/* source_function(), failing with the names that are nearest, or if it cannot be read. */
const Function *scope_function(Source *source, const char *name, GError **error);

/* The absolute path of a selected file. The caller frees it. */
char *selection_path(const Selection *selection);
