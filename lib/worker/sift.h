/* Keeps the cases of a model's file that the gate would take, and that add to the project's suite.
 */
#pragma once

#include "gate/subject.h"

/*
 * The surviving rehearsal (gate/rehearsal.h) of what is left of the text, which the caller owns; or
 * nullptr. An expectation that the code does not meet is added to the record's `possible_bugs`.
 */
cJSON *sift_cases(cJSON *record, const Subject *subject, const char *text);
