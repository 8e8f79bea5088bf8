/*
 * cJSON without its traps. Getters take a dotted path ("task.file"), match case exactly, accept a
 * nullptr object, and return what belongs to that object.
 */
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

enum {
	JSON_MAX_DEPTH = 100 /* under jq's own limit, so that jq can read whatever a stage can */
};

/* Loop over the items of an array or object, which may be nullptr. */
#define json_each(item, list) for (cJSON *item = json_first(list); item; item = item->next)

cJSON *json_first(const cJSON *list);

/*
 * Parse length bytes, which must be followed by a NUL. Refuses what cJSON would silently change:
 * invalid UTF-8, \u0000, broken escapes, trailing text. Long integers are printed back unchanged.
 */
cJSON *json_parse(const char *text, size_t length, GError **error);

/* One line, with no newline. The caller frees it with g_free(). */
char *json_print(const cJSON *value);

/* A file that we wrote; nullptr if it is missing or broken. The caller owns the result. */
cJSON *json_read_file(const char *path);

/* As file_write(), on one line. */
bool json_write_file(const char *path, const cJSON *value, GError **error);

cJSON *json_get(const cJSON *object, const char *path);

/* nullptr if absent or not a string. */
const char *json_str(const cJSON *object, const char *path);

/* The fallback if absent or not a number. */
double json_number(const cJSON *object, const char *path, double fallback);
int json_int(const cJSON *object, const char *path, int fallback);

/* True only for a literal true. */
bool json_true(const cJSON *object, const char *path);

/* The number of items in the array at path; 0 if there is none. */
int json_count(const cJSON *object, const char *path);

/* True if an array, which may be nullptr, holds that integer. */
bool json_has_number(const cJSON *list, int number);

/* Setters replace any earlier value of key, which is not a path. json_set() adopts value. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
void json_set_number(cJSON *object, const char *key, double value);
void json_set_bool(cJSON *object, const char *key, bool value);

/* nullptr becomes null. Bytes that are not UTF-8 become U+FFFD. */
void json_set_str(cJSON *object, const char *key, const char *value);

/* Append a new object to array and return it. */
cJSON *json_append_object(cJSON *array);
void json_append_str(cJSON *array, const char *value);
