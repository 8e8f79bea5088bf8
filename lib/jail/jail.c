#include "jail/jail.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/clone.h"
#include "jail/confine.h"
#include "jail/overlay.h"
#include "jail/start.h"
#include "jail/tree.h"
#include "jail/usage.h"
#include "jail/warden.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct Jail {
	const Method *method;
	Layout *layout;
	Bounds bounds;
	Clone *clone;    /* nullptr with an overlay */
	int overlay_fd;  /* -1 with a clone */
	int settings_fd; /* for bubblewrap, or -1 */
	Warden *warden;
};

static bool prepare_child(void *data, int line, GError **error)
{
	const Jail *jail = data;

	if (jail->settings_fd >= 0)
		fcntl(jail->settings_fd, F_SETFD, 0);
	return jail->clone || overlay_mount(jail->layout, &jail->bounds, line, error);
}

static bool launch(Jail *jail, GStrvBuilder *command, ProcSpec tool, GError **error)
{
	g_auto(GStrv) argv = g_strv_builder_end(command);
	WardenSpec watch = { .bounds = jail->bounds,
			     .scratch = jail->clone ? jail->clone->store : nullptr,
			     .scratch_bytes = jail->clone ? jail->clone->bytes : 0,
			     .user_namespace = jail->method->user_namespace,
			     .prepare = prepare_child,
			     .data = jail };

	tool.argv = (const char *const *)argv;
	jail->warden = warden_start(tool, &watch, error);
	if (jail->warden && !jail->clone)
		jail->overlay_fd = overlay_receive(jail->warden->line);
	return jail->warden != nullptr;
}

/* bubblewrap shows the view at the workspace's own path. */
static bool launch_in_place(Jail *jail, const JailSpec *spec, GError **error)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	g_auto(GStrv) env = policy_environment(spec, CONFINED_HOME, CONFINED_TMP);
	const char *store = jail->clone ? jail->clone->store : OVERLAY_STORE;

	jail->settings_fd =
		confine_with_bubblewrap(command, jail->layout, store, spec->shared_dir, env);
	if (jail->settings_fd < 0)
		return fail(error, REASON_SYSTEM_ERROR, "cannot start a jail: %s",
			    g_strerror(errno));
	g_strv_builder_addv(command, (const char **)spec->argv);
	return launch(jail, command,
		      (ProcSpec){ .env = STRINGS(nullptr), .channel = spec->channel }, error);
}

/* Without it, the tool runs where the clone lies. */
static bool launch_relocated(Jail *jail, const JailSpec *spec, GError **error)
{
	const Clone *clone = jail->clone;
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	g_autofree char *dir = clone_path(clone, spec->dir);
	g_autofree char *home = g_build_filename(clone->store, "home", nullptr);
	g_autofree char *tmp = g_build_filename(clone->store, "tmp", nullptr);
	g_auto(GStrv) env = policy_environment(spec, home, tmp);

	if (jail->method->confinement == CONFINE_SEATBELT)
		confine_with_seatbelt(command, jail->layout, clone->store, spec->shared_dir);
	for (const char *const *word = spec->argv; *word; word++) {
		g_autofree char *moved = clone_path(clone, *word);

		g_strv_builder_add(command, moved);
	}
	ProcSpec tool = { .dir = dir, .env = (const char *const *)env, .channel = spec->channel };

	return launch(jail, command, tool, error);
}

Jail *jail_start_by(const Method *method, const JailSpec *spec, GError **error)
{
	g_autoptr(Jail) jail = g_new(Jail, 1);
	bool relocated = method->confinement != CONFINE_BUBBLEWRAP;

	*jail = (Jail){ .method = method,
			.layout = layout_new(spec, error),
			.bounds = policy_bounds(spec),
			.overlay_fd = -1,
			.settings_fd = -1 };
	if (!jail->layout)
		return nullptr;
	if (!method->overlay && !(jail->clone = clone_take(jail->layout, relocated, error)))
		return nullptr;
	bool launched = jail->clone && relocated ? launch_relocated(jail, spec, error)
						 : launch_in_place(jail, spec, error);

	return launched ? g_steal_pointer(&jail) : nullptr;
}

Proc *jail_proc(Jail *jail)
{
	return jail->warden->proc;
}

long jail_cpu_ms(const Jail *jail)
{
	const WardenReport *report = jail->warden->report;
	bool running = jail->warden->proc->end == PROC_RUNNING;
	long now = running ? usage_below(report->warden).cpu_ms : 0;

	return MAX(now, report->cpu_ms);
}

bool jail_check_bounds(const Jail *jail, GError **error)
{
	bool full = !jail->clone && overlay_is_full(jail->overlay_fd);

	return policy_explain(&jail->bounds, full ? BOUND_DISK : jail->warden->report->exceeded,
			      error);
}

GPtrArray *jail_written(const Jail *jail)
{
	const Layout *layout = jail->layout;
	g_autoptr(GHashTable) paths =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	g_autofree char *laid_below =
		jail->clone ? g_strdup(jail->clone->view) : overlay_upper(jail->overlay_fd);
	GPtrArray *written = g_ptr_array_new_with_free_func(g_free);

	if (jail->clone)
		clone_find_changes(jail->clone, paths);
	else
		overlay_find_changes(jail->overlay_fd, layout, paths);
	array_each (TextFile, file, layout->files) {
		g_autofree char *laid = g_strconcat(laid_below, file->path, nullptr);

		if (tree_holds(laid, file->text))
			g_hash_table_remove(paths, file->path);
		else
			g_hash_table_add(paths, g_strdup(file->path));
	}
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);

	for (const GList *path = sorted; path; path = path->next)
		g_ptr_array_add(written, path_relative(path->data, layout->dir));
	return written;
}

void jail_free(Jail *jail)
{
	if (!jail)
		return;
	warden_free(jail->warden);
	if (jail->clone)
		clone_give_back(jail->clone);
	if (jail->overlay_fd >= 0)
		close(jail->overlay_fd);
	if (jail->settings_fd >= 0)
		close(jail->settings_fd);
	layout_free(jail->layout);
	g_free(jail);
}
