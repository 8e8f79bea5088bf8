/* Turns statements that are written on one line, with double quotes, into tidy text in a style. */
#pragma once

#include "inputs/arena.h"
#include "worker/preamble.h"

/* Append one statement, broken at its brackets where it is too long. `ending` follows it. */
void layout_append(GString *out, const Style *style, int depth, const char *code,
		   const char *ending);

/* Append one line as it is, but for the quotes. */
void layout_line(GString *out, const Style *style, int depth, const char *code);

/* The code with each free name in it replaced by what `rename` gives, unless that is nullptr. */
const char *code_rename(Arena *arena, const char *code,
			const char *(*rename)(const char *name, void *data), void *data);

/* The code with `{ a }` for `{ a: a }`. */
const char *code_shorten(Arena *arena, const char *code);
