#include "doctor/doctor.h"

#include "base/text.h"
#include "record/record.h"

#include <stdio.h>

enum {
	MAX_DETAIL_CHARS = 1000
};

void report_add(Report *report, const char *check, FindingState state, const char *format, ...)
{
	static const char *const marks[] = { "ok", "FAILED", "-" };
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *detail = text_one_line(text, MAX_DETAIL_CHARS);

	report->any_failed |= state == FINDING_FAILED;
	if (!report->json) {
		printf("%-6s  %-10s  %s\n", marks[state], check, detail);
		fflush(stdout);
		return;
	}
	g_autoptr(cJSON) finding = cJSON_CreateObject();

	json_set_str(finding, "check", check);
	json_set(finding, "ok",
		 state == FINDING_NOT_CHECKED ? cJSON_CreateNull()
					      : cJSON_CreateBool(state == FINDING_OK));
	json_set_str(finding, "detail", detail);
	record_write(finding);
}
