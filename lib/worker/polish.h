/*
 * Makes a generated file look like the project's own, with the project's ESLint and Prettier: each
 * where it is both installed and configured. One jailed process serves a project's files in turn.
 */
#pragma once

#include "project/project.h"

/* Start loading the tools, if the project has any, without waiting for them. */
void polish_warm(const Project *project);

/*
 * Fix and format the candidate's test file. Sets candidate.polish to {tools, failure}, and
 * candidate.lint to the ESLint errors that remain. What a failing tool was given stays as it was.
 */
void polish_candidate(const Project *project, cJSON *record);

/* End the process. */
void polish_close(void);
