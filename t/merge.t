#!/usr/bin/env bash
# How sc-gen joins and polishes files. Each folder of t/merge holds parts and what they make.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

# merge_record FOLDER: a merge of its files, each of which is named for a function.
merge_record() {
	local part style='{"framework":"vitest","typescript":true}' ending=ts
	if [ -f "$1/style.json" ]; then style=$(cat "$1/style.json") ending=js; fi
	for part in "$1"/*.part; do
		jq -Rs --arg name "${part##*/}" '{id: ("src/m.ts#" + ($name | .[2:-5])), text: .}' <"$part"
	done | jq -sc --arg root "$PWD" --argjson style "$style" --arg path "src/m.test.$ending" \
		'{v: 1, kind: "merge", id: "merge:m", project: {root: $root}, task: {test_path: $path, style: $style, parts: .}}'
}

text_of() { jq -j '.candidate.files[0].text' "$1"; }

# polished TEXT: merge one part, and leave the record in ../out.
polished() {
	mkdir -p ../parts && printf '%s\n' "$1" >"../parts/1-f.part" && merge_record ../parts | sc-gen >../out
}

for folder in "$top"/t/merge/*; do
	check "merge: ${folder##*/}" '
		use_fixture untested && merge_record "$folder" | sc-gen >../out &&
		text_of ../out | diff -u "$folder/merged" -
	'
done

check 'parts saved with CRLF and a byte order mark give the same file' '
	use_fixture untested && merge_record "$top/t/merge/clashing-names" |
		jq -c ".task.parts[].text |= \"\\ufeff\" + (rtrimstr(\"\\n\") | gsub(\"\\n\"; \"\\r\\n\"))" | sc-gen >../out &&
	text_of ../out | diff -u "$top/t/merge/clashing-names/merged" -
'
check 'merged files still pass' '
	use_fixture untested &&
	cp "$top/t/merge/clashing-names/merged" src/a.test.ts && cp "$top/t/merge/one-class/merged" src/b.test.ts &&
	printf "%s\n" "export const one = () => 1, two = () => 2;" "export default () => 3;" \
		"export class Cart { items: number[] = []; add(n: number) { return this.items.push(n); } }" >src/m.ts &&
	node node_modules/vitest/vitest.mjs run --no-cache
'
check 'a merge without usable parts is stopped' '
	use_fixture untested && merge_record "$top/t/merge/one-class" |
		jq -c "(.task.parts = []), (.task.parts[1].text = 5), (.task.parts[1].text = \"it((\")" | sc-gen >../out &&
	[ "$(jq -r .stopped.reason ../out | xargs)" = "bad_task bad_task syntax_error" ]
'

# part FUNCTION NAME CODE: a recorded part of src/m.ts, in ../parts.
part() {
	mkdir -p ../parts && printf '%s\n' "// Recorded by sidecrew: current behaviour, not a specification." \
		"import { expect, it } from \"vitest\";" "import { $2 } from \"./m.js\";" "$3" >"../parts/$1-$2.part"
}

# gated_merge: of ../parts, each of which claims every mutant of its function, into ../out.
gated_merge() {
	merge_record ../parts | jq -c '.task.parts[].catches = [range(1; 20)] | .task.file = "src/m.ts" |
		.task.targets = [.task.parts[] | {file: "src/m.ts", function: (.id | ltrimstr("src/m.ts#"))}]' |
		sc-gen | sc-sandbox | sc-compile | sc-run | sc-mutate | sc-verdict >../out
}

check 'a case or row that catches nothing new is dropped, with its import; a hang hides no kill' '
	use_fixture untested && put src/m.ts "export const half = (n: number) => n / 2;
export const quarter = (n: number) => half(n) / 2;
export const isOpen = (n: number) => n === 1;
export const opening = (n: number) => new Promise((resolve) => isOpen(n) && resolve(n + 1));" &&
	part 1 quarter "it.each([
  { n: 8, expected: 2 },
  { n: 4, expected: 1 },
])(\"quarters\", ({ n, expected }) => { expect(quarter(n)).toBe(expected); });" &&
	part 2 half "it(\"halves\", () => { expect(half(8)).toBe(4); });" &&
	part 3 opening "it(\"opens\", async () => { expect(await opening(1)).toBe(2); });" &&
	part 4 isOpen "it(\"is open\", () => { expect(isOpen(1)).toBe(true); });" &&
	gated_merge && text_of ../out | tee ../text && holds ".verdict.outcome == \"survived\"" ../out &&
	grep -F "import { isOpen, opening, quarter } from" ../text && ! grep -E "half|n: 4" ../text
'

untidy='import { it } from "vitest";
it("a",   () => { let kept = 1; if (kept == 1) return; });'
eslint_config='export default [{ files: ["**/*.ts"], rules: { "prefer-const": "error", eqeqeq: "error", curly: "warn" } }];'

check 'tools that are installed but not configured are not run' '
	use_fixture untested && polished "$untidy" &&
	holds ".candidate.polish == null and (.candidate.files[0].text | contains(\"   ()\"))" ../out
'
check 'the project'\''s ESLint and Prettier are applied, and what remains is recorded' '
	use_fixture untested && echo "$eslint_config" >eslint.config.js &&
	echo "{\"semi\": false, \"useTabs\": true}" >.prettierrc && ls -R >../before && polished "$untidy" &&
	printf "import { it } from \"vitest\"\n\nit(\"a\", () => {\n\tconst kept = 1\n\tif (kept == 1) {\n\t\treturn\n\t}\n})\n" >../expected &&
	text_of ../out | diff -u ../expected - &&
	holds ".candidate | .polish == {tools: [\"eslint\", \"prettier\"]} and (.lint | map([.line, .rule])) == [[5, \"eqeqeq\"]]" ../out &&
	ls -R | diff ../before -
'
check 'one broken tool does not stop the other' '
	use_fixture untested && echo "throw new Error(\"bad config\")" >eslint.config.js && echo "{}" >.prettierrc &&
	polished "$untidy" &&
	holds ".candidate | (.polish.failure | test(\"bad config\")) and .lint == null and (.files[0].text | contains(\"\\n  let kept\"))" ../out
'
check 'a formatter that dies loses no candidate' '
	use_fixture untested && echo "process.exit(9)" >prettier.config.cjs && polished "$untidy" &&
	holds ".stopped == null and .candidate.polish.failure and (.candidate.files[0].text | contains(\"   ()\"))" ../out
'
finish
