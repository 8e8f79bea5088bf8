#include "models/catalog.h"

#include "base/error.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/text.h"
#include "models/store.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#define FIRST_SHARD "-00001-of-"

enum {
	/* A served model takes its weights, and a context that grows with them. */
	MEMORY_PERCENT_OF_SIZE = 125,
	MEMORY_BESIDE_MB = 512,
};

static char *pin_path(const char *name)
{
	g_autofree char *relative = g_build_filename("pins", name, nullptr);

	return store_path(relative);
}

static cJSON *entry_named(const cJSON *entries, const char *name)
{
	json_each (entry, entries)
		if (name ? text_is(json_str(entry, "name"), name) : json_true(entry, "default"))
			return entry;
	return nullptr;
}

static void take_pin(cJSON *entries, const cJSON *pin)
{
	cJSON *listed = entry_named(entries, json_str(pin, "name"));

	if (!listed) {
		cJSON_AddItemToArray(entries, cJSON_Duplicate(pin, true));
	} else if (!json_str(listed, "revision") &&
		   text_is(json_str(listed, "repo"), json_str(pin, "repo"))) {
		json_set_str(listed, "revision", json_str(pin, "revision"));
		json_set(listed, "files", cJSON_Duplicate(json_get(pin, "files"), true));
	}
}

cJSON *catalog_all(void)
{
	g_autofree char *shipped = path_shipped("config/models.json"), *pins = pin_path(nullptr);
	g_autoptr(GPtrArray) names = folder_names(pins);
	cJSON *entries = json_read_file(shipped);

	if (!cJSON_IsArray(entries))
		die(EXIT_UNMEASURED, "cannot read '%s'; install sidecrew again", shipped);
	array_each (char, name, names) {
		g_autofree char *path = pin_path(name);
		g_autoptr(cJSON) pin = json_read_file(path);

		if (!json_str(pin, "name") || !json_str(pin, "revision") ||
		    !json_count(pin, "files"))
			die(EXIT_USAGE, "'%s' is not a pin; remove it, and pull that model again",
			    path);
		take_pin(entries, pin);
	}
	return entries;
}

cJSON *catalog_find(const char *name)
{
	g_autoptr(cJSON) entries = catalog_all();

	return cJSON_Duplicate(entry_named(entries, name), true);
}

bool catalog_pin(const cJSON *entry, GError **error)
{
	g_autofree char *path = pin_path(json_str(entry, "name"));

	return json_write_file(path, entry, error);
}

char *catalog_hash_file(const char *path, GError **error)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	FILE *file = fopen(path, "rb");
	guchar chunk[1 << 16];

	while (file && !feof(file) && !ferror(file))
		g_checksum_update(sum, chunk, (gssize)fread(chunk, 1, sizeof chunk, file));
	bool whole = (file && !ferror(file)) ||
		     fail(error, REASON_BAD_TASK, "cannot read '%s': %s", path, g_strerror(errno));

	if (file)
		fclose(file);
	return whole ? g_strdup(g_checksum_get_string(sum)) : nullptr;
}

/* Add the regular files of the entry's folder that start with prefix, or else the one so named. */
static bool add_local_files(cJSON *entry, const char *prefix, bool exactly, GError **error)
{
	g_autoptr(GPtrArray) names = folder_names(json_str(entry, "folder"));
	cJSON *files = json_set(entry, "files", cJSON_CreateArray());

	array_each (char, name, names) {
		g_autofree char *path = g_build_filename(json_str(entry, "folder"), name, nullptr);
		struct stat status;

		if (!(exactly ? text_is(name, prefix) : g_str_has_prefix(name, prefix)) ||
		    stat(path, &status) < 0 || !S_ISREG(status.st_mode))
			continue;
		g_autofree char *hash = catalog_hash_file(path, error);
		cJSON *file = json_append_object(files);

		if (!hash)
			return false;
		json_set_str(file, "path", name);
		json_set_number(file, "size", (double)status.st_size);
		json_set_str(file, "sha256", hash);
	}
	return true;
}

static char *local_revision(const cJSON *entry)
{
	g_autofree char *list = json_print(json_get(entry, "files"));

	return json_count(entry, "files") == 1
		       ? g_strdup(json_str(json_first(json_get(entry, "files")), "sha256"))
		       : text_hash(list, strlen(list));
}

