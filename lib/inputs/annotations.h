/* Types for a project that has no compiler: from annotations, JSDoc and default values. */
#pragma once

#include "inputs/outline.h"
#include "inputs/type.h"

/*
 * The type of what a file exports under a name, as far as its functions show it; nullptr if none of
 * them is part of that export. `local` is what a test calls the export.
 */
Type *annotated_export(Arena *arena, const Outline *outline, const char *export_name,
		       const char *local);
