/* Memory that is freed all at once, so that values can share their parts freely. */
#pragma once

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed. */
void *arena_alloc(Arena *arena, size_t size);

/* Adopt what GLib allocated, which may be nullptr, and return it. */
void *arena_keep(Arena *arena, void *memory);

/* A copy of text, which may be nullptr. */
const char *arena_text(Arena *arena, const char *text);
const char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An empty array, and an empty table with strings for keys. Neither owns what it holds. */
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_table(Arena *arena);

/* The list under key in such a table, which is made if there is none. */
GPtrArray *arena_list_at(Arena *arena, GHashTable *table, const char *key);

/* True if a list of strings, which may be nullptr, holds this one. */
gboolean list_has_text(const GPtrArray *list, const char *text);

/* Append a string to a list unless it is there. */
void list_add_text(GPtrArray *list, const char *text);
