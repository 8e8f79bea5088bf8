#include "toolchain/link.h"

#include "base/error.h"
#include "base/file.h"
#include "jail/jail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Opened both ways, so that neither end waits for the other or sees it close between workers. */
static int open_fifo(const char *dir, const char *name)
{
	g_autofree char *path = g_build_filename(dir, name, nullptr);

	/* Jailed code may run as another user; the folder's parent keeps everyone else out. */
	if (mkfifo(path, 0600) < 0 || chmod(path, 0666) < 0)
		return -1;
	return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

Link *link_open(GError **error)
{
	char *dir = jail_scratch_dir(error);

	if (!dir)
		return nullptr;
	Link *link = g_new(Link, 1);

	*link = (Link){ .dir = dir,
			.events = lines_open(open_fifo(dir, "events")),
			.inbox_fd = open_fifo(dir, "inbox"),
			.unsent = g_string_new(nullptr) };
	if (link->events.fd >= 0 && link->inbox_fd >= 0)
		return link;
	fail(error, REASON_SYSTEM_ERROR, "cannot make a FIFO in '%s': %s", dir, g_strerror(errno));
	link_free(link);
	return nullptr;
}

void link_free(Link *link)
{
	if (link->events.fd >= 0)
		close(link->events.fd);
	if (link->inbox_fd >= 0)
		close(link->inbox_fd);
	lines_clear(&link->events);
	g_string_free(link->unsent, TRUE);
	tree_remove(link->dir);
	g_free(link->dir);
	g_free(link);
}

void link_flush(Link *link)
{
	ssize_t sent = write(link->inbox_fd, link->unsent->str, link->unsent->len);

	if (sent > 0)
		g_string_erase(link->unsent, 0, sent);
}

void link_send(Link *link, const cJSON *message)
{
	g_autofree char *text = json_print(message);

	g_string_append_c(g_string_append(link->unsent, text), '\n');
	link_flush(link);
}

cJSON *message_take(Lines *lines, const char *token)
{
	size_t skip = strlen(token);
	Line line;

	while (lines_next(lines, 0, &line)) {
		cJSON *message = line.text && g_str_has_prefix(line.text, token)
					 ? json_parse(line.text + skip, line.length - skip, nullptr)
					 : nullptr;

		if (message)
			return message;
	}
	return nullptr;
}
