/* Command lines of the C programs. */
#pragma once

#include <glib.h>

/*
 * Name the program and parse its options, leaving the operands in argv. `operands` describes them
 * for --help; if it is nullptr there must be none. Tables of options follow, ended by nullptr. Use
 * G_OPTION_ARG_FILENAME for text, which is then passed on byte for byte in any locale.
 * Exits on --help or bad usage.
 */
void options_parse(int *argc, char ***argv, const char *operands, const char *summary,
		   ...) G_GNUC_NULL_TERMINATED;
