/*
 * Tries drafts as the gate will try the file, so that one bad case does not cost a function all
 * of its cases. A module's drafts are tried together, since each try has a fixed cost.
 */
#pragma once

#include "worker/builtin/draft.h"

/*
 * For each Draft, nullptr if it compiles and passes everywhere, or else why not. A draft that the
 * compiler refuses is given casts where they help. The list owns its strings.
 */
GPtrArray *drafts_vet(Explorer *explorer, const GPtrArray *drafts);
