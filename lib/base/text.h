/* Small helpers for strings and arrays that GLib lacks. The caller frees every result. */
#pragma once

#include <glib.h>
#include <string.h>

/*
 * Loop over a GPtrArray of pointers to Type, none of which is nullptr. `array` is evaluated once,
 * and must not grow meanwhile.
 */
#define array_each(Type, item, array)                                                              \
	for (Type * item, *item##_list = array_untyped(array),                                     \
			  **item##_at = array_first(item##_list);                                  \
	     array_holds((void *)item##_list, (void *)item##_at) && (item = *item##_at);           \
	     item##_at++)

/* One `for` declares variables of one type, so array_each() keeps the array in a Type pointer. */
static inline void *array_untyped(const GPtrArray *array)
{
	return (void *)array;
}

static inline void *array_first(const void *array)
{
	return ((const GPtrArray *)array)->pdata;
}

static inline bool array_holds(const GPtrArray *array, void *const *place)
{
	return place && place < array->pdata + array->len;
}

/* A nullptr-terminated list of strings, in place. */
#define STRINGS(...) ((const char *const[]){ __VA_ARGS__, nullptr })

/* Equality that is false if either is nullptr. */
bool text_is(const char *text, const char *other);

/* True if text, which may be nullptr, is one of the nullptr-terminated choices. */
bool text_in(const char *text, const char *const *choices);

/*
 * Text that is safe to show on a terminal: valid UTF-8 on one line, white space folded, colour
 * codes dropped, other control characters escaped, and cut to max_chars with an ellipsis.
 */
char *text_one_line(const char *text, int max_chars);

/* The same of the last line that is not blank. */
char *text_last_line(const char *text, int max_chars);

/* The SHA-256 of text, in hexadecimal. */
char *text_hash(const char *text, size_t length);
