#include "driver/throttle.h"

#include "base/machine.h"
#include "models/pace.h"

enum {
	LOOK_EVERY_US = G_USEC_PER_SEC,
	SETTLE_US = 5 * G_USEC_PER_SEC,
	LAST_SHARE_OF_SPARE = 4, /* memory is short when only a quarter of the spare is left */
};

static bool take(const Throttle *throttle, Lock *lock, const char *name)
{
	g_autofree char *path = g_build_filename(throttle->run, name, nullptr);

	if (*lock == NO_LOCK)
		*lock = lock_try(path, nullptr);
	return *lock != NO_LOCK;
}

static void let_go(Lock *lock)
{
	if (*lock != NO_LOCK)
		close(*lock);
	*lock = NO_LOCK;
}

Throttle throttle_open(const char *run)
{
	return (Throttle){ .run = run, .anchor = NO_LOCK, .yield = NO_LOCK };
}

void throttle_clear(Throttle *throttle)
{
	let_go(&throttle->anchor);
	let_go(&throttle->yield);
}

static const char *strain(const char *run)
{
	if (machine_free_mb() < machine_spare_mb() / LAST_SHARE_OF_SPARE)
		return "memory is short";
	return pace_is_lost(run) ? "the model is slower than its baseline" : nullptr;
}

const char *throttle_reason_to_yield(Throttle *throttle)
{
	gint64 now = g_get_monotonic_time();

	if (now < throttle->next_look)
		return nullptr;
	throttle->next_look = now + LOOK_EVERY_US;
	const char *reason =
		take(throttle, &throttle->anchor, "anchor.lock") ? nullptr : strain(throttle->run);

	if (!reason || !take(throttle, &throttle->yield, "yield.lock"))
		return nullptr;
	throttle->yielded_at = now;
	pace_forget(throttle->run);
	return reason;
}

bool throttle_may_resume(Throttle *throttle)
{
	bool is_anchor = take(throttle, &throttle->anchor, "anchor.lock");

	if (is_anchor || g_get_monotonic_time() > throttle->yielded_at + SETTLE_US)
		let_go(&throttle->yield);
	return is_anchor;
}
