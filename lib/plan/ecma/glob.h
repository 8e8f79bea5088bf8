/* The globs of JavaScript test runners: stars, classes, braces and groups such as ?(a|b). */
#pragma once

/* An anchored regular expression that matches the same paths. The caller frees it. */
char *glob_to_regex(const char *glob);
