/* The only code that writes in a project. */
#pragma once

#include "plan/next.h"

typedef enum {
	APPLY_WRITTEN,
	APPLY_PRESENT, /* the file is there already, byte for byte */
	APPLY_REFUSED, /* with an error */
} Applied;

/*
 * Write a new file, whole or not at all. Nothing is ever overwritten, nothing is written outside
 * the project, and nothing whose source differs from `sources`, the run's sources.json.
 */
Applied apply_file(const Deliverable *deliverable, const cJSON *sources, GError **error);
