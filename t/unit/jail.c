/* What t/jail.t cannot show with one jail at a time, or on this machine. */
#include "jail/jail.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/remedy.h"

#include <unistd.h>

enum {
	WAIT_S = 30
};

static void put(const char *folder, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(folder, name, nullptr);

	g_assert_true(file_write(path, text, nullptr));
}

static void remedy_fits_machine(void)
{
	static const char apparmor[] = "proc/sys/kernel/apparmor_restrict_unprivileged_userns";
	g_autofree char *root = jail_scratch_dir(nullptr);

	put(root, apparmor, "0\n");
	g_assert_nonnull(strstr(remedy_for_no_jail(root), "user namespaces"));
	put(root, apparmor, "1\n");
	g_assert_nonnull(strstr(remedy_for_no_jail(root), "AppArmor"));
	put(root, ".dockerenv", "");
	g_assert_nonnull(strstr(remedy_for_no_jail(root), "seccomp=unconfined"));
	tree_remove(root);
}

static Jail *start(const char *workspace, const char *script)
{
	g_autoptr(GError) error = nullptr;
	Jail *jail = jail_start(&(JailSpec){ .workspace = workspace,
					     .dir = workspace,
					     .argv = STRINGS("/bin/sh", "-c", script),
					     .channel = true },
				&error);

	g_assert_no_error(error);
	return jail;
}

static void wait_for_line(Jail *jail)
{
	char newline;

	g_assert_cmpint(read(jail_proc(jail)->channel_fd, &newline, 1), ==, 1);
}

static void assert_only_written(const Jail *jail, const char *name)
{
	g_autoptr(GPtrArray) written = jail_written(jail);

	g_assert_cmpuint(written->len, ==, 1);
	g_assert_cmpstr(written->pdata[0], ==, name);
}

static void jails_are_apart(const void *view)
{
	g_autofree char *workspace = jail_scratch_dir(nullptr);

	g_setenv("SIDECREW_VIEW", view, TRUE);
	g_autoptr(Jail) first = start(workspace, ": >one; echo >&3; read -r _ <&3");

	wait_for_line(first);
	g_autoptr(Jail) second = start(workspace, ": >two; echo >&3; ls");

	proc_wait(jail_proc(second), WAIT_S);
	g_assert_cmpstr(jail_proc(second)->output->str, ==, "two\n");
	assert_only_written(first, "one");
	assert_only_written(second, "two");
	tree_remove(workspace);
}

static void clone_follows_project(void)
{
	g_autofree char *workspace = jail_scratch_dir(nullptr);

	g_setenv("SIDECREW_VIEW", "clone", TRUE);
	for (const char *const *text = STRINGS("first", "and second"); *text; text++) {
		put(workspace, "file", *text);
		g_autoptr(Jail) jail = start(workspace, "cat file");

		proc_wait(jail_proc(jail), WAIT_S);
		g_assert_cmpstr(jail_proc(jail)->output->str, ==, *text);
	}
	tree_remove(workspace);
}

static void cpu_time_grows_while_running(void)
{
	g_autofree char *workspace = jail_scratch_dir(nullptr);
	g_autoptr(Jail) jail =
		start(workspace, "(i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done);"
				 "echo >&3; read -r _ <&3");

	wait_for_line(jail);
	g_assert_cmpint(jail_cpu_ms(jail), >, 0);
	tree_remove(workspace);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/jail/remedy-fits-machine", remedy_fits_machine);
	g_test_add_data_func("/jail/overlays-are-apart", "overlay", jails_are_apart);
	g_test_add_data_func("/jail/clones-are-apart", "clone", jails_are_apart);
	g_test_add_func("/jail/clone-follows-project", clone_follows_project);
	g_test_add_func("/jail/cpu-time-grows-while-running", cpu_time_grows_while_running);
	return g_test_run();
}
