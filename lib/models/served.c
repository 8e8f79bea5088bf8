#include "models/served.h"

#include "base/error.h"
#include "models/store.h"

#define RECORD "served.json"
#define LOCK "served.lock"

bool served_is_alive(void)
{
	g_autofree char *path = store_path(LOCK);

	return lock_is_held(path);
}

cJSON *served_read(void)
{
	g_autofree char *path = store_path(RECORD);

	return served_is_alive() ? json_read_file(path) : nullptr;
}

Lock served_claim(GError **error)
{
	g_autofree char *path = store_path(LOCK), *record = store_path(RECORD);
	Lock lock = lock_try(path, error);

	if (lock != NO_LOCK)
		unlink(record);
	else if (served_is_alive())
		fail(error, REASON_BAD_TASK,
		     "another model is being served; run 'sidecrew serve --stop' first");
	else if (error && !*error)
		return served_claim(error); /* it was only being probed */
	return lock;
}

bool served_write(const cJSON *served, GError **error)
{
	g_autofree char *path = store_path(RECORD);

	return json_write_file(path, served, error);
}
