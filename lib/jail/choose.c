/* Finds the best way to make a jail by trying each. */
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/policy.h"
#include "jail/remedy.h"
#include "jail/scratch.h"
#include "jail/start.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
	TRIAL_S = 60,
	CAUSE_CHARS = 120,
};

static const Method unconfined = { .confinement = CONFINE_NOTHING };

/* Best first. */
static const Method methods[] = {
#ifdef __APPLE__
	{ .confinement = CONFINE_SEATBELT },
#else
	{ .confinement = CONFINE_BUBBLEWRAP, .user_namespace = true, .overlay = true },
	{ .confinement = CONFINE_BUBBLEWRAP, .user_namespace = true },
	/* AppArmor may allow a namespace to bubblewrap alone. */
	{ .confinement = CONFINE_BUBBLEWRAP },
#endif
};

static bool runs_in(const Method *method, const char *workspace, GError **error)
{
	JailSpec spec = { .workspace = workspace,
			  .dir = workspace,
			  .argv = STRINGS("/bin/sh", "-c", ":") };
	g_autoptr(Jail) jail = jail_start_by(method, &spec, error);

	if (!jail)
		return false;
	Proc *proc = jail_proc(jail);

	proc_wait(proc, TRIAL_S);
	return (proc->end == PROC_EXITED && proc->status == 0) ||
	       fail(error, REASON_NO_JAIL, "%s",
		    proc->output->len ? proc->output->str : "a trial ended without a word");
}

/* A clone can be made of anything, so an empty folder stands in for the workspace. */
static bool works(const Method *method, const char *workspace, GError **error)
{
	if (method->overlay)
		return runs_in(method, workspace, error);
	g_autofree char *empty = jail_scratch_dir(error);

	if (!empty)
		return false;
	bool worked = runs_in(method, empty, error);

	scratch_remove(empty);
	return worked;
}

static void explain(const GError *cause, GError **error)
{
	g_autofree char *said = text_one_line(cause->message, CAUSE_CHARS);
	bool missing = g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);

	if (!missing && error_reason(cause) != REASON_NO_JAIL)
		fail(error, REASON_NO_JAIL, "cannot make a jail: %s", cause->message);
	else
		fail(error, REASON_NO_JAIL,
		     "cannot make a jail (%s); %s, or pass --no-jail to run the code unconfined",
		     missing ? "bwrap is not on the PATH" : said,
		     missing ? "install bubblewrap" : remedy_for_no_jail("/"));
}

static const Method *find_method(const char *workspace, GError **error)
{
	const Method *method = methods, *last = &methods[G_N_ELEMENTS(methods) - 1];
	bool clone_wanted = policy_wants_clone();
	g_autoptr(GError) cause = nullptr;

	for (; method < last; method++)
		if (!(method->overlay && clone_wanted) && works(method, workspace, nullptr))
			return method;
	if (works(last, workspace, &cause))
		return last;
	explain(cause, error);
	return nullptr;
}

/* The file in which the stages of a run share their choice for a workspace, locked; else -1. */
static int open_shared_choice(const char *workspace)
{
	const char *run = g_getenv("SIDECREW_RUN");
	g_autofree char *hash = text_hash(workspace, strlen(workspace));
	g_autofree char *path = run ? g_build_filename(run, "jails", hash, nullptr) : nullptr;
	int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;

	if (fd >= 0)
		flock(fd, LOCK_EX);
	return fd;
}

/* Only the first stage of a run to ask pays for the trials. */
static const Method *share_method(const char *workspace, GError **error)
{
	int fd = open_shared_choice(workspace);
	char digit = 0;
	bool is_known = fd >= 0 && read(fd, &digit, 1) == 1 && digit >= '0' &&
			digit < '0' + (int)G_N_ELEMENTS(methods);
	const Method *method = is_known ? &methods[digit - '0'] : find_method(workspace, error);

	if (fd < 0)
		return method;
	if (method && !is_known)
		fd_write(fd, &(char){ (char)('0' + (method - methods)) }, 1);
	close(fd);
	return method;
}

static const Method *method_for(const char *workspace, GError **error)
{
	static GHashTable *chosen;

	if (!policy_check(error))
		return nullptr;
	if (policy_unconfined())
		return &unconfined;
	if (!chosen)
		chosen = g_hash_table_new(g_str_hash, g_str_equal);
	const Method *method = g_hash_table_lookup(chosen, workspace);

	if (!method && (method = share_method(workspace, error)))
		g_hash_table_insert(chosen, g_strdup(workspace), (void *)method);
	return method;
}

bool jail_choose(const char *workspace, JailKind *kind, GError **error)
{
	static const char *const words[] = { [CONFINE_NOTHING] = "none",
					     [CONFINE_BUBBLEWRAP] = "bubblewrap",
					     [CONFINE_SEATBELT] = "sandbox-exec" };
	const Method *method = method_for(workspace, error);

	if (!method)
		return false;
	*kind = (JailKind){ method->overlay ? "overlay" : "clone", words[method->confinement] };
	return true;
}

Jail *jail_start(const JailSpec *spec, GError **error)
{
	const Method *method = method_for(spec->workspace, error);

	return method ? jail_start_by(method, spec, error) : nullptr;
}
