/* The parts of generation that know the language's own library and habits. */
#pragma once

#include "inputs/generator.h"

/* A Date, Map, Promise or the like; nullptr if the type is none of those. */
Value *generate_standard(Generator *generator, Type *type, const char *name);

/* A callback. The signature may be nullptr. */
Value *generate_function(Generator *generator, const Signature *signature, const char *name);

/* A value for a place with no type, judged by what the code does with it. */
Value *generate_untyped(Generator *generator, const char *name);

/* What a type parameter stands for at present; any other type is given back. */
Type *flavoured(Generator *generator, Type *type);

/* The same, but always a list or an object, as JSON from outside is. */
Value *generate_data(Generator *generator, const char *name);

/* False for a member of the language's own strings, lists and functions. */
bool is_own_member(const char *member);
