/* The evidence that a candidate compiles, and of which mutants do not. */
#pragma once

#include <glib.h>

/* Give each record `compile`, and stop those that fail. They may belong to several projects. */
void compile_records(GPtrArray *records);
