/* How much a case asks of its reader, and how little it shows for that. Choosing keeps it low. */
#pragma once

#include "worker/builtin/tryout.h"

/* About 20 for a call with one small number. */
int tryout_burden(const Tryout *tryout);
