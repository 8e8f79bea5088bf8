/* The JSON object that grows as it moves down the pipe. sidecrew-record(5) lists its fields. */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "base/lines.h"

enum {
	RECORD_VERSION = 1
};

/* A record with v, kind, id and attempt 0. The caller owns it. */
cJSON *record_new(const char *kind, const char *id);

/*
 * Parse the line that `lines` just gave. A blank one gives nullptr and no error; a malformed one
 * gives nullptr and an error that names its number.
 */
cJSON *record_parse(const Lines *lines, const Line *line, GError **error);

/* Write one line to stdout in a single call. Exits if that fails. */
void record_write(const cJSON *record);

bool record_is_stopped(const cJSON *record);

/*
 * Set `stopped`, with this program as the stage, so that later stages leave the record alone and
 * sc-verdict reports it. The message tells a person what to mend; it may span lines.
 */
void record_stop(cJSON *record, Reason reason, const char *format, ...) G_GNUC_PRINTF(3, 4);
void record_stop_error(cJSON *record, const GError *error);

/* The path and text of the candidate's test file, which is its first. nullptr if it has none. */
const char *record_test_path(const cJSON *record);
const char *record_test_text(const cJSON *record);

/*
 * Make the record's `candidate` one test at task.test_path, by the worker of that name, and return
 * it. Where text is nullptr it has no files.
 */
cJSON *record_set_test(cJSON *record, const char *text, const char *worker);

/* A new record that has only what this one had before any worker saw it. The caller owns it. */
cJSON *record_for_same_task(const cJSON *record);

/* Tell the user that the call, of the function at that place, does something doubtful. */
void record_add_possible_bug(cJSON *record, const char *file, unsigned line, const char *call,
			     const char *does);

void record_copy_possible_bugs(cJSON *to, const cJSON *from);

/* The candidate's files, as an array of TextFile that the caller owns. */
GPtrArray *record_files(const cJSON *record);

/*
 * Keep a tool's full output in $SIDECREW_RUN/log and name that file in evidence.log. Outside a run
 * nothing is kept.
 */
void record_keep_log(const cJSON *record, cJSON *evidence, const char *text);
