/* Checks that this machine, and one project on it, have what a run needs. */
#pragma once

#include <glib.h>

typedef enum {
	FINDING_OK,
	FINDING_FAILED,
	FINDING_NOT_CHECKED, /* it does not apply, or what it needs has failed */
} FindingState;

typedef struct {
	bool json;
	bool any_failed;
} Report;

/* Print one finding at once. For a failure, the detail gives the cause and the remedy. */
void report_add(Report *report, const char *check, FindingState state, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* jq, GNU parallel and git. */
void doctor_check_tools(Report *report);

/* bubblewrap, and a jail round that workspace. False if no jail can be had. */
bool doctor_check_jail(Report *report, const char *workspace);

/* The project at path, its jail, Node, compiler and runner, and that one of its tests loads. */
void doctor_check_project(Report *report, const char *path);
