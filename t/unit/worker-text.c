/* The parts of the workers that only turn text into text. */
#include "worker/answer.h"
#include "worker/preamble.h"
#include "worker/template.h"

#define IMPORT "import { f } from './f';\n"
#define CASE "it('works', () => {\n  expect(f()).toBe(1);\n});\n"
#define CODE IMPORT "\n" CASE

static void assert_code(const char *answer, const char *expected)
{
	g_autofree char *code = answer_code(answer);

	g_assert_cmpstr(code, ==, expected);
}

static void test_answer_with_code(void)
{
	assert_code(CODE, CODE);
	assert_code("Here it is:\n\n```ts\n" CODE "```\n\nIt covers f.", CODE);
	assert_code("Here it is:\n" CODE "\nIt covers f (all of it).", CODE);
	assert_code("~~~\n" CODE "~~~", CODE);
	assert_code("```ts\n" CODE, CODE);
	assert_code("```sh\nnpm i -D vitest\n```\n```ts\n" CODE "```\n```\nok\n```", CODE);
	assert_code("```ts\n" IMPORT "```\nThen:\n```ts\n" CASE "```", CODE);
	assert_code("<think>\n```\n" CODE CASE "```\n</think>\n```\n" CODE "```", CODE);
	assert_code("1. Save:\r\n   ```js\r\n   it('a', () => {\r\n     f();\r\n   });\r\n   ```",
		    "it('a', () => {\n  f();\n});\n");
	assert_code("````\nit('a', () => f(`\n```\n`));\n````", "it('a', () => f(`\n```\n`));\n");
}

static void test_answer_without_code(void)
{
	assert_code("", nullptr);
	assert_code("I cannot test it (sorry).", nullptr);
	assert_code("```ts\n```", nullptr);
	assert_code("```ts\nexport const f = () => 1;\n```", nullptr);
	assert_code("<think>\n" CODE, nullptr);
}

static void assert_filled(const char *text, const char *expected)
{
	g_autoptr(cJSON) values =
		cJSON_Parse("{\"a\":\"{{b}} \\\\0 $1\",\"b\":\"B\",\"none\":\"\"}");
	g_autoptr(GError) error = nullptr;
	g_autofree char *filled = template_fill(text, values, &error);

	g_assert_cmpstr(filled, ==, expected);
	g_assert_true((error == nullptr) == (expected != nullptr));
}

static void test_template(void)
{
	assert_filled("<{{a}}|{{b}}>", "<{{b}} \\0 $1|B>");
	assert_filled("{{#b}}\n{{b}}\n{{/b}}\n{{#none}}\n{{b}}\n{{/none}}\nend", "B\nend");
	assert_filled("{{unknown}}", nullptr);
	assert_filled("{{}}", nullptr);
	assert_filled("{{#b}} never closed", nullptr);
}

static void test_quote(void)
{
	Style style = style_of_record(nullptr);
	g_autofree char *plain = style_quote(&style, "é\\\n\001\342\200\250'\"");
	g_autofree char *fewer = style_quote(&style, "\"a\"");

	g_assert_cmpstr(plain, ==, "\"é\\\\\\n\\u0001\\u2028'\\\"\"");
	g_assert_cmpstr(fewer, ==, "'\"a\"'");
}

static void assert_preamble(const char *task, const char *expected)
{
	g_autoptr(cJSON) record = cJSON_CreateObject();
	g_autofree char *json = g_strdelimit(g_strdup(task), "'", '"');

	json_set(record, "task", cJSON_Parse(json));
	Style style = style_of_record(record);
	g_autoptr(Preamble) preamble = preamble_new(&style);

	preamble_add(preamble, "./m", "Kind", "Kind");
	preamble_add_type(preamble, "./m", "Kind", "Kind");
	preamble_add_type(preamble, "./m", "Shape", "Shape");
	preamble_add_framework(preamble, "it");
	preamble_add_framework(preamble, "expect");
	preamble_add_framework(preamble, "it");
	preamble_add_target(preamble, record);
	g_autofree char *lines = preamble_print(preamble);

	g_assert_cmpstr(g_strdelimit(lines, "\"", '\''), ==, expected);
}

static void test_preamble(void)
{
	assert_preamble(
		"{'style':{'typescript':true},'import':{'from':'./m','name':'f','form':'default'}}",
		"import { expect, it } from 'vitest';\n"
		"import f, { Kind } from './m';\n"
		"import type { Shape } from './m';\n");
	assert_preamble("{'style':{'module':'commonjs','globals':true,'semicolons':false},"
			"'import':{'from':'./m','name':'f','form':'module'}}",
			"const f = require('./m')\nconst { Kind } = require('./m')\n");
	assert_preamble("{'style':{'globals':true},'import':{'from':'./m','name':'f}; g(); {'}}",
			"import { Kind } from './m';\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, nullptr);
	g_test_add_func("/answer/with-code", test_answer_with_code);
	g_test_add_func("/answer/without-code", test_answer_without_code);
	g_test_add_func("/template/one-pass", test_template);
	g_test_add_func("/preamble/quote", test_quote);
	g_test_add_func("/preamble/lines", test_preamble);
	return g_test_run();
}
