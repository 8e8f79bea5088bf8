/*
 * The types of a module. They are read a level at a time, when first looked at, because a real
 * type can be huge or endless. Whoever supplies them names each by a number and describes it as:
 *
 *   {kind: "unknown" | "never" | "boolean" | "symbol" | "parameter" | "key"}
 *   {kind: "string" | "number" | "bigint", branded}
 *   {kind: "literal", value | text | file, export, member}
 *   {kind: "union" | "array" | "tuple" | "template", of: [type], required, texts}
 *   {kind: "object", name, standard, class, of, index, fields: [FIELD],
 *    calls: [SIGNATURE], constructs: [SIGNATURE]}
 *
 * Any may have a `home`, {file, export}, from which a test can import its name.
 * FIELD is {name, type, optional, rest, method, hidden}; SIGNATURE is {parameters: [FIELD],
 * returns}.
 */
#pragma once

#include "base/json.h"
#include "inputs/arena.h"

typedef enum {
	TYPE_UNKNOWN,
	TYPE_NEVER,
	TYPE_BOOLEAN,
	TYPE_SYMBOL,
	TYPE_PARAMETER, /* a type parameter without a bound */
	TYPE_KEY,       /* a key of some other type */
	TYPE_STRING,
	TYPE_NUMBER,
	TYPE_BIGINT,
	TYPE_LITERAL,
	TYPE_UNION,
	TYPE_ARRAY,
	TYPE_TUPLE,
	TYPE_TEMPLATE,
	TYPE_OBJECT,
} TypeKind;

typedef struct Type Type;

/* A property or a parameter. */
typedef struct {
	const char *name;
	Type *type;
	bool optional, rest, method;
	bool hidden; /* private or protected */
} Field;

typedef struct {
	GPtrArray *parameters; /* Field */
	Type *returns;
} Signature;

/* An export of the project that gives a value of some type. */
typedef struct {
	const char *name;           /* what the project's own code calls: "Cart", "fromText" */
	const char *callee;         /* as a test writes it: "new Cart", "Cart.fromText" */
	const Signature *signature; /* nullptr: the export is such a value */
	bool exact;                 /* of that very type, not one that merely fits */
} Maker;

typedef struct {
	Arena *arena;
	/* The answer to "describe" or "makers" for a type, or nullptr. The caller owns it. */
	cJSON *(*ask)(void *data, const char *question, int number);
	/* What a test calls an export of one of the project's files. */
	const char *(*local_name)(void *data, const char *file, const char *export_name);
	/* The same for an export of a package. */
	const char *(*package_name)(void *data, const char *package, const char *export_name);
	void *data;
} TypeSupply;

/* Only kind and what follows it need type_read(). Lists are never nullptr after that. */
struct Type {
	const TypeSupply *supply;
	int number;
	bool is_read;
	TypeKind kind;
	const char *name;     /* or nullptr */
	const char *standard; /* its name, if the language or the platform declares it */
	const char *home_file, *home_export; /* both may be nullptr */
	const char *literal;                 /* source text */
	bool branded;                        /* a literal needs a cast to pass for it */
	bool is_class;
	guint required;                /* how many items a tuple must have */
	GPtrArray *of;                 /* Type: alternatives, items or type arguments */
	GPtrArray *texts;              /* the fixed parts of a template */
	GPtrArray *fields;             /* Field */
	GPtrArray *calls, *constructs; /* Signature */
	Type *index;                   /* of the values under any key, or nullptr */
	GPtrArray *makers;             /* see type_makers() */
};

/* A type that will be read from `supply`, which must outlive it. */
Type *type_numbered(const TypeSupply *supply, int number);

/* A type with no parts, which the caller may add. */
Type *type_new(Arena *arena, TypeKind kind);

/* Returns its argument. A type that cannot be read is TYPE_UNKNOWN. */
Type *type_read(Type *type);

/* Each Maker of a type, best first. */
const GPtrArray *type_makers(Type *type);

/* nullptr if it has no such field. */
const Field *type_field(Type *type, const char *name);

/* What is left of a type without null and undefined, if that is one type; else the type. */
Type *type_present(Type *type);

/* What a promise of this type gives; else the type. */
Type *type_awaited(Type *type);

bool type_is_nullish(Type *type);
bool type_is_function(Type *type);

/* True for what must have behaviour of its own, so that no plain literal is one. */
bool type_has_behaviour(Type *type);
