/* Joins the surviving test files of one module into one. */
#pragma once

#include "base/json.h"

/*
 * Give a merge record a candidate made of its task.parts, or stop it. The file has one header
 * comment, the imports united, and each helper that parts share once. Whatever one part could
 * disturb in another (hooks, state, clashing names) moves into that part's describe, and describes
 * with the same title become one. Nothing here proves that the result works: the gate does.
 */
void merge_parts(cJSON *record);

/* Put an edited text in the place of that candidate's, without the imports that it left unused. */
void merge_revise(cJSON *record, const char *text);

/* Two files for the record's own task, joined in the same way; nullptr if one does not parse. */
char *merge_two(const cJSON *record, const char *first, const char *second);
