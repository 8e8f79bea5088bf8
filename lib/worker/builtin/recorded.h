/* Where a function's cases stand in a test file, and whether an earlier run has put them there. */
#pragma once

#include "worker/builtin/target.h"

/* The titles of the blocks round the cases that call an entry. `owner` may be nullptr. */
typedef struct {
	const char *owner, *name;
} Heading;

Heading entry_heading(const Target *target, const Entry *entry);

/*
 * True if a test that sidecrew wrote has cases for it, and its module has not been edited since.
 * Another search would then only pile further cases on those.
 */
bool target_is_recorded(const Target *target);
