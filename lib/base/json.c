#include "base/json.h"

#include "base/error.h"
#include "base/file.h"

#include <string.h>

enum {
	EXACT_DIGITS = 15 /* what cJSON prints without loss */
};

cJSON *json_first(const cJSON *list)
{
	return list ? list->child : nullptr;
}

/* Step over the string that opens at `at`. nullptr if cJSON would read it wrongly. */
static const char *skip_string(const char *at)
{
	for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1]; at += 2) {
		if (at[1] != 'u')
			continue;
		for (int i = 2; i < 6; i++)
			if (!g_ascii_isxdigit(at[i]))
				return nullptr;
		if (g_str_has_prefix(at + 2, "0000"))
			return nullptr;
	}
	return *at ? at + 1 : at;
}

/* Check strings and depth, and note where each number starts. */
static bool scan(const char *at, GPtrArray *numbers, GError **error)
{
	int depth = 0;

	while (*at) {
		if (*at == '"') {
			at = skip_string(at);
			if (!at)
				return fail(
					error, REASON_BAD_TASK,
					"a string holds \\u0000 or a broken \\u escape; remove it");
		} else if (*at == '-' || g_ascii_isdigit(*at)) {
			g_ptr_array_add(numbers, (char *)at);
			at += strspn(at, "+-.0123456789eE");
		} else {
			depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
			if (depth > JSON_MAX_DEPTH)
				return fail(error, REASON_TOO_LARGE,
					    "nested deeper than the limit of %d; flatten it",
					    JSON_MAX_DEPTH);
			at++;
		}
	}
	return true;
}

/* Turn each long integer into raw text. `next` counts the numbers met so far. */
static void keep_long_integers(cJSON *value, const GPtrArray *numbers, guint *next)
{
	if (cJSON_IsNumber(value) && *next < numbers->len) {
		const char *literal = numbers->pdata[(*next)++];
		size_t length = strspn(literal, "+-.0123456789eE");

		if (length > EXACT_DIGITS && strspn(literal, "-0123456789") == length) {
			value->type = cJSON_Raw;
			value->valuestring = g_strndup(literal, length);
		}
	}
	json_each (item, value)
		keep_long_integers(item, numbers, next);
}

cJSON *json_parse(const char *text, size_t length, GError **error)
{
	g_autoptr(GPtrArray) numbers = g_ptr_array_new();
	const char *end = text;
	guint next = 0;

	if (!g_utf8_validate_len(text, length, nullptr)) {
		fail(error, REASON_BAD_TASK, "not UTF-8 text; save it as UTF-8");
		return nullptr;
	}
	if (!scan(text, numbers, error))
		return nullptr;
	cJSON *value = cJSON_ParseWithLengthOpts(text, length + 1, &end, true);

	if (!value) {
		fail(error, REASON_BAD_TASK, "not valid JSON near byte %td", end - text + 1);
		return nullptr;
	}
	keep_long_integers(value, numbers, &next);
	return value;
}

char *json_print(const cJSON *value)
{
	char *text = cJSON_PrintUnformatted(value);

	if (!text)
		die(EXIT_UNMEASURED, "out of memory while printing JSON");
	return text;
}

static cJSON *member(const cJSON *object, const char *key, size_t length)
{
	if (!cJSON_IsObject(object))
		return nullptr;
	json_each (item, object)
		if (strncmp(item->string, key, length) == 0 && item->string[length] == '\0')
			return item;
	return nullptr;
}

cJSON *json_read_file(const char *path)
{
	g_autofree char *text = file_read(path, nullptr);

	return text ? json_parse(text, strlen(text), nullptr) : nullptr;
}

bool json_write_file(const char *path, const cJSON *value, GError **error)
{
	g_autofree char *text = json_print(value);

	return file_write(path, text, error);
}

cJSON *json_get(const cJSON *object, const char *path)
{
	for (;;) {
		size_t length = strcspn(path, ".");
		cJSON *found = member(object, path, length);

		if (!found || path[length] == '\0')
			return found;
		object = found;
		path += length + 1;
	}
}

const char *json_str(const cJSON *object, const char *path)
{
	return cJSON_GetStringValue(json_get(object, path));
}

double json_number(const cJSON *object, const char *path, double fallback)
{
	const cJSON *value = json_get(object, path);

	return cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

int json_int(const cJSON *object, const char *path, int fallback)
{
	const cJSON *value = json_get(object, path);

	return cJSON_IsNumber(value) ? value->valueint : fallback;
}

bool json_true(const cJSON *object, const char *path)
{
	return cJSON_IsTrue(json_get(object, path));
}

int json_count(const cJSON *object, const char *path)
{
	const cJSON *list = json_get(object, path);

	return cJSON_IsArray(list) ? cJSON_GetArraySize(list) : 0;
}

bool json_has_number(const cJSON *list, int number)
{
	json_each (item, list)
		if (cJSON_IsNumber(item) && item->valueint == number)
			return true;
	return false;
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
	if (member(object, key, strlen(key)))
		cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
	else
		cJSON_AddItemToObject(object, key, value);
	return value;
}

void json_set_number(cJSON *object, const char *key, double value)
{
	json_set(object, key, cJSON_CreateNumber(value));
}

void json_set_bool(cJSON *object, const char *key, bool value)
{
	json_set(object, key, cJSON_CreateBool(value));
}

static cJSON *new_string(const char *value)
{
	g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : nullptr;

	return valid ? cJSON_CreateString(valid) : cJSON_CreateNull();
}

void json_set_str(cJSON *object, const char *key, const char *value)
{
	json_set(object, key, new_string(value));
}

cJSON *json_append_object(cJSON *array)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddItemToArray(array, object);
	return object;
}

void json_append_str(cJSON *array, const char *value)
{
	cJSON_AddItemToArray(array, new_string(value));
}
