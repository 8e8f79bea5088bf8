/* What a target calls in its surroundings, and what a test has that give in its place. */
#pragma once

#include "worker/builtin/script.h"

/* Add to target->ambient whatever this node of its code calls that a test could stand in for. */
void ambient_note(Target *target, TSNode node);

/* A function that answers a request to the network; nullptr if the target makes none. */
const Value *ambient_response(Target *target);

/* The source of the function that stands in for it in this script; nullptr if it need give nothing.
 */
const char *ambient_answer(Arena *arena, const Ambient *ambient, const Script *script);
