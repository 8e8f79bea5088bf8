#include "worker/prompt.h"

#include "base/text.h"
#include "record/record.h"
#include "syntax/shape.h"
#include "worker/excerpt.h"
#include "worker/preamble.h"
#include "worker/template.h"

/* Sized so that a first prompt and its answer usually fit the 4096 tokens of a small context. */
enum {
	MAX_CONTEXT_BYTES = 5000,
	MAX_MISSED = 10,
	MAX_MUTANT_CHARS = 60,
	MAX_CALLS_TOKENS = 300,
};

/* Append code in a fence that nothing inside it can close. */
static void append_fenced(GString *out, const char *code)
{
	g_autoptr(GString) fence = g_string_new("```");
	g_autoptr(GString) body = g_string_new(code);

	g_string_replace(body, "\r\n", "\n", 0);
	while (strstr(code, fence->str))
		g_string_append_len(fence, fence->str, (gssize)fence->len);
	g_string_append_printf(out, "%s\n%s\n%s", fence->str, g_strchomp(body->str), fence->str);
}

static void set_fenced(cJSON *values, const char *key, const char *code)
{
	g_autoptr(GString) block = g_string_new(nullptr);

	if (code && *code)
		append_fenced(block, code);
	json_set_str(values, key, block->str);
}

static void set_source(cJSON *values, const Project *project, const Function *function)
{
	g_autofree char *source = excerpt_function(function);
	g_autoptr(GPtrArray) files = excerpt_context(project, function, MAX_CONTEXT_BYTES);
	g_autoptr(GString) context = g_string_new(nullptr);

	array_each (TextFile, file, files) {
		g_string_append_printf(context, "%s%s:\n", context->len ? "\n\n" : "", file->path);
		append_fenced(context, file->text);
	}
	set_fenced(values, "source", source);
	json_set_str(values, "context", context->str);
}

static void set_missed(cJSON *values, const Assignment *assignment)
{
	g_autoptr(GString) list = g_string_new(nullptr);
	int listed = 0;

	array_each (Mutant, mutant, assignment->subject->mutants) {
		if (mutant->whole_body || !assignment->wanted[mutant->id] || listed++ >= MAX_MISSED)
			continue;
		g_autofree char *original = text_one_line(mutant->original, MAX_MUTANT_CHARS);
		g_autofree char *replacement = text_one_line(mutant->replacement, MAX_MUTANT_CHARS);

		g_string_append_printf(list, "%s  ->  %s\n", original, replacement);
	}
	set_fenced(values, "missed", list->str);
}

static bool set_imports(cJSON *values, const cJSON *record, const Style *style, GError **error)
{
	g_autoptr(Preamble) preamble = preamble_new(style);
	bool has_expect = !text_is(style->framework, "node:test");

	if (!preamble_add_target(preamble, record))
		return fail(error, REASON_WORKER_DECLINED,
			    "no test can import it; test an exported function that calls it");
	preamble_add_framework(preamble, "describe");
	preamble_add_framework(preamble, style->test_case);
	preamble_add_framework(preamble, has_expect ? "expect" : "assert");
	g_autofree char *lines = preamble_print(preamble);

	set_fenced(values, "imports", lines);
	json_set_str(values, "assertions",
		     has_expect ? "`toBe`, `toEqual`, or `toThrow` with the message"
				: "`assert.equal`, `assert.deepEqual`, or `assert.throws` with the "
				  "message");
	return true;
}

/* As the test will know them: a default export has whatever name it is imported under. */
static void set_names(cJSON *values, const Function *function, const char *imported)
{
	const char *owner = text_is(function->owner, "default") ? imported : function->owner;
	const char *member = owner ? function->member : imported;
	g_autofree char *name = owner ? g_strjoin(".", owner, member, nullptr) : g_strdup(member);

	json_set_str(values, "function", name);
	json_set_str(values, "owner", owner ? owner : "");
	json_set_str(values, "member", member);
}

