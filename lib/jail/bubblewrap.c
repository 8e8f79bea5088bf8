#define _GNU_SOURCE
#include "base/file.h"
#include "base/text.h"
#include "jail/confine.h"
#include "jail/warden.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *const system_folders[] = {
	"/usr",   "/bin",    "/sbin",      "/lib",       "/lib32",
	"/lib64", "/libx32", "/nix/store", "/gnu/store", nullptr,
};

/* Not all of /etc, which holds keys and passwords that root can read. */
static const char *const system_settings[] = {
	"/etc/alternatives",    "/etc/fonts",     "/etc/group",

	"/etc/ld.so.cache",     "/etc/localtime", "/etc/nsswitch.conf",
	"/etc/os-release",      "/etc/passwd",    "/etc/ssl/certs",
	"/etc/ssl/openssl.cnf", "/etc/timezone",  nullptr,
};

/* `shown` gathers the paths that are already there, in which nothing more can be made. */
static void show_system_path(GStrvBuilder *command, GPtrArray *shown, const char *path)
{
	g_autofree char *real = path_resolve(path);

	/* A link stays one where it can: ICU reads the zone's name from /etc/localtime's target. */
	if (path_within_any(real, shown)) {
		g_autofree char *link = g_file_read_link(path, nullptr);
		bool direct = link && strstr(link, "/zoneinfo/");

		g_strv_builder_add_many(command, "--symlink", direct ? link : real, path, nullptr);
	} else {
		g_strv_builder_add_many(command, "--ro-bind-try", path, path, nullptr);
	}
	g_ptr_array_add(shown, (char *)path);
}

static void bind_from_store(GStrvBuilder *command, const char *store, const char *part,
			    const char *path)
{
	g_autofree char *source = g_build_filename(store, part, nullptr);

	g_strv_builder_add_many(command, "--bind", source, path, nullptr);
}

static void cover(GStrvBuilder *command, const char *path)
{
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		g_strv_builder_add_many(command, "--tmpfs", path, "--remount-ro", path, nullptr);
	else
		g_strv_builder_add_many(command, "--dev-bind", "/dev/null", path, nullptr);
}

static void show_aliases(GStrvBuilder *command, GPtrArray *shown, GHashTable *aliases)
{
	g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(aliases), (GCompareFunc)strcmp);

	for (const GList *name = names; name; name = name->next)
		if (!path_within_any(name->data, shown)) {
			g_strv_builder_add_many(command, "--symlink",
						g_hash_table_lookup(aliases, name->data),
						name->data, nullptr);
			g_ptr_array_add(shown, name->data);
		}
}

static void add_mounts(GStrvBuilder *command, const Layout *layout, const char *store,
		       const char *shared_dir)
{
	g_autoptr(GPtrArray) shown = g_ptr_array_new();

	for (const char *const *path = system_folders; *path; path++)
		show_system_path(command, shown, *path);
	for (const char *const *path = system_settings; *path; path++)
		show_system_path(command, shown, *path);
	g_strv_builder_add_many(command, "--proc", "/proc", "--dev", "/dev", nullptr);
	bind_from_store(command, store, "hosts", "/etc/hosts");
	bind_from_store(command, store, "shm", "/dev/shm");
	bind_from_store(command, store, "tmp", CONFINED_TMP);
	bind_from_store(command, store, "home", CONFINED_HOME);
	array_each (char, path, layout->read_only)
		if (!path_within_any(path, shown)) {
			g_strv_builder_add_many(command, "--ro-bind", path, path, nullptr);
			g_ptr_array_add(shown, path);
		}
	array_each (char, path, layout->covered)
		cover(command, path);
	array_each (char, layer, layout->layers) {
		g_autofree char *part = g_strconcat("view", layer, nullptr);

		bind_from_store(command, store, part, layer);
		g_ptr_array_add(shown, layer);
	}
	if (shared_dir)
		g_strv_builder_add_many(command, "--ro-bind", shared_dir, shared_dir, nullptr);
	show_aliases(command, shown, layout->aliases);
	/* Both are tmpfs of no set size. */
	g_strv_builder_add_many(command, "--remount-ro", "/dev", "--remount-ro", "/", nullptr);
}

/* A file in memory that holds the environment as bubblewrap's options, each ended by a NUL. */
static int write_settings(GStrv env)
{
	g_autoptr(GString) options = g_string_new(nullptr);
#ifdef __linux__
	int fd = warden_keep_fd(memfd_create("settings", 0));
#else
	int fd = -1;
#endif

	for (GStrv setting = env; *setting; setting++) {
		const char *equals = strchr(*setting, '=');

		g_string_append_printf(options, "--setenv%c%.*s%c%s%c", 0, (int)(equals - *setting),
				       *setting, 0, equals + 1, 0);
	}
	if (fd >= 0 && pwrite(fd, options->str, options->len, 0) != (ssize_t)options->len) {
		close(fd);
		return -1;
	}
	return fd;
}

int confine_with_bubblewrap(GStrvBuilder *command, const Layout *layout, const char *store,
			    const char *shared_dir, GStrv env)
{
	int settings = write_settings(env);
	g_autofree char *number = g_strdup_printf("%d", settings);

	g_strv_builder_add_many(command, "bwrap", "--die-with-parent", "--unshare-pid",
				"--unshare-net", "--unshare-ipc", "--unshare-uts",
				"--unshare-cgroup-try", "--hostname", "localhost", "--cap-drop",
				"ALL", nullptr);
	/* Root keeps only its power over files, which may be another user's. */
	if (geteuid() == 0)
		g_strv_builder_add_many(command, "--cap-add", "CAP_DAC_OVERRIDE", "--cap-add",
					"CAP_FOWNER", nullptr);
	add_mounts(command, layout, store, shared_dir);
	g_strv_builder_add_many(command, "--args", number, "--chdir", layout->dir, "--", nullptr);
	return settings;
}
