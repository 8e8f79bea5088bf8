#include "base/options.h"

#include "base/error.h"

#include <locale.h>
#include <string.h>

/* GLib leaves "--" in place when an operand after it starts with a dash. */
static void drop_separator(int *argc, char **argv)
{
	for (int i = 1; i < *argc; i++)
		if (strcmp(argv[i], "--") == 0) {
			memmove(argv + i, argv + i + 1, (size_t)(*argc - i) * sizeof *argv);
			--*argc;
			return;
		}
}

void options_parse(int *argc, char ***argv, const char *operands, const char *summary, ...)
{
	g_autoptr(GOptionContext) context = g_option_context_new(operands);
	g_autoptr(GError) error = nullptr;
	va_list tables;

	setlocale(LC_CTYPE, "C.UTF-8");
	g_option_context_set_summary(context, summary);
	va_start(tables, summary);
	for (const GOptionEntry *table; (table = va_arg(tables, const GOptionEntry *));)
		g_option_context_add_main_entries(context, table, nullptr);
	va_end(tables);
	if (!g_option_context_parse(context, argc, argv, &error))
		die(EXIT_USAGE, "%s; see '%s --help'", error->message, g_get_prgname());
	drop_separator(argc, *argv);
	if (!operands && *argc > 1)
		die(EXIT_USAGE, "unexpected argument '%s'; records come on standard input",
		    (*argv)[1]);
}
