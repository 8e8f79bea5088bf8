/* Prints for people. Nothing that passes through here can act on a terminal. */
#pragma once

#include "base/json.h"

/* One line on stdout, with every control character, newlines too, made visible. */
void show(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Text of any number of lines, each after `indent`. nullptr prints nothing. */
void show_block(const char *indent, const char *text);

/* An empty line, unless nothing has been shown since the last. */
void show_gap(void);

/* The way to root/file from the current folder. The caller frees it. */
char *shown_path(const char *root, const char *file);

/* The same for a record's id, or another path in it. */
char *shown_in(const cJSON *record, const char *file);

/* The string at path, or "". */
const char *field(const cJSON *object, const char *path);

/* "s", unless count is 1. */
const char *plural(int count);
