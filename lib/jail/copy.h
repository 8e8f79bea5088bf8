/* Copies one file in the cheapest way that the system has. */
#pragma once

#include <sys/stat.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_ctim st_ctimespec
#define st_mtim st_mtimespec
#endif

/*
 * Make `to`, which must not exist, with the bytes, permissions and times of the regular file
 * `from`, whose status is given. False, with errno set, on failure.
 */
bool copy_file(const char *from, const char *to, const struct stat *status);
