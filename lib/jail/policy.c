#include "jail/policy.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	DEFAULT_HEAP_MB = 4096, /* the most that Node takes unasked */
	BESIDE_HEAP_MB = 2048,  /* buffers, code, workers and helper programs */
	DISK_MB = 1024,
	TASKS = 512,
	TASKS_PER_CORE = 32, /* runners start a worker per core, and each starts threads */
};

static gboolean unconfined;
static GStrv exposed, passed;

const GOptionEntry jail_options[] = {
	{ "no-jail", 0, 0, G_OPTION_ARG_NONE, &unconfined,
	  "Run code unconfined, in a copy of the workspace", nullptr },
	{ "expose", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&exposed,
	  "Let jailed code read PATH", "PATH" },
	{ "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&passed,
	  "Pass the variable NAME, or NAME=VALUE, to jailed code", "NAME" },
	G_OPTION_ENTRY_NULL
};

bool policy_unconfined(void)
{
	return unconfined || text_is(g_getenv("SIDECREW_NO_JAIL"), "1");
}

bool policy_wants_clone(void)
{
	const char *view = g_getenv("SIDECREW_VIEW");

	if (view && !text_in(view, STRINGS("", "overlay", "clone")))
		die(EXIT_USAGE, "SIDECREW_VIEW is '%s'; set it to overlay or clone", view);
	return text_is(view, "clone");
}

const char *const *policy_exposed(void)
{
	static const char *const none[] = { nullptr };

	return exposed ? (const char *const *)exposed : none;
}

bool policy_check(GError **error)
{
	for (const char *const *path = policy_exposed(); *path; path++) {
		char real[PATH_MAX];

		if (!realpath(*path, real))
			return fail(error, REASON_NO_JAIL,
				    "cannot expose '%s': %s; mend or drop that --expose", *path,
				    g_strerror(errno));
		if (text_is(real, "/"))
			return fail(error, REASON_NO_JAIL,
				    "cannot expose the whole machine; name the folders that the "
				    "tests need");
	}
	return true;
}

static gint64 setting(const char *name, gint64 fallback)
{
	const char *text = g_getenv(name);
	gint64 value = fallback;

	if (text && *text && !g_ascii_string_to_signed(text, 10, 1, G_MAXINT, &value, nullptr))
		die(EXIT_USAGE, "%s is '%s'; set it to a whole number above 0", name, text);
	return value;
}

static gint64 default_memory_mb(int heap_mb)
{
	gint64 machine_mb = ((gint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) >> 20;
	gint64 usual_mb = MIN(DEFAULT_HEAP_MB + BESIDE_HEAP_MB, machine_mb * 3 / 4);

	return heap_mb ? MAX(usual_mb, (gint64)heap_mb + BESIDE_HEAP_MB) : usual_mb;
}

Bounds policy_bounds(const JailSpec *spec)
{
	gint64 tasks = TASKS + (gint64)TASKS_PER_CORE * g_get_num_processors();
	gint64 memory_mb = default_memory_mb(spec->heap_mb);

	return (Bounds){ .memory_bytes = setting("SIDECREW_MAX_MEMORY_MB", memory_mb) << 20,
			 .disk_bytes = setting("SIDECREW_MAX_DISK_MB", DISK_MB) << 20,
			 .tasks = (int)setting("SIDECREW_MAX_PROCESSES", tasks) };
}

bool policy_explain(const Bounds *bounds, Bound exceeded, GError **error)
{
	switch (exceeded) {
	case BOUND_MEMORY:
		return fail(error, REASON_OUT_OF_MEMORY,
			    "the jail used over %d MiB of memory; if it needs more, set "
			    "SIDECREW_MAX_MEMORY_MB",
			    (int)(bounds->memory_bytes >> 20));
	case BOUND_DISK:
		return fail(
			error, REASON_TOO_LARGE,
			"the jail wrote over %d MiB; if it needs more, set SIDECREW_MAX_DISK_MB",
			(int)(bounds->disk_bytes >> 20));
	case BOUND_TASKS:
		return fail(error, REASON_TOO_LARGE,
			    "the jail ran over %d processes and threads; if it needs more, set "
			    "SIDECREW_MAX_PROCESSES",
			    bounds->tasks);
	default:
		return true;
	}
}

/* Each setting is NAME=VALUE, or a bare NAME that takes its value from our own environment. */
static GStrv with_settings(GStrv env, const char *const *settings)
{
	for (; settings && *settings; settings++) {
		const char *equals = strchr(*settings, '=');
		g_autofree char *name = g_strndup(*settings, strcspn(*settings, "="));
		const char *value = equals ? equals + 1 : g_getenv(name);

		if (*name && value)
			env = g_environ_setenv(env, name, value, TRUE);
	}
	return env;
}

GStrv policy_environment(const JailSpec *spec, const char *home, const char *tmp)
{
	GStrv env = with_settings(nullptr, STRINGS("PATH=/usr/local/bin:/usr/bin:/bin",
						   "LANG=C.UTF-8", "NO_COLOR=1"));

	env = g_environ_setenv(env, "HOME", home, TRUE);
	env = g_environ_setenv(env, "TMPDIR", tmp, TRUE);
	env = with_settings(env, (const char *const *)passed);
	return with_settings(env, spec->env);
}
