/* Variables that a test script sets. An `env` is a list of NAME=VALUE, as for g_environ_setenv().
 */
#pragma once

#include <glib.h>

/* The length of the name in NAME=VALUE; 0 if word is no assignment. */
size_t env_name_length(const char *word);

/*
 * Fill in $NAME, ${NAME} and ${NAME:-default} from env. Our own environment is never read: it may
 * hold secrets. A name that env lacks gives nothing, and sets *unknown. The caller frees the
 * result.
 */
char *env_expand(char **env, const char *text, bool *unknown);

typedef struct {
	bool override; /* replace variables that are set already */
	bool expand;   /* apply env_expand() to values */
} DotenvRules;

/* Add the variables in the text of a dotenv file. */
void dotenv_apply(char ***env, const char *text, DotenvRules rules);
