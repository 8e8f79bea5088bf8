/* What this machine has to give, within the limits of the container that we may be in. */
#pragma once

int machine_cores(void);
int machine_memory_mb(void);

/* What could be taken now without swapping. */
int machine_free_mb(void);

/* What a model must leave free: $SIDECREW_SPARE_MB, or 2 GB. Exits if that is no number. */
int machine_spare_mb(void);