static cJSON *describe_local(const char *path, bool is_folder, GError **error)
{
	g_autofree char *base = g_path_get_basename(path), *parent = g_path_get_dirname(path);
	const char *shard = is_folder ? nullptr : g_strrstr(base, FIRST_SHARD);
	const char *end = is_folder ? strchr(base, '\0') : shard ? shard : strrchr(base, '.');
	g_autofree char *name = g_strndup(base, (gsize)(end - base));
	g_autofree char *shards = g_strconcat(name, "-000", nullptr);
	g_autoptr(cJSON) listed = catalog_find(name), entry = cJSON_CreateObject();

	if (json_str(listed, "repo") ||
	    text_in(name, STRINGS("", "builtin", "local", "anthropic"))) {
		fail(error, REASON_BAD_TASK, "the name '%s' is taken; rename '%s'", name, path);
		return nullptr;
	}
	json_set_str(entry, "name", name);
	json_set_str(entry, "folder", is_folder ? path : parent);
	if (!add_local_files(entry,
			     is_folder ? ""
			     : shard   ? shards
				       : base,
			     !is_folder && !shard, error))
		return nullptr;
	g_autofree char *revision = local_revision(entry);
	int size_mb = (int)(catalog_bytes(entry) / (1 << 20));
	int memory_mb = size_mb * MEMORY_PERCENT_OF_SIZE / 100 + MEMORY_BESIDE_MB;

	json_set_str(entry, "revision", revision);
	json_set_number(entry, "memory_mb", memory_mb);
	return g_steal_pointer(&entry);
}

cJSON *catalog_resolve(const char *name, GError **error)
{
	cJSON *entry = catalog_find(name);

	if (entry)
		return entry;
	g_autofree char *path = g_canonicalize_filename(name, nullptr);
	g_autofree char *config = g_build_filename(path, "config.json", nullptr);
	bool is_folder = g_file_test(config, G_FILE_TEST_IS_REGULAR);

	if (is_folder ||
	    (g_str_has_suffix(path, ".gguf") && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
		return describe_local(path, is_folder, error);
	fail(error, REASON_BAD_TASK,
	     "'%s' is not a model; give a name from 'sidecrew models', a .gguf file, or a folder "
	     "with a config.json",
	     name);
	return nullptr;
}

char *catalog_repo_folder(const cJSON *entry)
{
	const char *hub = g_getenv("HF_HUB_CACHE"), *home = g_getenv("HF_HOME");
	g_autoptr(GString) name = g_string_new(json_str(entry, "repo"));
	g_autofree char *cache = hub && *hub     ? g_strdup(hub)
				 : home && *home ? g_build_filename(home, "hub", nullptr)
						 : g_build_filename(g_get_user_cache_dir(),
								    "huggingface/hub", nullptr);

	g_string_replace(g_string_prepend(name, "models/"), "/", "--", 0);
	return g_build_filename(cache, name->str, nullptr);
}

char *catalog_path(const cJSON *entry, const cJSON *file)
{
	if (json_str(entry, "folder"))
		return g_build_filename(json_str(entry, "folder"), json_str(file, "path"), nullptr);
	g_autofree char *repo = catalog_repo_folder(entry);

	return g_build_filename(repo, "snapshots", json_str(entry, "revision"),
				json_str(file, "path"), nullptr);
}

bool catalog_is_present(const cJSON *entry)
{
	json_each (file, json_get(entry, "files")) {
		g_autofree char *path = catalog_path(entry, file);

		if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
			return false;
	}
	return json_count(entry, "files") > 0;
}

bool catalog_verify(const cJSON *entry, GError **error)
{
	json_each (file, json_get(entry, "files")) {
		g_autofree char *path = catalog_path(entry, file);
		g_autofree char *hash = catalog_hash_file(path, error);

		if (!hash)
			return false;
		if (!text_is(hash, json_str(file, "sha256")))
			return fail(error, REASON_BAD_TASK,
				    "'%s' has changed since it was pinned; %s", path,
				    json_str(entry, "repo")
					    ? "'sidecrew models pull' fetches it again"
					    : "give its path to 'sidecrew models pull' to pin it "
					      "again");
	}
	return true;
}

double catalog_bytes(const cJSON *entry)
{
	double bytes = 0;

	json_each (file, json_get(entry, "files"))
		bytes += json_number(file, "size", 0);
	return bytes;
}

bool catalog_fits(const cJSON *entry)
{
	return json_int(entry, "memory_mb", 0) + machine_spare_mb() <= machine_free_mb();
}
