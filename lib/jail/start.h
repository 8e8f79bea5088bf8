/* Starting a jail in one given way, for jail_choose() to try. */
#pragma once

#include "jail/jail.h"

typedef enum {
	CONFINE_NOTHING,
	CONFINE_BUBBLEWRAP,
	CONFINE_SEATBELT,
} Confinement;

typedef struct {
	Confinement confinement;
	bool user_namespace; /* one of our own, made before bubblewrap starts */
	bool overlay;        /* needs that namespace */
} Method;

Jail *jail_start_by(const Method *method, const JailSpec *spec, GError **error);
