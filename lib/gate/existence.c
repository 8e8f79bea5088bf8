#include "gate/existence.h"

#include "gate/mutation.h"

static bool only_blanks_count(const GArray *attempts, int target)
{
	bool found = false;

	for (guint i = 0; i < attempts->len; i++) {
		const Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (attempt->mutant->target != target || !kill_counts(attempt))
			continue;
		if (!attempt->finding.blanked)
			return false;
		found = true;
	}
	return found;
}

/* A test of an effect is content with a decoy too, but it does not miss the result. */
static bool wants_any_result(Trial *trial, int target, bool *wants, GError **error)
{
	Finding finding;

	*wants = false;
	if (!trial_replace_results(trial, target, RESULTS_DECOY, &finding, error))
		return false;
	if (finding.status != MUTANT_MISSED)
		return true;
	if (!trial_replace_results(trial, target, RESULTS_BLANK, &finding, error))
		return false;
	*wants = finding.status == MUTANT_KILLED && finding.by_value;
	return true;
}

static void discount_target(GArray *attempts, int target)
{
	for (guint i = 0; i < attempts->len; i++) {
		Attempt *attempt = &g_array_index(attempts, Attempt, i);

		if (attempt->mutant->target == target)
			attempt->finding.by_value = false;
	}
}

bool existence_discount(Trial *trial, GArray *attempts, GError **error)
{
	for (int target = 0; target < json_count(trial->baseline, "calls"); target++) {
		bool is_weak = false;

		if (only_blanks_count(attempts, target) &&
		    !wants_any_result(trial, target, &is_weak, error))
			return false;
		if (is_weak)
			discount_target(attempts, target);
	}
	return true;
}
