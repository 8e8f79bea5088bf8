#include "inputs/arena.h"

struct Arena {
	GPtrArray *blocks, *lists, *tables;
};

Arena *arena_new(void)
{
	Arena *arena = g_new(Arena, 1);

	*arena = (Arena){
		.blocks = g_ptr_array_new_with_free_func(g_free),
		.lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
		.tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
	};
	return arena;
}

void arena_free(Arena *arena)
{
	if (!arena)
		return;
	g_ptr_array_unref(arena->tables);
	g_ptr_array_unref(arena->lists);
	g_ptr_array_unref(arena->blocks);
	g_free(arena);
}

void *arena_keep(Arena *arena, void *memory)
{
	if (memory)
		g_ptr_array_add(arena->blocks, memory);
	return memory;
}

void *arena_alloc(Arena *arena, size_t size)
{
	return arena_keep(arena, g_malloc0(MAX(size, 1)));
}

const char *arena_text(Arena *arena, const char *text)
{
	return arena_keep(arena, g_strdup(text));
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = g_strdup_vprintf(format, arguments);

	va_end(arguments);
	return arena_keep(arena, text);
}

GPtrArray *arena_list(Arena *arena)
{
	GPtrArray *list = g_ptr_array_new();

	g_ptr_array_add(arena->lists, list);
	return list;
}

GHashTable *arena_table(Arena *arena)
{
	GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

	g_ptr_array_add(arena->tables, table);
	return table;
}

GPtrArray *arena_list_at(Arena *arena, GHashTable *table, const char *key)
{
	GPtrArray *list = g_hash_table_lookup(table, key);

	if (!list) {
		list = arena_list(arena);
		g_hash_table_insert(table, (void *)arena_text(arena, key), list);
	}
	return list;
}

gboolean list_has_text(const GPtrArray *list, const char *text)
{
	return list && text &&
	       g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, nullptr);
}

void list_add_text(GPtrArray *list, const char *text)
{
	if (text && !list_has_text(list, text))
		g_ptr_array_add(list, (void *)text);
}