static void set_style(cJSON *values, const Style *style)
{
	g_autofree char *indent = style->indent[0] == '\t'
					  ? g_strdup("tabs")
					  : g_strdup_printf("%zu spaces", strlen(style->indent));
	g_autofree char *summary = g_strdup_printf(
		"%s quotes, %s, indented with %s", style->quote == '"' ? "double" : "single",
		*style->semicolon ? "semicolons" : "no semicolons", indent);

	json_set_str(values, "style", summary);
	json_set_str(values, "case", style->test_case);
	json_set_str(values, "language", style->typescript ? "TypeScript" : "JavaScript");
	json_set_str(values, "typescript", style->typescript ? "yes" : "");
	json_set_str(values, "framework",
		     text_is(style->framework, "vitest")      ? "Vitest"
		     : text_is(style->framework, "node:test") ? "node:test"
							      : "Jest");
}

/* False on a first attempt. Of a verdict, a worker sees only `feedback`. */
static bool set_retry(cJSON *values, const cJSON *record)
{
	const cJSON *last = cJSON_GetArrayItem(json_get(record, "previous"),
					       json_count(record, "previous") - 1);
	const char *feedback = json_str(last, "verdict.feedback");

	set_fenced(values, "previous", record_test_text(last));
	set_fenced(values, "feedback", feedback);
	return feedback != nullptr;
}

static char *fill_shipped(const char *name, const cJSON *values, GError **error)
{
	g_autofree char *path = path_shipped(name);
	g_autofree char *text = file_read(path, error);
	char *filled = text ? template_fill(text, values, error) : nullptr;

	if (text && !filled)
		g_prefix_error(error, "%s: ", name);
	return filled;
}

static char *prompt_text(PromptKind kind, const Assignment *assignment, GError **error)
{
	const cJSON *record = assignment->records->pdata[0];
	const Function *function = assignment->subject->targets->pdata[0];
	g_autoptr(cJSON) values = cJSON_CreateObject();
	Style style = style_of_record(record);

	if (!set_imports(values, record, &style, error))
		return nullptr;
	set_names(values, function, json_str(record, "task.import.name"));
	json_set_str(values, "file", function->source->path);
	json_set_str(values, "test_path", json_str(record, "task.test_path"));
	for (const char *const *shape = SHAPES; *shape; shape++)
		json_set_str(values, *shape,
			     text_is(json_str(record, "task.shape"), *shape) ? "yes" : "");
	set_style(values, &style);
	set_source(values, assignment->subject->project, function);
	set_missed(values, assignment);
	/* Where no test catches anything, the list would only repeat the function. */
	if (kind == PROMPT_TEST && json_count(record, "existing.caught") == 0)
		json_set_str(values, "missed", "");
	set_fenced(values, "exemplar", json_str(record, "task.exemplar.text"));
	g_autofree char *first = fill_shipped(
		kind == PROMPT_CALLS ? "prompts/calls.txt" : "prompts/test.txt", values, error);

	if (!first || kind != PROMPT_TEST || !set_retry(values, record))
		return g_steal_pointer(&first);
	g_autofree char *retry = fill_shipped("prompts/retry.txt", values, error);

	return retry ? g_strconcat(first, retry, nullptr) : nullptr;
}

cJSON *prompt_new(PromptKind kind, const Assignment *assignment, GError **error)
{
	g_autofree char *text = prompt_text(kind, assignment, error);
	cJSON *prompt = text ? cJSON_CreateObject() : nullptr;

	if (!text)
		return nullptr;
	json_set_str(prompt, "text", text);
	/* Source code runs to about three and a half bytes a token, for any model. */
	json_set_number(prompt, "estimated_tokens", (int)((strlen(text) * 2 + 6) / 7));
	if (kind == PROMPT_CALLS)
		json_set_number(prompt, "max_tokens", MAX_CALLS_TOKENS);
	return prompt;
}
