/* Version ranges as package.json writes them. */
#pragma once

typedef enum {
	RANGE_HOLDS,
	RANGE_EXCLUDES,
	RANGE_UNREADABLE,
} RangeAnswer;

/* Pre-release and build tags are ignored on both sides. */
RangeAnswer semver_in_range(const char *version, const char *range);
