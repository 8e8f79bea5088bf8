/*
 * A run's folder, under the state directory. Beside what plan/ledger.h describes, it holds:
 *
 *   run.json       the format, the command, and where and when it was given
 *   options        what the stages are to be given, for `resume`
 *   driver.lock    held by the driver alone: lanes stop when it is free
 *   lanes.lock     held by the driver and its lanes: nothing of the run is left when it is free
 *   pid            the driver's
 *   sources.json   the hash of each source when it was planned
 *   before.json    the projects' fingerprints, until they are compared
 *   changes.json   the files that changed while it ran
 *   tally.json     its counts, once the driver has ended it
 *   jails/         the kind of jail that works, which is found anew whenever the run is taken up
 *   spent.json     what answers have cost: see models/budget.h
 *   slow.json      how long the model has been slow: see models/pace.h
 *   anchor.lock, yield.lock    see driver/throttle.h
 *   shards/, log/
 */
#pragma once

#include "plan/ledger.h"

enum {
	RUN_FORMAT = 1,
	RUN_DRIVER_FD = 8, /* where the driver has opened driver.lock */
	RUN_LANES_FD = 9,  /* and lanes.lock */
};

/* Make the folder of a run of this command. The caller frees its path. */
char *run_create(const char *command, GError **error);

/*
 * The folder of the run with this name or path; for nullptr, of this project's latest run, or
 * latest of `command` if that is not nullptr. The caller frees it.
 */
char *run_find(const char *name, const char *command, GError **error);

/* Make this the latest run of the project at root; nullptr is that of the current folder. */
bool run_set_latest(const char *run, const char *root, GError **error);

/* A JSON file of the run, which the caller owns, or nullptr. */
cJSON *run_read(const char *run, const char *name);

bool run_write(const char *run, const char *name, const cJSON *value, GError **error);

/* file_write(), with the remedy for a state folder that cannot be written. */
bool run_write_text(const char *path, const char *text, GError **error);

void run_remove(const char *run, const char *name);

/* Make an empty folder there, if that can be done. */
void run_renew_folder(const char *run, const char *name);

/* True if the run gates given tests. */
bool run_is_verify(const char *run);

/* Lock the two descriptors for the parent process, unless another driver has the run. */
bool run_lock(const char *run, GError **error);

/* True while a driver has the run. */
bool run_is_driven(const char *run);

/* Ask the driver to stop, and wait until it and its lanes have. */
bool run_cancel(const char *run, GError **error);
