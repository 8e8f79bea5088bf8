/* What one case does: a few steps round one call of an entry. It says nothing of what to expect. */
#pragma once

#include "inputs/solve.h"
#include "worker/builtin/target.h"

#define FIRST_RANDOM 0.25

enum {
	SCRIPT_MAX_STEPS = 7
};

typedef enum {
	STEP_MAKE,       /* the subject: an instance to call methods on */
	STEP_FREE,       /* the value is the whole expression */
	STEP_ON_SUBJECT, /* the value is what follows the subject: ".add(1)" */
	STEP_ON_RESULT,  /* the same for the result of the main step */
	STEP_WAIT,       /* the value is a number of milliseconds */
} StepKind;

typedef struct {
	StepKind kind;
	const Value *value;
	bool detached; /* a promise is not waited for */
} Step;

/* Like a Value, it never changes once it is in use. */
typedef struct {
	const Entry *entry;
	Type *result; /* of the main step; may be nullptr */
	guint count, main;
	Step steps[SCRIPT_MAX_STEPS];
	Flavour flavour;
	double random;         /* what the random number generator gives, every time */
	const Value *response; /* see ambient_response(); may be nullptr */
	bool utc;
} Script;

/* The target must have an entry. */
const Script *script_generate(Target *target);

/* With one thing changed by chance. `has_timers` says that letting time pass may show something. */
const Script *script_vary(Target *target, const Script *script, bool has_timers);

/* Ending in a wait of that length. */
const Script *script_waiting(const Target *target, const Script *script, double milliseconds);

Script *script_copy(const Target *target, const Script *script);

/* For a copy that is not in use yet. Never the main step. */
void script_remove_step(Script *script, guint at);

/* Append every script that is simpler by one edit; or that has one number one higher or lower. */
void script_simplify(Target *target, const Script *script, GPtrArray *simpler);
void script_step_numbers(Target *target, const Script *script, GPtrArray *neighbours);

/* Append every script with one value changed so that the sides of the comparison may meet. */
void script_solve(Target *target, const Script *script, const Comparison *comparison,
		  GPtrArray *solved);

/*
 * With more casts, for a script that the compiler refused: first on a chain of calls, then on the
 * arguments that have parts, then on all. nullptr if there is nothing left to cast.
 */
const Script *script_cast(const Target *target, const Script *script);

/* Every value in it, parents first. The caller owns the list. */
GPtrArray *script_values(const Script *script);

/*
 * The values that a test could name and look at afterwards: callbacks, and arguments that can be
 * changed. Each comes once, after those that it holds. The caller owns the list.
 */
GPtrArray *script_holdings(const Script *script);

/* The same for scripts that do the same. The caller frees it. */
char *script_key(const Script *script);

int script_cost(const Script *script);
