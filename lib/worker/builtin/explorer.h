/*
 * The other end of lib/shim/explorer.cjs, which runs scripts inside the project's test runner.
 * One worker serves a whole module. After a hang or a crash another takes its place.
 *
 * What is seen of a script:
 *   covered   the ids of the mutants whose code it ran
 *   used      "clock", "timers", "random", "network", "exit"
 *   due       the milliseconds after which its first timers fell due
 *   hung      it ran away;  stray: it left an error that nothing handled
 *   steps     how each ended: "plain", "drained", "awaited", "timed" or "detached". The first is
 *             not the script's: it makes the holdings
 *   views     [{of: "step" | "subject" | "held" | "calls" | "ambient", index, shot, error,
 * changed}]; explorer-snapshot.cjs describes a shot, whose children are given only with `mutants`
 *   mutants   [{id, end: "differs" | "crashed" | "hung", shots}], for those that made a difference
 *   branches  true if the studied code went a way that it had not gone for this target
 *   compared  [{left, right, open}]: the last strings and numbers that it compared, if there is any
 *             news; `open` if that comparison has only ever gone one way. A regular expression
 *             that `left` was tried on is given as `pattern`, in place of `right`
 *   lingers   true if a second run, on the module's variables as the first left them, differed
 *   again     the same for a second run of the original, if it differed from the first
 */
#pragma once

#include "worker/builtin/script.h"

typedef struct Explorer Explorer;

/* Starts a worker. Fails, with the cause and the remedy, if the module cannot be loaded. */
Explorer *explorer_new(Module *module, GError **error);
void explorer_free(Explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

/*
 * Run each Script on the original and under each of these Mutants that it covers. Returns a list
 * of what was seen, which the caller owns; nullptr once this target has hung too often to go on.
 */
cJSON *explorer_examine(Explorer *explorer, const Target *target, const GPtrArray *scripts,
			const GPtrArray *mutants);

/* The same, where all that is seen is `covered`. What the scripts leave behind is cleared. */
cJSON *explorer_survey(Explorer *explorer, const Target *target, const GPtrArray *scripts);

/* True if the script still runs away when it is given far longer. */
bool explorer_confirms_hang(Explorer *explorer, const Target *target, const Script *script);

/*
 * Run tests, each {body, after}, on freshly loaded modules under the conditions of a round. Returns
 * a list, which the caller owns, of null for each that passed and the reason for each that failed.
 */
cJSON *explorer_rehearse(Explorer *explorer, Round round, const cJSON *tests);
