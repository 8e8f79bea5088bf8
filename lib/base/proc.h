/* The one way to start a child: by argv, in its own process group, with /dev/null as stdin. */
#pragma once

#include <glib.h>
#include <sys/types.h>

enum {
	PROC_CHANNEL_FD = 3,
	PROC_MAX_OUTPUT = 16 << 20,
};

typedef struct {
	const char *const *argv;         /* argv[0] is looked up on our own PATH */
	const char *dir;                 /* nullptr: ours */
	const char *const *env;          /* nullptr: ours */
	bool channel;                    /* give the child a socket as descriptor PROC_CHANNEL_FD */
	void (*before_exec)(void *data); /* runs in the child */
	void *data;
} ProcSpec;

typedef enum {
	PROC_RUNNING,
	PROC_EXITED,    /* status is the exit status */
	PROC_SIGNALLED, /* status is the signal */
	PROC_TIMED_OUT,
} ProcEnd;

typedef struct {
	pid_t pid;
	int channel_fd;  /* our end of the socket, or -1 */
	int output_fd;   /* readable when proc_drain() has work; -1 once closed */
	GString *output; /* stdout and stderr together, up to PROC_MAX_OUTPUT */
	bool output_cut; /* there was more */
	ProcEnd end;
	int status;
} Proc;

/* The child's group is killed if we exit, or die of INT, TERM, HUP or PIPE. */
Proc *proc_start(const ProcSpec *spec, GError **error);

/* Collect the output that is waiting, without blocking. */
void proc_drain(Proc *proc);

/* Collect output until the child ends; kill its group then, or after timeout_s. Sets proc->end. */
void proc_wait(Proc *proc, int timeout_s);

/* Kill the child's group if it still runs, and free it. */
void proc_free(Proc *proc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proc, proc_free)

/* Let the child outlive us, and free it. It must not write to our pipe. */
void proc_detach(Proc *proc);

/* The output of a short trusted command, run in dir; nullptr unless it exits with 0. */
GString *proc_output(const char *dir, const char *const *argv);
