/* What a test is measured against: its target functions, as they stand on disk, and their mutants.
 */
#pragma once

#include "mutant/mutant.h"
#include "project/project.h"

typedef struct {
	const Project *project;
	GPtrArray *sources; /* Source: each file that holds a target, once */
	GPtrArray *targets; /* Function; Mutant.target is an index into this */
	GPtrArray *mutants; /* Mutant; the same task always gives the same ids */
} Subject;

Subject *subject_new(const Project *project);

/*
 * Add a function and its mutants. Fails if it is gone or unreadable, or with REASON_STALE_TASK if
 * hash is not nullptr and no longer holds.
 */
bool subject_add(Subject *subject, const char *file, const char *function, const char *hash,
		 GError **error);

/* The subject of task.targets, a list of {file, function, hash}, or else of the task's own three.
 */
Subject *subject_of_record(const cJSON *record, GError **error);

void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* Put each source, with the switch in it, into an array of TextFile. */
void subject_put_switched(const Subject *subject, GPtrArray *files);

/* The same, with an edit to each target that changes nothing but its text. */
void subject_put_edited(const Subject *subject, GPtrArray *files);

/* The project that the driver has named ahead of its records, so that a stage can get ready; or
 * nullptr. */
const Project *subject_expected_project(void);
