#include "driver/apply.h"

#include "base/file.h"
#include "base/text.h"
#include "driver/watch.h"
#include "project/project.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool check_sources(const Deliverable *deliverable, const cJSON *sources, GError **error)
{
	const char *checked = nullptr;

	array_each (Entry, part, deliverable->parts) {
		g_autofree char *path = g_canonicalize_filename(part->file, part->root);

		if (!text_is(part->file, checked) && watch_source_changed(sources, path))
			return fail(error, REASON_STALE_TASK,
				    "%s has changed since the run; run 'sidecrew test' on it again",
				    part->file);
		checked = part->file;
	}
	return true;
}

/* project_path() allows the whole workspace, which is more than a test may claim. */
static bool leads_inside(const char *path, const char *root)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *real = realpath(folder, nullptr);

	if (real)
		return path_within(real, root);
	return !g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && leads_inside(folder, root);
}

static char *destination(const Deliverable *deliverable, GError **error)
{
	const Project *project = project_open(deliverable->proof->root, error);
	g_autofree char *path =
		project ? project_path(project, deliverable->path, nullptr) : nullptr;

	if (path && leads_inside(path, project->root))
		return g_steal_pointer(&path);
	if (project)
		fail(error, REASON_PATH_OUTSIDE_TASK,
		     "its path leads out of the project; remove the link on the way");
	return nullptr;
}

/* Closes fd, and removes the file unless all went well. */
static bool fill_file(int fd, const char *path, const char *text)
{
	if (fd < 0)
		return false;
	bool written = fd_write(fd, text, strlen(text));

	written = close(fd) == 0 && written;
	int cause = errno;

	if (!written)
		unlink(path);
	errno = cause;
	return written;
}

/* link(), unlike rename(), never replaces a file. Where there are no links, O_EXCL must do. */
static bool create_file(const char *path, const char *text)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *draft = g_build_filename(folder, ".sidecrew-XXXXXX", nullptr);

	if (g_mkdir_with_parents(folder, 0777) < 0 ||
	    !fill_file(g_mkstemp_full(draft, O_WRONLY, 0666), draft, text))
		return false;
	bool linked = link(draft, path) == 0;

	unlink(draft);
	return linked || fill_file(open(path, O_WRONLY | O_CREAT | O_EXCL, 0666), path, text);
}

Applied apply_file(const Deliverable *deliverable, const cJSON *sources, GError **error)
{
	g_autoptr(cJSON) proof = entry_load(deliverable->proof);
	const char *text = record_test_text(proof);
	g_autofree char *path = destination(deliverable, error);

	if (!path)
		return APPLY_REFUSED;
	g_autofree char *present = file_read(path, nullptr);

	if (text_is(present, text))
		return APPLY_PRESENT;
	if (!text || json_count(proof, "candidate.files") != 1)
		fail(error, REASON_BAD_EVIDENCE,
		     "its candidate is not one file; see 'sidecrew report'");
	else if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
		fail(error, REASON_BAD_TASK,
		     "another file is there; move it, or run 'sidecrew test' again");
	else if (!check_sources(deliverable, sources, error))
		return APPLY_REFUSED;
	else if (create_file(path, text))
		return APPLY_WRITTEN;
	else
		fail(error, REASON_SYSTEM_ERROR, "%s; mend that, then 'sidecrew apply'",
		     g_strerror(errno));
	return APPLY_REFUSED;
}
