/*
 * Errors are one line: the cause, then the remedy, in lower case with no full stop.
 * A function that can fail takes a GError whose code is a Reason, so that a stage can put it in
 * the record as it stands.
 */
#pragma once

#include "base/reason.h"

#include <glib.h>

enum {
	EXIT_DONE = 0,
	EXIT_REJECTED = 1,   /* never from a stage */
	EXIT_USAGE = 2,      /* flags, configuration or input */
	EXIT_UNMEASURED = 3, /* a missing tool, I/O, memory */
};

/* Set *error, unless error is nullptr. Returns false, for `return fail(...)`. */
bool fail(GError **error, Reason reason, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The reason given to fail(); REASON_SYSTEM_ERROR for an error that came from GLib. */
Reason error_reason(const GError *error);

/* EXIT_UNMEASURED if the machine is at fault, else EXIT_USAGE. */
int error_exit_status(const GError *error);

/* Print "program: message" as one line on stderr, with control characters made visible. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* complain(), then exit. */
[[noreturn]] void die(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
