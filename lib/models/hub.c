#include "models/hub.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/text.h"
#include "models/catalog.h"
#include "models/http.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#define DEFAULT_ENDPOINT "https://huggingface.co"

enum {
	STALL_S = 300
};

/* The parts are joined by slashes. */
#define hub_url(...) g_build_path("/", endpoint(), __VA_ARGS__, nullptr)

static const char *endpoint(void)
{
	const char *chosen = g_getenv("HF_ENDPOINT");

	return chosen && *chosen ? chosen : DEFAULT_ENDPOINT;
}

static CURLcode perform(CURL *curl, const char *url, void *sink)
{
	curl_easy_setopt(curl, CURLOPT_URL, url);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, sink);
	curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
	curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
	curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_S);
	return curl_easy_perform(curl);
}

/* The URL is not shown, since $HF_ENDPOINT may hold a password. */
static bool check_transfer(CURL *curl, CURLcode code, const char *what, GError **error)
{
	long status = 0;

	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	if (code == CURLE_HTTP_RETURNED_ERROR)
		return fail(
			error, REASON_SYSTEM_ERROR,
			"the hub answered HTTP %ld for '%s'; try later, choose another model, or "
			"pull a local file",
			status, what);
	return code == CURLE_OK ||
	       fail(error, REASON_SYSTEM_ERROR,
		    "cannot fetch '%s' (%s); %s, and pull again to go on", what,
		    curl_easy_strerror(code),
		    code == CURLE_WRITE_ERROR ? "make room on the disk" : "check the network");
}

static cJSON *ask_about(const char *repo, const char *subject, const char *revision, GError **error)
{
	g_autofree char *url = hub_url("api/models", repo, subject, revision);
	g_autoptr(CURL) curl = http_handle();
	g_autoptr(GString) body = g_string_new(nullptr);

	if (!check_transfer(curl, perform(curl, url, body), repo, error))
		return nullptr;
	cJSON *reply = json_parse(body->str, body->len, nullptr);

	return reply ? reply : cJSON_CreateNull();
}

/* What the hub says becomes part of paths. */
static bool is_hex(const char *text, size_t length)
{
	return text && strlen(text) == length && strspn(text, "0123456789abcdef") == length;
}

/* The hub knows the SHA-256 only of large files; the others get theirs once they are here. */
static void add_matching(cJSON *files, const cJSON *tree, const char *pattern)
{
	json_each (item, tree) {
		const char *path = json_str(item, "path"), *hash = json_str(item, "lfs.oid");

		if (!text_is(json_str(item, "type"), "file") || !path || *path == '.' ||
		    strchr(path, '/') || !g_pattern_match_simple(pattern, path))
			continue;
		cJSON *file = json_append_object(files);

		json_set_str(file, "path", path);
		json_set_number(file, "size", json_number(item, "size", 0));
		json_set_str(file, "sha256", is_hex(hash, 64) ? hash : nullptr);
	}
}

static bool choose_files(cJSON *entry, GError **error)
{
	const char *repo = json_str(entry, "repo");
	g_autoptr(cJSON) head = ask_about(repo, "revision", "main", error);
	const char *revision = json_str(head, "sha");

	if (!is_hex(revision, 40))
		return head && fail(error, REASON_SYSTEM_ERROR,
				    "the hub names no revision of '%s'; check HF_ENDPOINT", repo);
	g_autoptr(cJSON) tree = ask_about(repo, "tree", revision, error);
	cJSON *files = json_set(entry, "files", cJSON_CreateArray());

	json_set_str(entry, "revision", revision);
	json_each (pattern, json_get(entry, "match"))
		if (!json_first(files))
			add_matching(files, tree, pattern->valuestring);
	return tree && (json_first(files) ||
			fail(error, REASON_SYSTEM_ERROR,
			     "'%s' no longer has the expected files; pull a local file", repo));
}

