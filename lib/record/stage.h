/* The loop that every filter shares: read records, hand them to a callback, write them in order. */
#pragma once

#include "record/record.h"

enum {
	STAGE_MAX_BATCH = 64,

	/*
	 * A worker gets a module's tasks in groups of this many. A search sees the rest of its
	 * group, so neither a lane nor a batch may end inside one: -j would change the tests.
	 */
	STAGE_GROUP_TASKS = 16,
};

/* Give `each` or `batch`. Neither is shown a stopped record, unless `sees_stopped` is set. */
typedef struct {
	/* Called for one record, which is written as soon as it returns. */
	void (*each)(cJSON *record, void *data);

	/*
	 * Called for the records that arrived together: a stage waits for one, then takes what
	 * comes before a short silence or a full batch. It may call stage_release() as it finishes
	 * them.
	 */
	void (*batch)(GPtrArray *records, void *data);

	/* Where to cut a full batch: the rest opens the next. It may be nullptr; 0 keeps it whole.
	 */
	guint (*cut)(const GPtrArray *records);

	int silence_ms; /* that ends a batch; 0: a few */
	bool sees_stopped;
	void *data;
} Stage;

/* Serve stdin to its end. Returns EXIT_USAGE if a line was malformed, else EXIT_DONE. */
int stage_run(const Stage *stage);

/*
 * Inside `batch`: say that a record is finished, so that it is written as soon as all before it
 * are. It stays readable until the callback returns.
 */
void stage_release(const cJSON *record);

/*
 * Inside `batch`, for the first record: write it now as it stands, marked `preview`, so that the
 * next stage can begin on it. Only a stage that calls stage_take_finished() can read that.
 */
void stage_preview(cJSON *record);

/*
 * Inside `each`, for a preview: the line that follows it, which is the same record finished.
 * nullptr if that has not come yet and `wait` is false. Exits if it never will. The caller owns it.
 */
cJSON *stage_take_finished(bool wait);
