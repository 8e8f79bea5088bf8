/* Changes to a function's Cases that catch nothing more, and make them easier to follow. */
#pragma once

#include "worker/builtin/choose.h"

/* Make two of a case that calls its function twice, if neither call needs the other. */
void cases_split(const Search *search, GPtrArray *cases, guint room);

/* Where a case sits on a boundary, move another one to just across it: 4999 beside 5000. */
void cases_close_in(const Search *search, GPtrArray *cases);

/* Where none could be moved there, add one. Of all cases, only such a one has no duty of its own.
 */
void cases_add_far_sides(const Search *search, GPtrArray *cases, guint room);
