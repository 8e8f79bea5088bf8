/* What a model is asked, for one task. */
#pragma once

#include "worker/builtin.h"

/*
 * The prompt for the record and target at that index of the assignment, from prompts/test.txt and,
 * on a retry, prompts/retry.txt. Fails with REASON_WORKER_DECLINED if no test could import the
 * function. The caller frees it.
 */
char *prompt_for_test(const Assignment *assignment, guint index, GError **error);

/* A rough count, for any model: source code runs to about three and a half bytes a token. */
int prompt_estimate_tokens(const char *prompt);
