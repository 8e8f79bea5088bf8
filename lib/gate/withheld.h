/* Tells a test that fails for want of a dotenv file, which the jail hides, from one that is wrong.
 */
#pragma once

#include "project/project.h"

/*
 * Fails, with the remedy, if a hidden dotenv file sets a variable that the jail does not, and the
 * test's text or a project file that `source` or the test imports names it. No value is shown.
 */
bool withheld_check(const Project *project, const char *test_path, const char *test_text,
		    const char *source, GError **error);
