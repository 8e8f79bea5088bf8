#include "jail/remedy.h"

#include <glib.h>

/* The first that applies. A container comes first, since it also shows its host's settings. */
static const struct {
	const char *file;
	const char *starts; /* what the file says where the remedy applies */
	const char *remedy;
} signs[] = {
	{ ".dockerenv", "",
	  "start the container with --security-opt seccomp=unconfined --security-opt "
	  "apparmor=unconfined --security-opt systempaths=unconfined" },
	{ "run/.containerenv", "", "start the container with --security-opt unmask=ALL" },
	{ "proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1",
	  "lift AppArmor's rule with 'sudo sysctl "
	  "kernel.apparmor_restrict_unprivileged_userns=0'" },
	{ "proc/sys/kernel/unprivileged_userns_clone", "0",
	  "run 'sudo sysctl kernel.unprivileged_userns_clone=1'" },
	{ "proc/sys/user/max_user_namespaces", "0",
	  "run 'sudo sysctl user.max_user_namespaces=10000'" },
};

const char *remedy_for_no_jail(const char *root)
{
	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
		g_autofree char *path = g_build_filename(root, signs[i].file, nullptr);
		g_autofree char *text = nullptr;

		if (g_file_get_contents(path, &text, nullptr, nullptr) &&
		    g_str_has_prefix(text, signs[i].starts))
			return signs[i].remedy;
	}
	return "run sidecrew outside any other sandbox, where user namespaces are allowed";
}
