#include "base/error.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define OWN_DOMAIN g_quark_from_static_string("sidecrew")

bool fail(GError **error, Reason reason, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(OWN_DOMAIN, (int)reason, format, arguments));
	va_end(arguments);
	return false;
}

Reason error_reason(const GError *error)
{
	return error->domain == OWN_DOMAIN ? (Reason)error->code : REASON_SYSTEM_ERROR;
}

int error_exit_status(const GError *error)
{
	Reason reason = error_reason(error);

	return reason_stops_run(reason) || reason == REASON_SYSTEM_ERROR ? EXIT_UNMEASURED
									 : EXIT_USAGE;
}

G_GNUC_PRINTF(1, 0) static void complain_valist(const char *format, va_list arguments)
{
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	g_autofree char *line = text_one_line(message, G_MAXINT);

	fprintf(stderr, "%s: %s\n", g_get_prgname() ? g_get_prgname() : "sidecrew", line);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	complain_valist(format, arguments);
	va_end(arguments);
}

void die(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	complain_valist(format, arguments);
	va_end(arguments);
	exit(status);
}
