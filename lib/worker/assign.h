/* The part of sc-gen that is the same for every worker: find what is worth testing, and ask. */
#pragma once

#include "worker/builtin.h"

typedef struct {
	/* As builtin_write_tests(). It may call stage_release() on a record that is complete. */
	void (*write_tests)(const Assignment *assignment, void *data);

	bool runs_code; /* it uses Assignment.session, so the runner is worth starting early */
	unsigned seed;
	void *data;
} Worker;

/*
 * Serve a batch of tasks, none of which is stopped or has a candidate. They share a compiler call,
 * and consecutive tasks of one module share a pass of the project's tests and an Assignment. A task
 * that is stale, has no mutant that could count, or has none left to catch is stopped; the rest
 * gain `existing`, unless they ignore it. Each module's records are released as they are finished.
 */
void assign_tasks(GPtrArray *records, const Worker *worker);

/* The index at which the last group starts, among records that may be stopped. */
guint assign_last_group(const GPtrArray *records);

/* The runner that assign_tasks() keeps between batches, and how to end it. */
Session *assign_session(const Project *project);
void assign_close(void);
