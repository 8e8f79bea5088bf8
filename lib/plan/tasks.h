/* Makes the records that start a run. Each is written to stdout. */
#pragma once

#include "plan/scope.h"
#include "plan/since.h"

typedef struct {
	bool ignore_existing;
	double min_score;   /* negative for none */
	const Since *since; /* only what has changed; may be nullptr */
} PlanOptions;

/* One task per function in scope. Nothing is written if something that was named is at fault. */
bool plan_tests(const GPtrArray *scope, const PlanOptions *options, GError **error);

/* One record per test file, with its candidate. `targets` lists FILE#FUNCTION, or is nullptr. */
bool plan_given(const GPtrArray *scope, char **targets, const PlanOptions *options, GError **error);

/* The tasks of a plan file, checked and completed. Nothing is written unless all are sound. */
bool plan_from_file(const char *path, const PlanOptions *options, GError **error);

/* A record with the project, and a task that holds only the options. The caller owns it. */
cJSON *task_record_new(const Project *project, const char *id, const PlanOptions *options);

/* Set file, function and hash. */
void task_set_target(cJSON *task, const Function *function);

/* The whole record for a function, stopped if it is unreadable, or barren of mutants that count.
 * The caller owns it. */
cJSON *task_for_function(const Project *project, const Function *function, bool is_barren,
			 const char *test_path, const PlanOptions *options);
