/* Numbers, strings and dates that suit a name, and the code that will receive them. */
#pragma once

#include "inputs/generator.h"

Value *generate_number(Generator *generator, const char *name);
Value *generate_string(Generator *generator, const char *name);
Value *generate_date(Generator *generator);

/* True for a name such as `url` or `version`. */
bool name_suggests_text(Generator *generator, const char *name);

/* A number of this name stays from 0 to 255 when it is varied or shrunk. */
#define BYTE_NAME "byte"

/* An array of such numbers. */
Value *generate_bytes(Generator *generator);

/* A name under which the code might look. */
const char *generate_key(Generator *generator);

/* Something that the code compares this name with, of that kind; nullptr if there is none. */
const Value *hinted_value(Generator *generator, const char *name, ValueKind kind);
