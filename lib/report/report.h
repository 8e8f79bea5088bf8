/* What the driver's commands print. Each returns the command's exit status. */
#pragma once

#include "plan/next.h"

typedef struct {
	bool json;    /* NDJSON and nothing else */
	bool skipped; /* report: only the tasks for which no candidate was made */
	bool writing; /* summary: the files are about to be written */
	int seconds;  /* summary: how long the run took */
} ReportOptions;

/* The end of `test`, `verify` and `resume`. */
int report_summary(const Ledger *ledger, const ReportOptions *options);

/* Every task with its verdict. */
int report_tasks(const Ledger *ledger, const ReportOptions *options);

/* The files that `apply` would write, and the possible bugs. */
int report_review(const Ledger *ledger, const ReportOptions *options);

/* The tasks that were routed to `escalate`. */
int report_escalated(const Ledger *ledger, const ReportOptions *options);

int report_status(const char *run, const ReportOptions *options);

/* The records on stdin, which no worker was asked about. */
int report_dry_run(const ReportOptions *options);
