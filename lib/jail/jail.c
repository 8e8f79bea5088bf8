#include "jail/jail.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "jail/confine.h"
#include "jail/overlay.h"
#include "jail/tree.h"
#include "jail/usage.h"
#include "jail/warden.h"

#include <unistd.h>

struct Jail {
	Layout *layout;
	Bounds bounds;
	Warden *warden;
	int store;
};

static bool mount_view(void *data, int line, GError **error)
{
	const Jail *jail = data;

	return overlay_mount(jail->layout, &jail->bounds, line, error);
}

Jail *jail_start(const JailSpec *spec, GError **error)
{
	g_autoptr(Jail) jail = g_new(Jail, 1);
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();

	*jail = (Jail){ layout_new(spec, error), policy_bounds(spec), NULL, -1 };
	if (!jail->layout)
		return NULL;
	g_strv_builder_add(command, "bwrap");
	confine_with_bubblewrap(command, jail->layout, OVERLAY_STORE, spec->shared_dir);
	g_strv_builder_addv(command, (const char **)spec->argv);
	g_auto(GStrv) argv = g_strv_builder_end(command);
	g_auto(GStrv) env = policy_environment(spec, CONFINED_HOME, CONFINED_TMP);

	jail->warden = warden_start((ProcSpec){ .argv = (const char *const *)argv,
						.env = (const char *const *)env,
						.channel = spec->channel },
				    &(WardenSpec){ .bounds = jail->bounds,
						   .user_namespace = true,
						   .prepare = mount_view,
						   .data = jail },
				    error);
	if (!jail->warden)
		return NULL;
	jail->store = overlay_receive(jail->warden->line);
	return g_steal_pointer(&jail);
}

bool jail_choose(const char *workspace, JailKind *kind, GError **error)
{
	static bool tried;

	*kind = (JailKind){ "overlay", "bubblewrap" };
	if (tried)
		return true;
	g_autoptr(Jail) jail = jail_start(
		&(JailSpec){ workspace, workspace, .argv = STRINGS("/bin/sh", "-c", ":") }, error);

	if (!jail)
		return false;
	proc_wait(jail_proc(jail), 30);
	tried = jail_proc(jail)->status == 0;
	return tried || fail(error, REASON_NO_JAIL, "%s", jail_proc(jail)->output->str);
}

Proc *jail_proc(Jail *jail)
{
	return jail->warden->proc;
}

long jail_cpu_ms(const Jail *jail)
{
	const Proc *proc = jail->warden->proc;

	return proc->end == PROC_RUNNING ? usage_below(proc->pid).cpu_ms
					 : jail->warden->report->cpu_ms;
}

typedef struct {
	const Layout *layout;
	GHashTable *paths;
} Written;

static bool note_change(const char *relative, const struct stat *status, void *data)
{
	Written *written = data;
	g_autofree char *path = g_strconcat(written->layout->workspace, relative, NULL);

	if (g_str_has_suffix(relative, "/node_modules"))
		return false;
	if (!S_ISDIR(status->st_mode) &&
	    !(S_ISCHR(status->st_mode) && g_hash_table_contains(written->layout->masked, path)))
		g_hash_table_add(written->paths, g_steal_pointer(&path));
	return true;
}

GPtrArray *jail_written(const Jail *jail)
{
	g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *changes = overlay_changes(jail->store);
	g_autofree char *root = g_strconcat(changes, jail->layout->workspace, NULL);
	GPtrArray *list = g_ptr_array_new_with_free_func(g_free);

	tree_walk(root, note_change, &(Written){ jail->layout, paths });
	array_each (TextFile, file, jail->layout->files) {
		g_autofree char *path = g_strconcat(changes, file->path, NULL);

		if (tree_holds(path, file->text))
			g_hash_table_remove(paths, file->path);
		else
			g_hash_table_add(paths, g_strdup(file->path));
	}
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(paths), (GCompareFunc)strcmp);

	for (const GList *path = sorted; path; path = path->next)
		g_ptr_array_add(list, path_relative(path->data, jail->layout->dir));
	return list;
}

void jail_free(Jail *jail)
{
	if (!jail)
		return;
	warden_free(jail->warden);
	if (jail->store >= 0)
		close(jail->store);
	layout_free(jail->layout);
	g_free(jail);
}
