/* A script that has been run: whether it may become a test, and what that test could catch. */
#pragma once

#include "worker/builtin/explorer.h"

typedef enum {
	EFFECT_NONE,
	EFFECT_BREAKS, /* the mutant crashes or hangs: that raises the score, and proves nothing */
	EFFECT_KILLS,  /* an assertion can tell it from the original */
} Effect;

/* Something that a test could assert: all of a view, or one shot in it. */
typedef struct {
	const cJSON *view, *shot;
	bool is_whole;
	int cost;
} Claim;

typedef struct {
	const Script *script; /* cut after a step that threw */
	cJSON *seen;          /* see explorer.h */
	bool is_usable;
	const char *flaw; /* what looks like a bug: "returns NaN" */
	Effect *effects;  /* by mutant */
	int cost;         /* to the reader */
} Tryout;

/* Run scripts against some of the target's Mutants. The list owns its Tryouts; it may be short. */
GPtrArray *tryouts_run(Explorer *explorer, const Target *target, const GPtrArray *scripts,
		       const GPtrArray *mutants);

void tryout_free(Tryout *tryout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tryout, tryout_free)

/* The view of a step of the script; nullptr if it has none. */
const cJSON *tryout_step_view(const Tryout *tryout, guint step);

/* How a step ended: see explorer.h. */
const char *tryout_manner(const Tryout *tryout, guint step);

/* True if a list of effects by mutant holds a kill that the gate would count. */
bool effects_hold_kill(const Target *target, const Effect *effects);

bool tryout_threw(const Tryout *tryout);
bool tryout_used(const Tryout *tryout, const char *what);
bool tryout_covers(const Tryout *tryout, const Mutant *mutant);

/* The few Claims that catch the mutants marked in `duty`. Never empty for a usable tryout with an
 * effect. */
GArray *tryout_claims(const Tryout *tryout, const Target *target, const bool *duty);
