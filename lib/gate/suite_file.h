/* What is known of one of the project's own test files, in this process and in the cache. */
#pragma once

#include "gate/subject.h"
#include "toolchain/session.h"

typedef struct {
	char *path;
	/*
	 * Changes with the file, the jail's environment and every file of the project that is no
	 * other test. So adding a test leaves what is known of the rest.
	 */
	char *key;
	bool has_run;    /* in this process, for some module */
	cJSON *coverage; /* nullptr until it is surveyed */
} SuiteFile;

/* It lives as long as the process. */
SuiteFile *suite_file_at(const Project *project, const char *path);

/*
 * Run the file once, with a switch in every module that it reaches, to learn its coverage. That
 * pays where many modules would each run it. If it cannot run so, its coverage stays unknown.
 */
void suite_file_survey(SuiteFile *file, Session *session);

/* True if it has been surveyed: by this process, or by another that left word in the cache. */
bool suite_file_recall(SuiteFile *file);

/* False only if the file is known not to run the code at that mutant_place() of a module. */
bool suite_file_may_cover(const SuiteFile *file, const char *source_path, const char *place);

/* Names a mutant within its module, for as long as that is unchanged. The caller frees it. */
char *mutant_place(const Mutant *mutant);
