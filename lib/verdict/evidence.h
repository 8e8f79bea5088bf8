/* Checks that a record which no stage stopped holds the whole evidence of the gate. */
#pragma once

#include "base/json.h"

/* What is missing from the evidence or contradicts the rest, as a phrase; nullptr if nothing does.
 */
const char *evidence_flaw(const cJSON *record);

/* The entry of mutation.mutants with this id, or nullptr. */
const cJSON *evidence_mutant(const cJSON *record, int id);
