/*
 * Each function's cases are chosen alone. Side by side some are needless, because the cases of a
 * caller also test what it calls.
 */
#pragma once

#include "toolchain/session.h"

/*
 * Take out of a merge's candidate each recorded case that is not the first to catch any of its
 * parts' `catches`. Other workers' files, and one that cannot be measured, stay as they are.
 */
void prune_merge(cJSON *record, Session *session);
