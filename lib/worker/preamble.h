/* What every writer of tests needs: the project's style, and import lines and strings in it. */
#pragma once

#include "base/json.h"

enum {
	LINE_WIDTH = 80 /* where the project has no formatter to say otherwise */
};

/* The strings belong to the record that it came from, or are static. None is nullptr. */
typedef struct {
	const char *framework; /* the module that test functions come from */
	bool globals;          /* they need no import */
	bool imports_jest;     /* but `jest` does, in an ES module */
	bool commonjs;
	bool typescript;
	const char *test_case; /* "it" or "test" */
	char quote;
	const char *semicolon; /* ";" or "" */
	const char *indent;
} Style;

/* A record's task.style. What is missing, or is not one of the allowed values, gets a default. */
Style style_of_record(const cJSON *record);

/* A string literal for any text, in the quotes that need the fewest escapes. The caller frees it.
 */
char *style_quote(const Style *style, const char *text);

/* The imports at the top of a test file. Each is printed once, however often it is added. */
typedef struct Preamble Preamble;

Preamble *preamble_new(const Style *style);
void preamble_free(Preamble *preamble);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preamble, preamble_free)

/* `imported` is a name, "default", or "*" for the whole module; `local` is its name in the test. */
void preamble_add(Preamble *preamble, const char *specifier, const char *imported,
		  const char *local);

/* The same for a name that is used only as a type. Outside TypeScript it adds nothing. */
void preamble_add_type(Preamble *preamble, const char *specifier, const char *imported,
		       const char *local);

/*
 * Make one of the framework's names usable: "describe", "it", "expect", "vi", "jest", "afterEach".
 * Under node:test, which has no "expect", ask for "assert". Adds nothing where they are global.
 */
void preamble_add_framework(Preamble *preamble, const char *name);

/* Bind task.import.name. False, adding nothing, if the task has no usable import. */
bool preamble_add_target(Preamble *preamble, const cJSON *record);

/*
 * The lines, each with its newline: the framework, packages, then relative paths, with one line per
 * specifier where the language allows, and names in order. The caller frees the result.
 */
char *preamble_print(const Preamble *preamble);
