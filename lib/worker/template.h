/* The templates in prompts/. */
#pragma once

#include "base/json.h"

/*
 * Replace each {{name}} by that string of `values`, in one pass: what a value holds is never read
 * as a template. The lines between {{#name}} and {{/name}} are kept only if that value is not
 * empty. A name that `values` lacks is an error. The caller frees the result.
 */
char *template_fill(const char *text, const cJSON *values, GError **error);
