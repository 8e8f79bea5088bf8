/* The test that a model is shown as an example. It is always one that survives the gate. */
#pragma once

#include "worker/builtin.h"

/*
 * For an assignment of one function. If the plan gave the task an exemplar, fail unless it
 * survives. Otherwise give it builtin's test of an unlike function in the same file, if there is
 * one. The choice depends on no other task.
 */
bool exemplar_provide(const Assignment *assignment, GError **error);

/* Forget what has been tried. */
void exemplar_close(void);
