/* What a model is asked, for one task. */
#pragma once

#include "worker/builtin.h"

typedef enum {
	PROMPT_TEST,  /* prompts/test.txt and, on a retry, prompts/retry.txt */
	PROMPT_MORE,  /* the first of those, with the mutants that earlier cases have left */
	PROMPT_CALLS, /* prompts/calls.txt: calls without expectations */
} PromptKind;

/*
 * A record's `prompt`, which the caller owns, for an assignment of one function. Fails with
 * REASON_WORKER_DECLINED if no test could import that.
 */
cJSON *prompt_new(PromptKind kind, const Assignment *assignment, GError **error);
