#include "worker/dialogue.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

enum {
	DRAIN_EVERY_MS = 100,
	MAX_QUOTED_CHARS = 300,
};

/* A child that has died, or does not read, must neither kill us by SIGPIPE nor block us. */
static bool send_line(Proc *proc, const cJSON *question, gint64 deadline)
{
	g_autofree char *json = json_print(question);
	g_autofree char *line = g_strconcat(json, "\n", nullptr);
	const char *end = line + strlen(line);

	for (const char *at = line; at < end;) {
		struct pollfd room = { .fd = proc->channel_fd, .events = POLLOUT };

		poll(&room, 1, DRAIN_EVERY_MS);
		ssize_t count = send(room.fd, at, (size_t)(end - at), MSG_NOSIGNAL | MSG_DONTWAIT);

		if ((count < 0 && errno != EAGAIN && errno != EINTR) ||
		    g_get_monotonic_time() > deadline)
			return false;
		at += MAX(count, 0);
		proc_drain(proc);
	}
	return true;
}

static cJSON *receive(Proc *proc, Lines *replies, gint64 deadline)
{
	Line line;

	while (!lines_next(replies, DRAIN_EVERY_MS, &line)) {
		proc_drain(proc);
		if (replies->ended || g_get_monotonic_time() > deadline)
			return nullptr;
	}
	return line.text ? json_parse(line.text, line.length, nullptr) : nullptr;
}

cJSON *dialogue_ask(Proc *proc, Lines *replies, const cJSON *question, int timeout_s,
		    GError **error)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)timeout_s * G_USEC_PER_SEC;
	cJSON *reply =
		send_line(proc, question, deadline) ? receive(proc, replies, deadline) : nullptr;

	if (reply)
		return reply;
	proc_drain(proc);
	g_autofree char *output = text_one_line(proc->output->str, MAX_QUOTED_CHARS);

	if (g_get_monotonic_time() > deadline)
		fail(error, REASON_WORKER_FAILED, "no reply in %d s", timeout_s);
	else
		fail(error, REASON_WORKER_FAILED, "%s",
		     *output ? output : "it ended without a reply");
	return nullptr;
}
