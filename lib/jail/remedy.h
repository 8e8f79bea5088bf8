/* What to tell a user on whose machine no jail can be had. */
#pragma once

/* The advice that fits the machine whose root folder is given, which is "/" except in tests. */
const char *remedy_for_no_jail(const char *root);
