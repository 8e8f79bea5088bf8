/* Which program serves a model, and with what command line. */
#pragma once

#include "base/json.h"

typedef struct {
	int port;
	int context; /* in tokens */
	int threads; /* 0: the program's own choice */
} LaunchOptions;

/*
 * The command that serves a catalog entry on loopback; the caller frees it. GGUF goes to
 * llama-server. Safetensors go to mlx_lm.server if there is one, and are otherwise converted once,
 * by llama.cpp's own script. Fails, with the remedy, if a program is missing.
 */
GStrv launch_command(const cJSON *entry, const LaunchOptions *options, GError **error);

/* The environment for that command. The caller frees it. */
GStrv launch_environment(void);
