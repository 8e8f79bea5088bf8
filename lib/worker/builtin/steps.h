/* What a script may do next, given the types of its subject and its result. */
#pragma once

#include "worker/builtin/script.h"

/* The name of the callback by which a script follows a promise. */
#define SETTLED_CALLBACK "settled"

/* A call, read or assignment of the entry. Sets *result to the type that it gives, or nullptr. */
const Value *use_entry(Target *target, const Entry *entry, Type **result);

/* A step to go before or after the main one. Its value is nullptr if nothing suggests itself. */
Step step_generate(Target *target, const Script *script, bool is_after);

/* True if all that the step does is have a callback called when a promise settles. */
bool step_follows_promise(const Step *step);
