#include "project/workspace.h"

#include "base/error.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"
#include "project/package.h"
#include "project/tsconfig.h"

#include <dirent.h>
#include <stdio.h>

bool folder_is_too_wide(const char *folder)
{
	g_autofree char *home = path_real(g_get_home_dir());
	g_autofree char *hidden = g_strconcat(home ? home : "", "/.", nullptr);

	if (text_in(folder, STRINGS("/", "/tmp", "/var", "/run", "/etc", "/home", "/var/tmp")))
		return true;
	return home && (path_within(home, folder) || (g_str_has_prefix(folder, hidden) &&
						      !strchr(folder + strlen(hidden), '/')));
}

static bool declares_workspace(const char *folder)
{
	return folder_has(folder,
			  STRINGS("pnpm-workspace.yaml", "lerna.json", "nx.json", "rush.json")) ||
	       json_get(package_manifest(folder), "workspaces");
}

/* The files that root's tsconfig.json is made of, or nullptr. */
static const GPtrArray *tsconfig_chain(const char *root)
{
	g_autofree char *path = g_build_filename(root, "tsconfig.json", nullptr);
	const Tsconfig *config = tsconfig_open(path, nullptr);

	return config ? config->chain : nullptr;
}

/* True if root extends a tsconfig that lies in `folder` and not in the narrower `inner`. */
static bool extends_into(const char *root, const char *folder, const char *inner)
{
	const GPtrArray *chain = tsconfig_chain(root);

	for (guint i = 0; chain && i < chain->len; i++)
		if (path_within(chain->pdata[i], folder) && !path_within(chain->pdata[i], inner) &&
		    !path_has_part(chain->pdata[i], "node_modules"))
			return true;
	return false;
}

char *workspace_find(const char *root)
{
	g_auto(GStrv) above = folder_and_above(root);
	const char *widest = root;
	bool installed = false;

	for (char **at = above; *at && (at == above || !folder_is_too_wide(*at)); at++) {
		bool has_modules = folder_has(*at, STRINGS("node_modules"));

		if (declares_workspace(*at))
			return g_strdup(*at);
		if ((has_modules && !installed && package_manifest(*at)) ||
		    extends_into(root, *at, widest))
			widest = *at;
		installed |= has_modules;
		if (folder_has(*at, STRINGS(".git/HEAD")))
			break;
	}
	return g_strdup(widest);
}

/* asdf and nodenv put a script on the PATH; Volta and mise, a link to themselves. */
static bool is_shim(const char *program)
{
	g_autofree char *name = g_path_get_basename(program);
	FILE *file = fopen(program, "rb");
	bool script = file && fgetc(file) == '#';

	if (file)
		fclose(file);
	return script || !g_str_has_prefix(name, "node");
}

char *workspace_node(const char *root, GError **error)
{
	g_autofree char *on_path = g_find_program_in_path("node");
	g_autofree char *real = on_path ? path_real(on_path) : nullptr;

	if (!real) {
		fail(error, REASON_NO_TOOLCHAIN, "cannot find node on the PATH; install Node.js");
		return nullptr;
	}
	if (!is_shim(real))
		return g_steal_pointer(&real);
	g_autoptr(GString) said = proc_output(root, STRINGS(on_path, "-p", "process.execPath"));
	const char *last = said ? strrchr(g_strchomp(said->str), '\n') : nullptr;
	char *node = said ? path_real(last ? last + 1 : said->str) : nullptr;

	if (!node)
		fail(error, REASON_NO_TOOLCHAIN,
		     "'%s' does not start Node in '%s'; install the version that the project asks "
		     "for",
		     on_path, root);
	return node;
}

typedef struct {
	const char *workspace;
	GPtrArray *paths;
	GHashTable *visited;
} Needs;

static void need(Needs *needs, const char *path)
{
	if (path_within(path, needs->workspace) || path_within(needs->workspace, path) ||
	    folder_is_too_wide(path))
		return;
	array_each (char, known, needs->paths)
		if (path_within(path, known))
			return;
	for (guint i = needs->paths->len; i-- > 0;)
		if (path_within(needs->paths->pdata[i], path))
			g_ptr_array_remove_index(needs->paths, i);
	g_ptr_array_add(needs->paths, g_strdup(path));
}

static void need_modules_of(Needs *needs, const char *package);

/* An installed package needs its neighbours; a linked one, its own node_modules. */
static void need_link_target(Needs *needs, const char *link)
{
	g_autofree char *real = path_real(link);
	char *installed = real ? strstr(real, "/node_modules/") : nullptr;

	if (installed) {
		installed[strlen("/node_modules")] = '\0';
		need(needs, real);
	} else if (real && folder_has(real, STRINGS("package.json"))) {
		need(needs, real);
		need_modules_of(needs, real);
	}
}

static void need_links_in(Needs *needs, const char *folder)
{
	DIR *listing = opendir(folder);

	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		bool scope = entry->d_name[0] == '@';

		if (entry->d_name[0] == '.' || (entry->d_type == DT_DIR && !scope))
			continue;
		g_autofree char *path = g_build_filename(folder, entry->d_name, nullptr);

		need_link_target(needs, path);
		if (scope && !strchr(strrchr(folder, '/'), '@'))
			need_links_in(needs, path);
	}
	closedir(listing);
}

/* Every node_modules in which Node looks on behalf of this package. */
static void need_modules_of(Needs *needs, const char *package)
{
	g_auto(GStrv) above = folder_and_above(package);

	for (char **at = above; *at && g_hash_table_add(needs->visited, g_strdup(*at)); at++) {
		g_autofree char *modules = g_build_filename(*at, "node_modules", nullptr);
		g_autofree char *real = path_real(modules);

		if (!real || !(path_has_part(real, "node_modules") ||
			       folder_has(real, STRINGS(".bin", ".package-lock.json", ".pnpm"))))
			continue;
		need(needs, real);
		need(needs, modules);
		need_links_in(needs, real);
	}
}

GStrv workspace_read_only(const Project *project)
{
	g_autoptr(GHashTable) visited =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	Needs needs = { project->workspace, g_ptr_array_new_with_free_func(g_free), visited };
	g_autofree char *prefix = g_canonicalize_filename("../..", project->node);
	const GPtrArray *chain = tsconfig_chain(project->root);

	if (folder_has(prefix, STRINGS("include/node", "lib/node_modules")))
		need(&needs, prefix);
	need(&needs, project->node);
	need_modules_of(&needs, project->root);
	for (guint i = 0; chain && i < chain->len; i++)
		need(&needs, chain->pdata[i]);
	g_ptr_array_add(needs.paths, nullptr);
	return (GStrv)g_ptr_array_free(needs.paths, FALSE);
}
