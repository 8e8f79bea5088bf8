#include "base/lines.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

Lines lines_open(int fd)
{
	return (Lines){ .fd = fd, .buffer = g_string_new(nullptr) };
}

void lines_clear(Lines *lines)
{
	if (lines->buffer)
		g_string_free(g_steal_pointer(&lines->buffer), TRUE);
}

static bool take_buffered(Lines *lines, Line *line)
{
	GString *buffer = lines->buffer;
	char *text = buffer->str + lines->start;
	char *end = memchr(buffer->str + lines->scanned, '\n', buffer->len - lines->scanned);

	lines->scanned = end ? (size_t)(end + 1 - buffer->str) : buffer->len;
	if (!end && !(lines->ended && (lines->start < buffer->len || lines->overflowed)))
		return false;
	if (!end)
		end = buffer->str + buffer->len;
	*end = '\0';
	line->length = (size_t)(end - text);
	line->text = lines->overflowed || line->length > LINE_MAX_BYTES ? nullptr : text;
	lines->start = lines->scanned;
	lines->overflowed = false;
	lines->number++;
	return true;
}

static void drop_consumed(Lines *lines)
{
	if (lines->buffer->len - lines->start > LINE_MAX_BYTES) {
		lines->overflowed = true;
		lines->start = lines->buffer->len;
	}
	g_string_erase(lines->buffer, 0, (gssize)lines->start);
	lines->scanned -= lines->start;
	lines->start = 0;
}

/* False if nothing came in time. */
static bool fill(Lines *lines, int timeout_ms)
{
	struct pollfd wanted = { .fd = lines->fd, .events = POLLIN };
	char chunk[1 << 16];
	int ready = poll(&wanted, 1, timeout_ms);

	if (ready == 0)
		return false;
	ssize_t count = ready < 0 ? -1 : read(lines->fd, chunk, sizeof chunk);

	drop_consumed(lines);
	if (count > 0)
		g_string_append_len(lines->buffer, chunk, count);
	else if (count == 0 || (errno != EINTR && errno != EAGAIN))
		lines->ended = true;
	return true;
}

bool lines_next(Lines *lines, int timeout_ms, Line *line)
{
	while (!take_buffered(lines, line))
		if (lines->ended || !fill(lines, timeout_ms))
			return false;
	return true;
}
