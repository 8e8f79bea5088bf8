/*
 * An input, as a tree that can be varied, shrunk and written as source text. A value never changes
 * once it is in use: an edit makes a new one that shares the rest.
 */
#pragma once

#include "inputs/type.h"

typedef enum {
	VALUE_ATOM,     /* text is its source: true, null, Color.Red, (item) => item */
	VALUE_NUMBER,   /* number */
	VALUE_STRING,   /* text */
	VALUE_DATE,     /* number: the seconds from 1970 to what the clock on the wall shows */
	VALUE_ARRAY,    /* items */
	VALUE_OBJECT,   /* items, each under its name */
	VALUE_CALL,     /* text, the items, then `after`: "new Set(", [1], ")" */
	VALUE_FUNCTION, /* ignores its arguments; returns its item, or without one, throws */
	VALUE_CHAIN,    /* its items, one after the other: `circle(1)`, `.scale(2)` */
} ValueKind;

typedef struct Value Value;

struct Value {
	ValueKind kind;
	const char *name; /* of the parameter or field that it fills; never nullptr */
	Type *type;       /* what that place allows; nullptr: only edits of this value */
	Type *shape;      /* the alternative of that type which it is; may be nullptr */
	bool optional;    /* the place may be left empty */
	bool cast;        /* the compiler will not take it as it stands */
	bool ill_typed;   /* a deliberate mistake */
	double number;
	const char *text, *after;
	const Signature *signature; /* of a VALUE_CALL; may be nullptr */
	guint count;
	const Value **items;
};

Value *value_atom(Arena *arena, const char *text);
Value *value_number(Arena *arena, double number);
Value *value_string(Arena *arena, const char *text);
Value *value_date(Arena *arena, double seconds);

/* An array, object or function, to which items may be appended. */
Value *value_new(Arena *arena, ValueKind kind);

/* `callee(argument)`; the argument may be nullptr. */
Value *value_call(Arena *arena, const char *callee, const Value *argument);

/* A copy whose own fields and list of items may be changed. */
Value *value_copy(Arena *arena, const Value *value);

void value_append(Arena *arena, Value *value, const Value *item);

/* Append to an object under a name, unless it has that name. */
void value_put(Arena *arena, Value *object, const char *name, const Value *item);

/* The item of that name, or nullptr. */
const Value *value_item(const Value *object, const char *name);

/* Append the value and everything in it to a list, parents first. */
void value_flatten(const Value *value, GPtrArray *list);

/* How much it burdens a reader. */
int value_cost(const Value *value);

/*
 * The value as one of this type, knowing the types of its parts; nullptr if it is no such thing.
 * For what was written elsewhere, such as in a test.
 */
Value *value_fit(Arena *arena, const Value *value, Type *type);

/* True for a number or a string in a place whose type has no such thing. */
bool value_misfits(const Value *value);

/* How values are written. Strings are always in double quotes. */
typedef struct {
	bool utc;   /* dates are moments, not local times */
	bool casts; /* write the casts that the compiler needs */
	/* A name to write in place of a value, or nullptr. May be nullptr itself. */
	const char *(*name_of)(const Value *value, const void *data);
	const void *data;
	/* What follows `as` in a cast, or nullptr for `never`. May be nullptr itself. */
	const char *(*cast_of)(const Value *value, const void *data);
} Rendering;

/* Source text on one line. */
const char *value_text(Arena *arena, const Value *value, const Rendering *rendering);

/* The same, for where the value is given its name: its own name and cast are left out. */
const char *value_definition(Arena *arena, const Value *value, const Rendering *rendering);

const char *string_text(Arena *arena, const char *text);
const char *number_text(Arena *arena, double number);

/* A key as an object literal has it, and as an access does: `.name` or `["odd name"]`. */
const char *key_text(Arena *arena, const char *name);
const char *member_text(Arena *arena, const char *name);

bool text_is_identifier(const char *text);
