/*
 * The worker that gets tests out of a model, however small. It asks for a file, and keeps the cases
 * that hold. While mutants are left it asks once for more cases, and once for bare calls, whose
 * results builtin records.
 */
#pragma once

#include "worker/asker.h"
#include "worker/builtin.h"

/*
 * Give the record at that index a candidate, or stop it. After a bad answer it has both: a
 * candidate without files, which says who answered and at what cost. `with_builtin` lets builtin
 * try first, so that the model is asked only about what is left.
 */
void model_write_test(Asker *asker, const Assignment *assignment, guint index, bool with_builtin);

/* Give the record the first `prompt` instead, or stop it. Nothing is asked. */
void model_show_prompt(const Assignment *assignment, guint index);

/* End what the worker keeps running from one task to the next. */
void model_close(void);