static CURLcode download_from(CURL *curl, const char *url, const char *partial, curl_off_t offset)
{
	FILE *sink = fopen(partial, offset ? "ab" : "wb");

	if (!sink)
		return CURLE_WRITE_ERROR;
	curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, offset);
	CURLcode code = perform(curl, url, sink);

	return fclose(sink) == 0 ? code : CURLE_WRITE_ERROR;
}

static bool download(const cJSON *entry, const cJSON *file, const char *partial, GError **error)
{
	g_autofree char *name = g_uri_escape_string(json_str(file, "path"), nullptr, FALSE);
	g_autofree char *url =
		hub_url(json_str(entry, "repo"), "resolve", json_str(entry, "revision"), name);
	curl_off_t size = (curl_off_t)json_number(file, "size", 0);
	g_autofree char *shown_size = g_format_size((guint64)size);
	g_autoptr(CURL) curl = http_handle();
	struct stat status;
	curl_off_t offset = stat(partial, &status) == 0 ? status.st_size : 0;

	if (offset > 0 && offset >= size)
		return true;
	fprintf(stderr, "%s %s (%s)\n", offset ? "Resuming" : "Fetching", name, shown_size);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, (curl_write_callback) nullptr);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, (long)!isatty(STDERR_FILENO));
	CURLcode code = download_from(curl, url, partial, offset);

	if (code == CURLE_RANGE_ERROR)
		code = download_from(curl, url, partial, 0);
	return check_transfer(curl, code, name, error);
}

/* True if what is at path is this file, which then has a sha256 if it had none. */
static bool is_intact(cJSON *file, const char *path)
{
	struct stat status;

	if (stat(path, &status) < 0 || (double)status.st_size != json_number(file, "size", 0))
		return false;
	g_autofree char *hash = catalog_hash_file(path, nullptr);

	if (!json_str(file, "sha256"))
		json_set_str(file, "sha256", hash);
	return text_is(hash, json_str(file, "sha256"));
}

static bool put_in_place(const char *partial, const char *blobs, const char *hash, const char *path,
			 GError **error)
{
	g_autofree char *blob = g_build_filename(blobs, hash, nullptr);
	g_autofree char *target = g_build_filename("../../blobs", hash, nullptr);

	unlink(path);
	return (rename(partial, blob) == 0 && symlink(target, path) == 0) ||
	       fail(error, REASON_SYSTEM_ERROR, "cannot write '%s': %s; check HF_HUB_CACHE", path,
		    g_strerror(errno));
}

static bool pull_file(const cJSON *entry, cJSON *file, const char *blobs, GError **error)
{
	g_autofree char *path = catalog_path(entry, file);
	g_autofree char *partial = g_strdup_printf(
		"%s/%s-%s.incomplete", blobs, json_str(entry, "revision"), json_str(file, "path"));

	if (is_intact(file, path))
		return true;
	if (!download(entry, file, partial, error))
		return false;
	if (is_intact(file, partial))
		return put_in_place(partial, blobs, json_str(file, "sha256"), path, error);
	unlink(partial);
	return fail(error, REASON_SYSTEM_ERROR,
		    "'%s' does not match its size and SHA-256, and was discarded; pull again",
		    json_str(file, "path"));
}

bool hub_pull(cJSON *entry, GError **error)
{
	if (!json_str(entry, "revision") && !choose_files(entry, error))
		return false;
	g_autofree char *repo = catalog_repo_folder(entry),
			*snapshot = catalog_path(entry, nullptr);
	g_autofree char *blobs = g_build_filename(repo, "blobs", nullptr);
	g_autofree char *lock_path = g_build_filename(repo, ".sidecrew.lock", nullptr);
	g_auto(Lock) lock = lock_take(lock_path, error);

	if (lock == NO_LOCK)
		return false;
	g_mkdir_with_parents(blobs, 0777);
	g_mkdir_with_parents(snapshot, 0777);
	json_each (file, json_get(entry, "files"))
		if (!pull_file(entry, file, blobs, error))
			return false;
	return true;
}
