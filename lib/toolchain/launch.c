#include "toolchain/launch.h"

#include "base/file.h"

static GStrv finish(GStrvBuilder *builder, const char *const *rest)
{
	if (rest)
		g_strv_builder_addv(builder, (const char **)rest);
	return g_strv_builder_end(builder);
}

Jail *launch_program(const Project *project, JailSpec spec, GError **error)
{
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();
	g_autofree char *shims = path_shipped("lib/shim");
	g_autofree char *node_dir = g_path_get_dirname(project->node);
	g_autofree char *path = g_strdup_printf("PATH=%s:/usr/local/bin:/usr/bin:/bin", node_dir);

	g_strv_builder_add(list, shims);
	g_auto(GStrv) read_only = finish(list, (const char *const *)project->read_only);

	g_strv_builder_add(list, path);
	g_strv_builder_addv(list, (const char **)project->env);
	g_auto(GStrv) env = finish(list, spec.env);

	spec.workspace = project->workspace;
	spec.dir = project->root;
	spec.read_only = (const char *const *)read_only;
	spec.env = (const char *const *)env;
	spec.heap_mb = project->heap_mb;
	return jail_start(&spec, error);
}

Jail *launch_node(const Project *project, JailSpec spec, GError **error)
{
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();
	g_autofree char *heap = g_strdup_printf("--max-old-space-size=%d", project->heap_mb);

	g_strv_builder_add(list, project->node);
	if (project->heap_mb)
		g_strv_builder_add(list, heap);
	g_auto(GStrv) argv = finish(list, spec.argv);

	spec.argv = (const char *const *)argv;
	return launch_program(project, spec, error);
}
