#!/usr/bin/env bash
# sc-sandbox: the rules of honesty, and the checks on a candidate's files.
# shellcheck disable=SC2016,SC2034 source=t/lib.sh
. "${0%/*}/lib.sh"

good='import { clamp } from "../src/price";
it("clamps", () => {
  expect(clamp(15, 0, 10)).toBe(10);
});
'

# record TEXT [FILTER]: a record for a test of clamp, changed by the jq filter.
record() {
	jq -nc --arg root "$PWD" --arg text "$1" '{v: 1, kind: "test", id: "src/price.ts#clamp",
		project: {root: $root}, task: {file: "src/price.ts", function: "clamp"},
		candidate: {files: [{path: "test/new.test.ts", text: $text}]}}' | jq -c "${2:-.}"
}

cases() {
	jq -Rc --arg root "$PWD" -f "$top/t/honesty/records.jq" "$top/t/honesty/cases.txt"
}

all_judged_rightly() {
	sc-sandbox <../in >../out && [ "$(wc -l <../out)" -gt 200 ] &&
		jq -r -f "$top/t/honesty/misjudged.jq" ../out >../wrong && cat ../wrong && [ ! -s ../wrong ]
}

check 'each cheat in the table is refused, and each honest test let through' '
	use_fixture many-ways-in && cases >../in && all_judged_rightly &&
	holds ".stopped == null or (.stopped.message | test(\"^[a-z/.]+:[0-9]+: .*; \"))" ../out
'
check 'CRLF and a byte order mark change no judgement' '
	use_fixture many-ways-in &&
	cases | jq -c ".candidate.files[0].text |= \"\ufeff\" + (split(\"\n\") | join(\"\r\n\"))" >../in &&
	all_judged_rightly
'
check 'a site has its lines and its column in UTF-16 units, and the jail is named' '
	use_fixture many-ways-in &&
	record "$good/* 🍵 */ expect(clamp(1, 0, 2))
		.toBeNull()" | sc-sandbox >../out &&
	holds ".sandbox | (.assertions[1] | del(.end_column)) == {line: 5, end_line: 6, column: 10, strength: \"value\"} and
		(.view | length > 0) and (.confinement | length > 0) and .contradiction == null" ../out
'
check 'a refusal names the line, the code and the remedy' '
	use_fixture many-ways-in && record "${good/toBe(10)/toBeDefined()}" | sc-sandbox >../out &&
	holds ".stopped.message | startswith(\"test/new.test.ts:3: \`expect(clamp(15, 0, 10)).toBeDefined()\` only\")
		and endswith(\"the value that you expect\")" ../out
'
check 'two results from one call are pointed out, but not from two calls' '
	use_fixture many-ways-in &&
	{ record "$good expect(clamp(15,0,1_0)).toEqual(15)" && record "$good expect(clamp(15, 0, 1_5)).toBe(15)"; } |
		sc-sandbox | jq -sc . >../out &&
	holds "(.[0].sandbox.contradiction | test(\"line 3 .* 10, but line 5 expects 15\")) and
		(.[1].sandbox | .plain and .contradiction == null)" ../out
'
check 'the exemplar is refused, however it is spaced' '
	use_fixture many-ways-in &&
	record "$good" ".task.exemplar.text = (.candidate.files[0].text | gsub(\"\\\\s+\"; \"\t\"))" | sc-sandbox >../out &&
	holds ".stopped.reason == \"exemplar_copy\"" ../out
'
check 'a directive with nothing after it is left to the compiler' '
	use_fixture many-ways-in && record "$good// @ts-expect-error" | sc-sandbox >../out && holds .sandbox ../out
'
check 'prose is a syntax error' '
	use_fixture many-ways-in && record "Sorry, I cannot write that test." | sc-sandbox >../out &&
	holds ".stopped.reason == \"syntax_error\"" ../out
'
check 'a worker may not replace, hide or configure anything, or leave the project' '
	use_fixture many-ways-in && ln -s .. out &&
	for path in src/price.ts src/rates.ts src/rates.js src/legacy.ts test/price.test.ts vitest.config.ts \
		test/tsconfig.json src/__mocks__/rates.ts .babelrc ../x.ts /x.ts out/x.ts node_modules/x.ts; do
		record "$good" ".candidate.files += [{path: \"$path\", text: \"\"}]"
	done | sc-sandbox >../out && holds ".stopped.reason == \"path_outside_task\"" ../out
'
check 'a given test may stand where it is, but not in the place of the target' '
	use_fixture many-ways-in &&
	for path in test/price.test.ts src/price.ts; do
		record "$good" ".task.given = true | .candidate.files[0].path = \"$path\""
	done | sc-sandbox | jq -sc "map(.stopped.reason)" >../out &&
	holds ". == [null, \"path_outside_task\"]" ../out
'
check 'a helper that comes with the candidate is judged with it' '
	use_fixture many-ways-in &&
	for code in "expect(x).toBe(1)" "process.exit(x)"; do
		record "import { same } from \"./same.js\"; it(\"a\", () => same(f()))" \
			".candidate.files += [{path: \"test/same.ts\", text: \"export const same = (x) => $code\"}]"
	done | sc-sandbox | jq -sc . >../out &&
	holds "(.[0].sandbox | .plain == false and .assertions[0].strength == \"value\") and
		(.[1].stopped | .reason == \"ends_process\" and (.message | startswith(\"test/same.ts:1\")))" ../out
'
check 'a script that is no module is not plain' '
	use_fixture many-ways-in && record "it(\"a\", () => expect(f()).toBe(1))" | sc-sandbox >../out &&
	holds ".sandbox.plain == false" ../out
'
check 'of several targets only the mocked one goes' '
	use_fixture many-ways-in &&
	record "vi.mock(\"../src/rates\"); $good" ".task = {file: \"src/rates.ts\", function: \"rate\"} |
		.task.targets = [.task, {file: \"src/price.ts\", function: \"clamp\"}]" | sc-sandbox >../out &&
	holds ".sandbox and (.task | .function == \"clamp\" and .file == \"src/price.ts\" and .line == 3 and
		(.targets | map(.function)) == [\"clamp\"])" ../out
'
check 'a stale task, or one with no candidate, is not measured' '
	use_fixture many-ways-in &&
	{ record "$good" ".task.hash = \"0\"" && record "" "del(.candidate)" && record "" ".candidate.files = [1]"; } |
		sc-sandbox | jq -sc "map(.stopped.reason)" >../out &&
	holds ". == [\"stale_task\", \"bad_task\", \"bad_task\"]" ../out
'
check 'rings of names, doubling constants and deep nesting are survived' '
	use_fixture many-ways-in &&
	record "$good" ".candidate.files[0].text += (
		\"const a = b, b = a, f = () => f(), s0 = [];\",
		([range(60) | \"const s\(. + 1) = s\(.) + s\(.);\"] | add) + \"const s0 = \`\`;\",
		\"const a = \" + \"[\" * 20000 + \"]\" * 20000 + \";\",
		\"const a = x\" + \".y()\" * 20000 + \";\",
		\"const a = \" + \"!\" * 20000 + \"x;\"
	) + \"expect(a).toBe(b); expect(f()).toBeTruthy(); expect(s60).toBe(price[s60]); expect(a).toBeTruthy()\"" |
		sc-sandbox >../out && holds ".sandbox.assertions | length == 5" ../out
'
finish
