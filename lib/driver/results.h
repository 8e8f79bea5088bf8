/* Writes one of a run's results files. None is ever reopened, so nothing follows a torn line. */
#pragma once

#include "record/record.h"

typedef struct {
	char *path;
	int fd; /* -1 until the first line */
} Results;

/* A number, for the start of a name, above that of every results file that the run has. */
unsigned results_next_round(const char *run);

Results results_open(const char *run, const char *name);
void results_clear(Results *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

bool results_append(Results *results, const cJSON *record, GError **error);

/* Give the record a verdict of `unmeasured` and its route, and append it. */
bool results_append_unmeasured(Results *results, cJSON *record, Reason reason, const char *message,
			       GError **error);
