/*
 * Which files the project's test script would run, read from the literals in its runner's
 * configuration. Nothing is executed, so a pattern that is computed counts as the default.
 */
#pragma once

#include "project/project.h"

/* Paths are relative to the project's root. */
typedef struct {
	GPtrArray *included, *excluded; /* GRegex */
	GPtrArray *folders;             /* tests lie in one of these, if there are any */
	GPtrArray *hints;               /* folders that the configuration names */
	GPtrArray *suffixes;            /* such as ".unit", from the patterns */
	char *base;                     /* where patterns start: rootDir, root or dir */
} Pickup;

/* It lives as long as the process. */
const Pickup *pickup_read(const Project *project);

bool pickup_accepts(const Pickup *pickup, const char *path);
