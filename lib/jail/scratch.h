/* More about the folders that jail_scratch_dir() makes. */
#pragma once

/* True if name, the last part of a path, is that of a scratch folder. */
bool scratch_is_named(const char *name);

/* Like tree_remove(), but also for folders whose permissions jailed code took away. */
void scratch_remove(const char *path);
