#include "models/budget.h"

#include "base/error.h"

#include <string.h>

static double cost(const Server *server, double prompt_tokens, double completion_tokens)
{
	return (prompt_tokens * server->input_price + completion_tokens * server->output_price) /
	       1e6;
}

/* nullptr outside a run. */
static char *ledger_path(void)
{
	const char *run = g_getenv("SIDECREW_RUN");

	return run ? g_build_filename(run, "spent.json", nullptr) : nullptr;
}

static bool load(Budget *budget, GError **error)
{
	g_autofree char *path = ledger_path();

	if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	g_autoptr(cJSON) ledger = json_read_file(path);

	budget->spent = json_number(ledger, "dollars", -1);
	return budget->spent >= 0 ||
	       fail(error, REASON_WORKER_FAILED,
		    "cannot read what was spent from '%s'; start a new run", path);
}

static bool add(Budget *budget, double dollars, GError **error)
{
	g_autofree char *path = ledger_path();
	g_autoptr(cJSON) ledger = cJSON_CreateObject();

	budget->spent = MAX(0, budget->spent + dollars);
	json_set_number(ledger, "dollars", budget->spent);
	return !path || json_write_file(path, ledger, error);
}

bool budget_reserve(Budget *budget, const char *request, int max_tokens, GError **error)
{
	const Server *server = budget->server;

	if (server->max_spend == 0)
		return true;
	if (!load(budget, error))
		return false;
	/* No token is shorter than a byte. */
	budget->reserved = cost(server, (double)strlen(request), max_tokens);
	if (budget->spent + budget->reserved > server->max_spend)
		return fail(error, REASON_WORKER_FAILED,
			    "$%.2f is spent and one more answer may cost $%.2f, which would pass "
			    "the cap of $%g; start a run with a higher --max-spend",
			    budget->spent, budget->reserved, server->max_spend);
	return add(budget, budget->reserved, error);
}

void budget_settle(Budget *budget, int prompt_tokens, int completion_tokens)
{
	const Server *server = budget->server;

	if (server->max_spend > 0)
		add(budget, cost(server, prompt_tokens, completion_tokens) - budget->reserved,
		    nullptr);
}
