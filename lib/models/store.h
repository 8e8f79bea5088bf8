/*
 * What is known of this machine's models and servers: pins, locks, baselines. It is under the XDG
 * state directory whatever $SIDECREW_DIR says, since runs that keep apart still share a server.
 */
#pragma once

/* The path of a file there. Nothing is created. The caller frees it. */
char *store_path(const char *name);

/* The same in a subfolder, for a key that is no file name. */
char *store_path_for(const char *folder, const char *key);
