/* Any text as a package's test script and as its tsconfig. */
#include "fuzz.h"

#include "base/file.h"
#include "project/script.h"
#include "project/tsconfig.h"

static char *put(const char *folder, const char *name, const char *text)
{
	char *path = g_build_filename(folder, name, nullptr);

	if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, nullptr))
		g_error("cannot write %s", path);
	return path;
}

/* What a folder holds is read only once, so each input gets a new one. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = g_strndup((const char *)data, size);
	g_autofree char *root = g_dir_make_tmp("sidecrew-fuzz.XXXXXX", nullptr);
	g_autoptr(cJSON) manifest = cJSON_CreateObject();

	g_assert_nonnull(root);
	json_set_str(json_set(manifest, "scripts", cJSON_CreateObject()), "test", text);
	g_autofree char *printed = json_print(manifest);
	g_autofree char *config_path = put(root, "tsconfig.json", text);

	g_free(put(root, "package.json", printed));
	test_script_free(test_script_read(root, root));
	const Tsconfig *config = tsconfig_open(config_path, nullptr);

	if (config)
		tsconfig_includes(config, config_path);
	tree_remove(root);
	return 0;
}
