#include "jail/usage.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>
#include <mach/mach_time.h>

static void add_children(GArray *pids, pid_t parent)
{
	pid_t children[4096];
	int count = proc_listchildpids(parent, children, sizeof children);

	g_array_append_vals(pids, children, (guint)MAX(count, 0));
}

static void add_usage(Usage *usage, pid_t pid, bool is_root)
{
	struct rusage_info_v2 info;
	mach_timebase_info_data_t tick;

	if (proc_pid_rusage(pid, RUSAGE_INFO_V2, (rusage_info_t *)&info) < 0)
		return;
	uint64_t ticks = info.ri_child_user_time + info.ri_child_system_time;

	if (!is_root) {
		ticks += info.ri_user_time + info.ri_system_time;
		usage->memory_bytes += (gint64)info.ri_phys_footprint;
		usage->tasks++;
	}
	mach_timebase_info(&tick);
	usage->cpu_ms += (long)(ticks * tick.numer / tick.denom / 1000000);
}
#else
/* Fields of /proc/PID/stat, counted from the one after the name, and of /proc/PID/statm. */
enum {
	STAT_USER_TIME = 11,
	STAT_SYSTEM_TIME,
	STAT_CHILD_USER_TIME,
	STAT_CHILD_SYSTEM_TIME,
	STAT_THREADS = 17,
	STATM_RESIDENT = 1,
	STATM_SHARED,
};

/* The words of a file under /proc/PID, after the process's name if it has one. Never nullptr. */
static GStrv read_words(pid_t pid, const char *file)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, file);
	g_autofree char *text = nullptr;

	if (!g_file_get_contents(path, &text, nullptr, nullptr))
		return g_new0(char *, 1);
	char *name_end = strrchr(text, ')');

	return g_strsplit(g_strstrip(name_end ? name_end + 1 : text), " ", -1);
}

static long number_at(GStrv words, guint index)
{
	return index < g_strv_length(words) ? strtol(words[index], nullptr, 10) : 0;
}

static void add_children(GArray *pids, pid_t parent)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/task", parent);
	g_autoptr(GDir) threads = g_dir_open(folder, 0, nullptr);

	for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
		g_autofree char *file = g_strdup_printf("task/%s/children", thread);
		g_auto(GStrv) children = read_words(parent, file);

		for (GStrv child = children; *child; child++) {
			pid_t pid = (pid_t)strtol(*child, nullptr, 10);

			if (pid > 0)
				g_array_append_val(pids, pid);
		}
	}
}

static void add_usage(Usage *usage, pid_t pid, bool is_root)
{
	g_auto(GStrv) stat = read_words(pid, "stat");
	long ticks =
		number_at(stat, STAT_CHILD_USER_TIME) + number_at(stat, STAT_CHILD_SYSTEM_TIME);

	if (!is_root) {
		g_auto(GStrv) statm = read_words(pid, "statm");
		gint64 pages = number_at(statm, STATM_RESIDENT) - number_at(statm, STATM_SHARED);

		ticks += number_at(stat, STAT_USER_TIME) + number_at(stat, STAT_SYSTEM_TIME);
		usage->memory_bytes += pages * sysconf(_SC_PAGESIZE);
		usage->tasks += (int)number_at(stat, STAT_THREADS);
	}
	usage->cpu_ms += ticks * 1000 / sysconf(_SC_CLK_TCK);
}
#endif

/* The root comes first. */
static GArray *family_of(pid_t root)
{
	GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

	g_array_append_val(pids, root);
	for (guint i = 0; i < pids->len; i++)
		add_children(pids, g_array_index(pids, pid_t, i));
	return pids;
}

Usage usage_below(pid_t root)
{
	g_autoptr(GArray) pids = family_of(root);
	Usage usage = {};

	for (guint i = 0; i < pids->len; i++)
		add_usage(&usage, g_array_index(pids, pid_t, i), i == 0);
	return usage;
}

void usage_kill_below(pid_t root)
{
	g_autoptr(GArray) pids = family_of(root);

	for (guint i = 1; i < pids->len; i++)
		kill(g_array_index(pids, pid_t, i), SIGKILL);
}
