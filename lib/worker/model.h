/* The worker that asks a model, through an sc-ask that it starts on first use. */
#pragma once

#include "worker/builtin.h"
#include "worker/server.h"

typedef struct Model Model;

/* The server is borrowed. */
Model *model_new(const Server *server);

void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/*
 * Give the record at that index a candidate, or stop it. After a bad answer it has both: a
 * candidate without files, which says who answered and at what cost.
 */
void model_write_test(Model *model, const Assignment *assignment, guint index);

/* Give the record `prompt` instead, or stop it. Nothing is asked. */
void model_show_prompt(const Assignment *assignment, guint index);
