/* Reads lines from a descriptor without ever blocking on half of one, or holding an endless one. */
#pragma once

#include <glib.h>

enum {
	LINE_MAX_BYTES = 32 << 20
};

typedef struct {
	int fd;
	bool ended;  /* the other side has closed */
	long number; /* of the line last returned, from 1 */
	GString *buffer;
	size_t start;   /* of the next line in buffer */
	size_t scanned; /* how far buffer is known to hold no newline */
	bool overflowed;
} Lines;

typedef struct {
	char *text; /* without its newline; valid until the next call. nullptr if it was too long */
	size_t length;
} Line;

Lines lines_open(int fd);

/* Frees the buffer. The descriptor stays open. */
void lines_clear(Lines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

/* The next line. False at the end, or if none came in timeout_ms of silence (-1: no limit). */
bool lines_next(Lines *lines, int timeout_ms, Line *line);
