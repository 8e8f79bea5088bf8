/*
 * The models that can be served: those of config/models.json, and the user's own. An entry has
 *
 *   name, memory_mb     always
 *   repo, licence       for a model on Hugging Face
 *   match               patterns for its files there; the first that matches any is taken
 *   folder              for a local model, in place of repo
 *   revision, files     its pin: a commit or a hash, and [{path, size, sha256}]; or null
 *
 * Where config/models.json has no pin, the one made at the first download counts. The caller owns
 * whatever these functions return.
 */
#pragma once

#include "base/json.h"

/* An array of entries. */
cJSON *catalog_all(void);

/* nullptr for a name that is not there. A nullptr name is the default model. */
cJSON *catalog_find(const char *name);

/* The entry of that name or, failing that, a fresh one for the GGUF file or folder at that path. */
cJSON *catalog_resolve(const char *name, GError **error);

/* Hold later uses of this entry's name to its revision and files. */
bool catalog_pin(const cJSON *entry, GError **error);

/* The model's folder in the Hugging Face cache, which holds blobs/ and snapshots/. */
char *catalog_repo_folder(const cJSON *entry);

/* Where a file of a pinned entry is. nullptr asks for their folder. */
char *catalog_path(const cJSON *entry, const cJSON *file);

/* True if it is pinned, and each file is there. */
bool catalog_is_present(const cJSON *entry);

/* Read every file, and fail if one is not what the pin says. */
bool catalog_verify(const cJSON *entry, GError **error);

/* 0 until it is pinned. */
double catalog_bytes(const cJSON *entry);

/* True if free memory holds the model, with machine_spare_mb() left over. */
bool catalog_fits(const cJSON *entry);

/* The SHA-256 of a file of any size. */
char *catalog_hash_file(const char *path, GError **error);
