#include "models/serve.h"

#include "base/error.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/proc.h"
#include "base/text.h"
#include "models/catalog.h"
#include "models/chat.h"
#include "models/served.h"
#include "models/store.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>

enum {
	POLLS_PER_SECOND = 10,
	LOAD_TIMEOUT_S = 600,
	STOP_TIMEOUT_S = 10,
	MAX_QUOTED_CHARS = 300,
};

typedef struct {
	Lock lock;
	const char *log_path;
} Inheritance;

static bool check_present(const cJSON *entry, GError **error)
{
	if (catalog_is_present(entry))
		return true;
	if (!json_str(entry, "repo"))
		return fail(error, REASON_BAD_TASK,
			    "%s is no longer in '%s'; give its new path to 'sidecrew models pull'",
			    json_str(entry, "name"), json_str(entry, "folder"));
	return fail(error, REASON_BAD_TASK, "%s is not here yet; run 'sidecrew models pull %s'",
		    json_str(entry, "name"), json_str(entry, "name"));
}

/* An entry that was given by its path has just been read, so its revision tells. */
static bool check_pin(const cJSON *entry, const char *given, bool allow_unpinned, GError **error)
{
	const char *name = json_str(entry, "name");
	g_autoptr(cJSON) pin = catalog_find(name);

	if (pin && (!given || text_is(given, name)))
		return catalog_verify(entry, error);
	return allow_unpinned || text_is(json_str(pin, "revision"), json_str(entry, "revision")) ||
	       fail(error, REASON_BAD_TASK,
		    "'%s' %s; pin it with 'sidecrew models pull', or give --allow-unpinned", given,
		    pin ? "has changed since it was pinned" : "is not pinned");
}

static bool wait_for_memory(const cJSON *entry, bool wait, GError **error)
{
	int need = json_int(entry, "memory_mb", 0), spare = machine_spare_mb();
	bool could_fit = need + spare <= machine_memory_mb();

	if (catalog_fits(entry))
		return true;
	g_autofree char *lack =
		g_strdup_printf("%s needs %d MB and %d MB to spare, and %d MB are free",
				json_str(entry, "name"), need, spare, machine_free_mb());

	if (!wait || !could_fit)
		return fail(error, REASON_SYSTEM_ERROR,
			    "%s; %schoose one that 'sidecrew models' says fits", lack,
			    could_fit ? "give --wait, or " : "");
	complain("%s; waiting", lack);
	while (!catalog_fits(entry))
		g_usleep(G_USEC_PER_SEC);
	return true;
}

/* A port that is taken must be refused here: its owner would answer in our server's place. */
static bool choose_port(int *port, GError **error)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_port = htons((uint16_t)*port),
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof address;
	int fd = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
	bool bound = fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
		     bind(fd, (struct sockaddr *)&address, size) == 0 &&
		     getsockname(fd, (struct sockaddr *)&address, &size) == 0;

	if (!bound)
		fail(error, REASON_BAD_TASK, "cannot listen on port %d: %s; give another --port",
		     *port, g_strerror(errno));
	if (fd >= 0)
		close(fd);
	*port = ntohs(address.sin_port);
	return bound;
}

