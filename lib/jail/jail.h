/*
 * Runs a project's or a candidate's code where it can do no harm. The tool sees the workspace with
 * some files laid over it, and may write there, but nothing that it writes outlives the jail.
 *
 * Under --no-jail the workspace appears at another path. So name its files relative to `dir`, in
 * arguments and in whatever is read back.
 */
#pragma once

#include "base/proc.h"

/* --no-jail, --expose PATH and --env NAME, for options_parse(). They hold for the whole process. */
extern const GOptionEntry jail_options[];

typedef struct {
	const char *workspace;   /* absolute and canonical */
	const char *dir;         /* where the tool starts: the workspace or a folder in it */
	const char *const *argv; /* argv[0] is absolute */
	const char *const *env;  /* NAME=VALUE, on top of a clean environment; may be nullptr */
	const char *const
		*read_only;     /* further absolute paths that the tool needs; may be nullptr */
	const GPtrArray *files; /* TextFile, relative to dir, laid over the view; may be nullptr */
	const char *shared_dir; /* a folder of FIFOs, read-only at its own path; may be nullptr */
	int heap_mb;            /* a heap that the tool is known to ask for, or 0 */
	bool channel;           /* as in ProcSpec */
} JailSpec;

typedef struct Jail Jail;

/* How jails are made for this workspace on this machine. Both words go in the record. */
typedef struct {
	const char *view;        /* "overlay" or "clone" */
	const char *confinement; /* "bubblewrap", "sandbox-exec" or "none" */
} JailKind;

/* Find the kind by trying it, once per process. Fails with REASON_NO_JAIL and the remedy. */
bool jail_choose(const char *workspace, JailKind *kind, GError **error);

Jail *jail_start(const JailSpec *spec, GError **error);

/*
 * For proc_wait(), the output and the channel. It belongs to the jail. A tool that a signal killed
 * counts as having exited with 128 plus that signal.
 */
Proc *jail_proc(Jail *jail);

/* The processor time used so far by the jail's processes, which other load does not inflate. */
long jail_cpu_ms(const Jail *jail);

/*
 * Fails, with the remedy, if the jail has outgrown its memory (REASON_OUT_OF_MEMORY), processes or
 * disk. Ask when a tool has ended without saying why.
 */
bool jail_check_bounds(const Jail *jail, GError **error);

/*
 * The files that were made, changed or removed in the view since it started, outside node_modules,
 * relative to `dir`. A laid file counts if its bytes differ. Cheap enough to call between tests.
 * The caller owns the array.
 */
GPtrArray *jail_written(const Jail *jail);

/* Kill every process in the jail and drop what it wrote. */
void jail_free(Jail *jail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jail, jail_free)

/*
 * A new private folder for files that live no longer than this process; one that a killed process
 * left behind is swept by a later call. The caller removes it and frees the name.
 */
char *jail_scratch_dir(GError **error);
