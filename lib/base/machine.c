#include "base/machine.h"

#include "base/error.h"
#include "base/file.h"

#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#define CONTROL_GROUP "/sys/fs/cgroup/"

enum {
	MB = 1 << 20,
	DEFAULT_SPARE_MB = 2048,
};

/* The number that follows `label` in a file; 0 if there is none, as where a limit is "max". */
static double number_after(const char *path, const char *label)
{
	g_autofree char *text = file_read(path, nullptr);
	const char *found = text ? strstr(text, label) : nullptr;

	return found ? g_ascii_strtod(found + strlen(label), nullptr) : 0;
}

static double within(double have, double limit)
{
	return limit > 0 ? MIN(have, limit) : have;
}

int machine_cores(void)
{
	double quota = number_after(CONTROL_GROUP "cpu.max", "");
	double period = number_after(CONTROL_GROUP "cpu.max", " ");

	return (int)MAX(1, within(g_get_num_processors(), period > 0 ? quota / period : 0));
}

static double physical_bytes(void)
{
	return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

int machine_memory_mb(void)
{
	return (int)(within(physical_bytes(), number_after(CONTROL_GROUP "memory.max", "")) / MB);
}

static double available_bytes(void)
{
#ifdef __APPLE__
	int percent = 0;
	size_t size = sizeof percent;

	sysctlbyname("kern.memorystatus_level", &percent, &size, nullptr, 0);
	return physical_bytes() * percent / 100;
#else
	return number_after("/proc/meminfo", "MemAvailable:") * 1024;
#endif
}

int machine_free_mb(void)
{
	double limit = number_after(CONTROL_GROUP "memory.max", "");
	double bytes = available_bytes();

	if (limit > 0) {
		double used = number_after(CONTROL_GROUP "memory.current", "");
		double reclaimable = number_after(CONTROL_GROUP "memory.stat", "\nactive_file ") +
				     number_after(CONTROL_GROUP "memory.stat", "\ninactive_file ");

		bytes = CLAMP(limit - used + reclaimable, 0, bytes);
	}
	return (int)(bytes / MB);
}

int machine_spare_mb(void)
{
	const char *text = g_getenv("SIDECREW_SPARE_MB");
	gint64 spare = DEFAULT_SPARE_MB;

	if (text && *text && !g_ascii_string_to_signed(text, 10, 0, G_MAXINT / 2, &spare, nullptr))
		die(EXIT_USAGE, "SIDECREW_SPARE_MB is '%s'; set it to a number of megabytes", text);
	return (int)spare;
}