static void inherit(void *data)
{
	const Inheritance *inheritance = data;
	int log = open(inheritance->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (log >= 0) {
		dup2(log, STDOUT_FILENO);
		dup2(log, STDERR_FILENO);
	}
	fcntl(inheritance->lock, F_SETFD, 0);
}

static Proc *start_server(GStrv command, const char *log_path, GError **error)
{
	g_auto(Lock) lock = served_claim(error);
	g_auto(GStrv) env = launch_environment();

	if (lock == NO_LOCK)
		return nullptr;
	return proc_start(&(ProcSpec){ .argv = (const char *const *)command,
				       .env = (const char *const *)env,
				       .before_exec = inherit,
				       .data = &(Inheritance){ lock, log_path } },
			  error);
}

static bool fail_to_load(const cJSON *served, const char *log_path, GError **error)
{
	g_autofree char *log = file_read(log_path, nullptr);
	g_autofree char *complaint = text_last_line(log ? log : "", MAX_QUOTED_CHARS);

	return fail(error, REASON_SYSTEM_ERROR, "%s ended (%s); see '%s'",
		    json_str(served, "program"), complaint, log_path);
}

/* A port that answers proves little: mlx_lm.server loads its model at the first request. */
static bool wait_for_token(const cJSON *served, const char *log_path, GError **error)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)LOAD_TIMEOUT_S * G_USEC_PER_SEC;
	g_autoptr(Server) server = server_from_served(served);
	g_autoptr(Chat) chat = chat_new(server);

	server->caches = false;
	for (;;) {
		g_autoptr(GError) failure = nullptr;
		g_autoptr(cJSON) answer = chat_ask(chat, "Say hello.", 1, &failure);

		if (answer)
			return true;
		g_usleep(G_USEC_PER_SEC / POLLS_PER_SECOND);
		if (!served_is_alive())
			return fail_to_load(served, log_path, error);
		if (!chat_was_early(chat) || g_get_monotonic_time() > deadline)
			return fail(error, REASON_SYSTEM_ERROR,
				    "the model produced no token (log: '%s'): %s", log_path,
				    failure->message);
	}
}

static cJSON *describe(const cJSON *entry, const char *program, int port, pid_t pid)
{
	g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d/v1", port);
	cJSON *served = cJSON_CreateObject();

	json_set_str(served, "model", json_str(entry, "name"));
	json_set_str(served, "revision", json_str(entry, "revision"));
	json_set_str(served, "program", program);
	json_set_str(served, "url", url);
	json_set_number(served, "pid", pid);
	json_set_bool(served, "ready", false);
	return served;
}

static cJSON *run_server(const cJSON *entry, const LaunchOptions *options, GError **error)
{
	g_autofree char *log_path = store_path("server.log");
	g_auto(GStrv) command = launch_command(entry, options, error);
	g_autoptr(Proc) process = command ? start_server(command, log_path, error) : nullptr;

	if (!process)
		return nullptr;
	g_autoptr(cJSON) served = describe(entry, command[0], options->port, process->pid);

	if (!served_write(served, error) || !wait_for_token(served, log_path, error))
		return nullptr;
	json_set_bool(served, "ready", true);
	if (!served_write(served, error))
		return nullptr;
	proc_detach(g_steal_pointer(&process));
	return g_steal_pointer(&served);
}

static cJSON *keep_serving(const cJSON *served, const cJSON *entry, GError **error)
{
	if (json_true(served, "ready") &&
	    text_is(json_str(served, "model"), json_str(entry, "name")) &&
	    text_is(json_str(served, "revision"), json_str(entry, "revision")))
		return cJSON_Duplicate(served, true);
	fail(error, REASON_BAD_TASK, "%s is being %s; run 'sidecrew serve --stop' first",
	     json_str(served, "model"), json_true(served, "ready") ? "served" : "loaded");
	return nullptr;
}

cJSON *serve_start(const char *name, ServeOptions options, GError **error)
{
	g_autoptr(cJSON) entry = catalog_resolve(name, error), served = served_read();

	if (!entry)
		return nullptr;
	if (served)
		return keep_serving(served, entry, error);
	if (!check_present(entry, error) ||
	    !check_pin(entry, name, options.allow_unpinned, error) ||
	    !wait_for_memory(entry, options.wait, error) ||
	    !choose_port(&options.launch.port, error))
		return nullptr;
	return run_server(entry, &options.launch, error);
}

static bool ends_on(pid_t pid, int signal_number)
{
	kill(-pid, signal_number);
	for (int polls = 0; polls < STOP_TIMEOUT_S * POLLS_PER_SECOND && served_is_alive(); polls++)
		g_usleep(G_USEC_PER_SEC / POLLS_PER_SECOND);
	return !served_is_alive();
}

bool serve_stop(const cJSON *served, GError **error)
{
	pid_t pid = json_int(served, "pid", 0);

	return (pid > 1 && (ends_on(pid, SIGTERM) || ends_on(pid, SIGKILL))) ||
	       fail(error, REASON_SYSTEM_ERROR, "process %ld does not stop; end it by hand",
		    (long)pid);
}
