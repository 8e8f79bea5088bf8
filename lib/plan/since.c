#include "plan/since.h"

#include "base/error.h"
#include "base/file.h"
#include "base/proc.h"
#include "base/text.h"

/* proc_output() gives stderr too, so git must not warn about line endings. */
#define GIT(...) STRINGS("git", "-c", "core.safecrlf=false", __VA_ARGS__)

struct Since {
	char *top;
	char *base;
	GHashTable *touched;
};

void since_free(Since *since)
{
	if (!since)
		return;
	g_free(since->top);
	g_free(since->base);
	g_hash_table_unref(since->touched);
	g_free(since);
}

static char *last_line_of(const char *const *argv)
{
	g_autoptr(GString) output = proc_output(nullptr, argv);

	if (!output || !output->len)
		return nullptr;
	g_string_truncate(output, output->len - 1);
	const char *newline = strrchr(output->str, '\n');

	return g_strdup(newline ? newline + 1 : output->str);
}

static bool add_touched(Since *since, const char *const *argv)
{
	g_autoptr(GString) names = proc_output(since->top, argv);

	for (size_t at = 0; names && at < names->len; at += strlen(names->str + at) + 1)
		g_hash_table_add(since->touched,
				 g_build_filename(since->top, names->str + at, nullptr));
	return names != nullptr;
}

static bool read_changes(Since *since, const char *ref, GError **error)
{
	since->top = last_line_of(GIT("rev-parse", "--show-toplevel"));
	if (!since->top)
		return fail(error, REASON_BAD_TASK,
			    "--since needs a git repository; run it in one, or name the files");
	since->base = last_line_of(GIT("merge-base", "--", ref, "HEAD"));
	if (!since->base)
		return fail(error, REASON_BAD_TASK,
			    "git finds no commit that '%s' shares with HEAD; check the name, "
			    "or fetch more history",
			    ref);
	if (add_touched(since,
			GIT("diff", "--name-only", "--no-renames", "-z", since->base, "--")) &&
	    add_touched(since, GIT("ls-files", "--others", "--exclude-standard", "-z")))
		return true;
	return fail(error, REASON_SYSTEM_ERROR,
		    "git cannot list the changes since '%s'; try 'git status'", ref);
}

Since *since_open(const char *ref, GError **error)
{
	g_autoptr(Since) since = g_new0(Since, 1);

	since->touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	return read_changes(since, ref, error) ? g_steal_pointer(&since) : nullptr;
}

bool since_touched(const Since *since, const char *path)
{
	return g_hash_table_contains(since->touched, path);
}

Source *since_old_source(const Since *since, const char *path)
{
	g_autofree char *relative = path_relative(path, since->top);
	g_autofree char *object = g_strconcat(since->base, ":", relative, nullptr);
	g_autoptr(GString) text = proc_output(since->top, GIT("cat-file", "--filters", object));

	return source_parse(path, text ? text->str : "");
}
