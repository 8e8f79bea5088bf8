/* Untested: this follows the profiles that ship with macOS, and has not been run there. */
#include "base/text.h"
#include "jail/confine.h"

static const char base_profile[] =
	"(version 1)(deny default)"
	"(allow process-fork process-exec sysctl-read ipc-posix-sem ipc-posix-shm)"
	"(allow signal (target same-sandbox))(allow process-info* (target same-sandbox))"
	"(allow mach-lookup (global-name \"com.apple.system.opendirectoryd.libinfo\"))"
	"(allow file-read-metadata)"
	"(allow file-read* (literal \"/\") (subpath \"/usr\") (subpath \"/bin\")"
	" (subpath \"/System/Library\") (subpath \"/System/Volumes/Preboot/Cryptexes\")"
	" (subpath \"/Library/Apple\") (subpath \"/opt/homebrew\")"
	" (subpath \"/private/var/db/timezone\") (subpath \"/private/etc/ssl\")"
	" (literal \"/private/etc/hosts\") (literal \"/dev/random\") (literal \"/dev/urandom\"))"
	"(allow file-read* file-write-data (literal \"/dev/null\") (subpath \"/dev/fd\"))";

/* Paths go in as parameters, so that none is read as part of the profile. */
static void add_rule(GStrvBuilder *command, GString *profile, const char *rule, const char *path)
{
	gsize unique = profile->len;
	g_autofree char *real = path_resolve(path);
	g_autofree char *parameter = g_strdup_printf("P%" G_GSIZE_FORMAT "=%s", unique, real);

	g_strv_builder_add_many(command, "-D", parameter, nullptr);
	g_string_append_printf(profile, "(%s (subpath (param \"P%" G_GSIZE_FORMAT "\")))", rule,
			       unique);
}

void confine_with_seatbelt(GStrvBuilder *command, const Layout *layout, const char *store,
			   const char *shared_dir)
{
	g_autoptr(GString) profile = g_string_new(base_profile);

	g_strv_builder_add(command, "/usr/bin/sandbox-exec");
	add_rule(command, profile, "allow file-read* file-write*", store);
	array_each (char, path, layout->read_only)
		add_rule(command, profile, "allow file-read*", path);
	array_each (char, path, layout->covered)
		add_rule(command, profile, "deny file-read*", path);
	if (shared_dir)
		add_rule(command, profile, "allow file-read* file-write-data", shared_dir);
	g_strv_builder_add_many(command, "-p", profile->str, nullptr);
}
