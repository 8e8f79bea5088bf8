/* Functions that the parser swallowed while it got past an error. */
#pragma once

#include "syntax/source.h"

/* Add an unreadable Function for each, and keep the array in the order of the text. */
void find_lost_functions(const Source *source, GPtrArray *functions);
