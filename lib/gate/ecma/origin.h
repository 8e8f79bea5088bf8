/*
 * Where a value comes from, however it is spelled. After `const { exit: quit } =
 * globalThis.process` the origin of `quit` is process.exit, as is that of
 * `require("node:process")["ex" + "it"]`.
 */
#pragma once

#include "gate/ecma/script.h"

struct Origin {
	/*
	 * The way from a global, a package or a declaration in `file`: "vi.mock",
	 * "fs.readFileSync", "expect().not.toBe", "Cart().total". What a test framework exports
	 * counts as global. It is
	 * "" for the whole of `file`, and starts with "?" where the start is unknown.
	 */
	const char *path;
	const char *file; /* the project's file that declares it, or nullptr */
	const char *via;  /* the file that was imported to get at it */

	/* The last step, which is a member or a call, and what it was taken from. */
	const char *member;
	Term *call;
	const Origin *from;
};

/* Never nullptr, even for a nullptr term. It belongs to the shelf. */
const Origin *origin_of(Term *term);

/* The whole of the module that a specifier, which may be nullptr, means in a script. */
const Origin *origin_of_module(Script *script, const char *specifier);

/* A copy that belongs to the shelf. */
const Origin *origin_keep(Shelf *shelf, Origin origin);

/* The origin of a member, whose name may be nullptr. `object` must live as long as the shelf. */
const Origin *origin_member(Shelf *shelf, const Origin *object, const char *name);

/* A module that is used as a value stands for its default export; anything else for itself. */
const Origin *origin_value(Shelf *shelf, const Origin *origin);

/* True if it is one of these paths, outside the project. */
#define origin_in(origin, ...) origin_is_any(origin, STRINGS(__VA_ARGS__))
bool origin_is_any(const Origin *origin, const char *const *paths);

/* The same, for one of these paths or whatever is reached through it. */
#define origin_under(origin, ...) origin_is_under_any(origin, STRINGS(__VA_ARGS__))
bool origin_is_under_any(const Origin *origin, const char *const *paths);

/* The origin of what a call calls; unknown for any other term. */
const Origin *origin_called(const Term *call);

/* The specifier that a require(), an import() or the like loads; nullptr for any other term. */
const char *specifier_loaded(Term *call);

/* True for a call of it, test, describe or a hook, in any of their forms. */
bool declares_test(const Term *call);

/* True if a term stands in an assertion, or is stored in a variable that does. */
bool is_asserted_on(Term *term);

/* The annotation, colon and all, of the project's function that a call calls; else nullptr. */
const char *declared_return_type(Term *call);
