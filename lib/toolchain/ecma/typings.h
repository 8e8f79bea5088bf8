/* The packages in node_modules/@types that the compiler reads without being asked. */
#pragma once

#include "project/tsconfig.h"

/*
 * A `types` option that leaves out those which are only modules: the compiler still finds each when
 * something imports it. nullptr if base makes its own choice, or the compiler reads none unasked.
 * The caller owns it.
 */
cJSON *typings_ambient(const Project *project, const Tsconfig *base);
