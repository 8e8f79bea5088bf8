#include "driver/results.h"

#include "base/file.h"
#include "base/text.h"
#include "verdict/route.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

unsigned results_next_round(const char *run)
{
	g_autofree char *folder = g_build_filename(run, "results", nullptr);
	g_autoptr(GPtrArray) names = folder_names(folder);

	return names->len + 1;
}

Results results_open(const char *run, const char *name)
{
	return (Results){ g_strconcat(run, "/results/", name, ".ndjson", nullptr), -1 };
}

void results_clear(Results *results)
{
	if (results->path && results->fd >= 0)
		close(results->fd);
	g_clear_pointer(&results->path, g_free);
}

bool results_append(Results *results, const cJSON *record, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(results->path);
	g_autofree char *line = json_print(record);
	size_t length = strlen(line);

	line[length] = '\n';
	if (results->fd < 0 && g_mkdir_with_parents(folder, 0777) == 0)
		results->fd = open(results->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	return (results->fd >= 0 && fd_write(results->fd, line, length + 1)) ||
	       fail(error, REASON_SYSTEM_ERROR,
		    "cannot save a verdict in '%s': %s; make room, then 'sidecrew resume'", folder,
		    g_strerror(errno));
}

bool results_append_unmeasured(Results *results, cJSON *record, Reason reason, const char *message,
			       GError **error)
{
	cJSON *verdict = json_set(record, "verdict", cJSON_CreateObject());

	record_stop(record, reason, "%s", message);
	json_set_str(verdict, "outcome", outcome_word(OUTCOME_UNMEASURED));
	json_set_str(verdict, "reason", reason_word(reason));
	json_set_str(verdict, "message", message);
	route_record(record);
	return results_append(results, record, error);
}
