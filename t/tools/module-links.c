/* module-links called|reached|reaching|is-test FILE...: print what is known of files in this
 * project. */
#include "base/error.h"
#include "base/text.h"
#include "gate/called.h"
#include "toolchain/modules.h"

#include <stdio.h>

static void print_called(const Project *project, const char *path)
{
	g_autoptr(GError) error = nullptr;
	g_autoptr(Source) test = source_read(project->root, path, &error);

	if (!test)
		die(EXIT_USAGE, "%s", error->message);
	g_autoptr(GPtrArray) functions = called_functions(project, test);

	array_each (CalledFunction, called, functions)
		printf(" %s#%s", called->file, called->function);
}

static void print_answer(const Project *project, const char *question, const char *path)
{
	if (text_is(question, "called")) {
		print_called(project, path);
	} else if (text_is(question, "is-test")) {
		printf(" %s", modules_is_test(project, path) ? "yes" : "no");
	} else {
		g_autoptr(GPtrArray) paths = text_is(question, "reached")
						     ? modules_reached(project, path)
						     : modules_tests_reaching(project, path);

		array_each (char, each, paths)
			printf(" %s", each);
	}
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *root = g_get_current_dir();
	const Project *project = project_open(root, &error);

	if (!project)
		die(EXIT_UNMEASURED, "%s", error->message);
	for (int i = 2; i < argc; i++) {
		printf("%s:", argv[i]);
		print_answer(project, argv[1], argv[i]);
		printf("\n");
	}
	return EXIT_DONE;
}
