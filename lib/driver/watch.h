/* Notices that a project changed under a run. */
#pragma once

#include "plan/ledger.h"

/* Fingerprint the run's projects, after settling what a driver that was stopped left behind. */
bool watch_begin(const Ledger *ledger, GError **error);

/*
 * Note the files that changed since watch_begin() in changes.json, and replace each verdict that
 * rests on one of them by project_changed. The ledger is out of date afterwards.
 */
bool watch_end(const Ledger *ledger, GError **error);

/* True if the source at this absolute path is not what the run planned for. */
bool watch_source_changed(const cJSON *sources, const char *path);
