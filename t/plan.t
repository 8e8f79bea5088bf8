#!/usr/bin/env bash
# sc-plan: what is in scope, where its tests go, and how they are to be written.
# shellcheck disable=SC2016 source=t/lib.sh
. "${0%/*}/lib.sh"

code='export const one = (n) => n + 1;'
a_test='it("x", () => {});'

# package RUNNER-COMMAND [MORE-JSON]: make this folder a project.
package() {
	put package.json "{\"name\":\"p\",\"scripts\":{\"test\":\"$1\"}${2:+,$2}}" &&
		ln -sfn "$top/node_modules" node_modules
}

# plans FILTER WANTED ARGUMENT...: the filter's results over the plan, joined by spaces.
plans() {
	local filter=$1 wanted=$2 got
	shift 2
	sc-plan "$@" >"$scratch/plan" && got=$(jq -rs "map($filter) | join(\" \")" "$scratch/plan") &&
		{ [ "$got" = "$wanted" ] || { echo "wanted: $wanted" && echo "   got: $got" && false; }; }
}

# refuses STATUS TEXT ARGUMENT...
refuses() {
	local status=$1 text=$2
	shift 2
	exits_with "$status" sc-plan "$@" >"$scratch/out" 2>"$scratch/err" && cat "$scratch/err" &&
		[ ! -s "$scratch/out" ] && [ "$(grep -c '' "$scratch/err")" = 1 ] && grep -qF -- "$text" "$scratch/err"
}

commit() {
	git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm "$1"
}

check 'exports, public members and the private functions that they reach' '
	package vitest && put src/with-vat.ts "
		function used(n: number) { return deep(n) + 1; }
		function deep(n: number) { return n * 2; }
		function unused(n: number) { return n * 3; } // used
		function listed(n: number) { return n * 4; }
		const table = { x: [listed] };
		function inner(n: number) { return table.x[0](n) + 1; }
		export { inner as outer };
		export class Cart { total() { return this.sum() + 1; } private sum() { return used(1); } }
		export function empty() {}
		export default (n: number) => n - 1;" &&
	plans "\"\(.task.function)=\(.task.import | \"\(.form):\(.name)\")\(.stopped.reason // \"\")\"" \
		"used=null:null deep=null:null listed=null:null inner=named:outer Cart.total=named:Cart empty=named:emptyno_mutants default=default:withVat"
'
check 'tests, helpers, declarations, configuration and generated files are left out' '
	package vitest && put src/a.test.ts "$code $a_test" && put src/b.d.ts "$code" &&
	put src/gen.ts "// @generated
		$code" &&
	for file in test/help.ts src/__mocks__/m.ts vitest.config.ts dist/x.js src/db.config.ts src/api.spec.ts; do
		put $file "$code"
	done && put src/latest.ts "import \"./api.spec\"; $code" &&
	plans .task.file "src/api.spec.ts src/db.config.ts src/latest.ts"
'
check 'what cannot be read is reported in a folder, and refused by name' '
	package vitest && put src/a.ts "$code
		export function broken(n) { return n +* ; }" && printf "a\0b" >src/wide.ts &&
	plans "\"\(.id):\(.stopped.reason)\"" "src/a.ts#one:null src/a.ts#broken:unreadable src/wide.ts:unreadable" src &&
	refuses 2 "line 2" src/a.ts && refuses 2 "line 2" "src/a.ts#broken" && refuses 2 UTF-8 src/wide.ts &&
	plans .id "src/a.ts#one" "src/a.ts#one"
'
check 'a syntax error from which the parser never recovers is reported' '
	package vitest && cp "$top/t/fuzz/seeds/source/endless-recovery.txt" a.tsx &&
	plans .stopped.reason unreadable . && refuses 2 "cannot parse" a.tsx
'
check 'what does not exist gets one line, with near names' '
	put a.ts "$code" && refuses 3 package.json a.ts && put package.json "{}" && refuses 3 "" a.ts &&
	package vitest && rm node_modules && refuses 3 install . && package vitest &&
	put src/text.ts "export const sharedPrefix = (n) => n + 1; export class Cart { total() { return 1; } }" &&
	refuses 2 "mean '\''text.ts" src/txet.ts && refuses 2 "mean '\''sharedPrefix" a.ts "src/text.ts#sharedprefx" &&
	refuses 2 "Cart.total" "src/text.ts#total" && refuses 2 "not a source file" package.json && refuses 2 folder "src#x"
'
check 'paths are from here, may overlap, and may hold odd characters' '
	package vitest && put "src/c#/-a #b.ts" "$code" && cd "src/c#" &&
	plans "\"\(.id) \(.task.import.from)\"" "src/c#/-a #b.ts#one ./-a #b" -- "-a #b.ts#one" "-a #b.ts" .
'
check 'a workspace is planned package by package' '
	put package.json "{\"workspaces\":[\"packages/*\"]}" && put packages/a/src/x.ts "$code" && put packages/b/y.js "$code" &&
	(cd packages/a && package vitest) && (cd packages/b && package jest) &&
	plans "\"\(.project.runner):\(.id)\"" "vitest:src/x.ts#one jest:y.js#one"
'
check 'tests go where the others are, beside any of the same name' '
	layout() {
		local wanted=$1 file && shift && rm -rf src test tests && put src/a.ts "$code" &&
		put src/x/b.ts "$code" && put src/y/b.ts "$code" && for file; do put "$file" "$a_test"; done &&
		plans .task.test_path "$wanted"
	}
	package vitest && layout "src/a.test.ts src/x/b.test.ts src/y/b.test.ts" &&
	layout "src/a.sidecrew-2.spec.ts src/x/b.spec.ts src/y/b.spec.ts" src/a.spec.ts src/a.sidecrew.spec.ts &&
	layout "src/__tests__/a.sidecrew.test.ts src/x/__tests__/b.test.ts src/y/__tests__/b.test.ts" src/__tests__/a.test.ts &&
	layout "tests/a.sidecrew.test.ts tests/b.test.ts tests/b.sidecrew.test.ts" tests/a.test.ts &&
	layout "test/unit/a.test.ts test/unit/x/b.sidecrew.test.ts test/unit/y/b.test.ts" test/unit/x/b.test.ts
'
check 'and only where the test script will pick them up' '
	put src/a.ts "$code" && put test/app.e2e-spec.ts "$a_test" &&
	package jest "\"jest\":{\"rootDir\":\"src\",\"testRegex\":\".*\\\\.spec\\\\.ts$\"}" && plans .task.test_path src/a.spec.ts &&
	package jest && put jest.config.js "module.exports = { testMatch: [\"<rootDir>/checks/**/*.unit.[jt]s?(x)\"] };" &&
	plans .task.test_path checks/a.unit.ts &&
	put jest.config.js "module.exports = { roots: [\"<rootDir>/spec\"] };" && plans .task.test_path spec/a.test.ts &&
	package vitest && put vite.config.ts "export default { plugins: [x({ include: [\"src/*\"] })],
		test: { include: [\"t/*.{spec,x}.ts\"], coverage: { include: [\"src/**\"] } } };" && plans .task.test_path t/a.spec.ts &&
	rm -r src vite.config.ts && put lib/a.js "$code" && package "node --test checks/*.test.js" && plans .task.test_path checks/a.test.js
'
check 'style follows the tests, or else the sources' '
	style=".task | [.import.from, .import.form, (.style | del(.specifier))[]] | map(tostring) | join(\",\")"
	package jest && put a.js "module.exports = function (n) {
    return n + '\''x'\''
}" && plans "$style" "./a,module,@jest/globals,true,commonjs,false,it,'\'',false,    " && rm a.js &&
	package vitest && put a.ts "$code" &&
	printf "\xef\xbb\xbfimport { test } from \"vitest\";\r\nimport \"./a.js\";\r\ntest(\"x\", () => {\r\n\tf();\r\n});" >b.test.ts &&
	plans "$style" "$(printf "./a.js,named,vitest,false,esm,true,test,\",true,\t")"
'
check '--since takes the functions and tests that a branch changed' '
	package vitest && put a.ts "$code export const two = (n) => n + 2;" && put old.test.ts "$a_test" &&
	refuses 2 "git repository" --since main && git init -q -b main && commit first && git checkout -qb work &&
	plans .id "" --since main --verify && put a.ts "$code export const two = (n) => n + 3;" && commit second &&
	put b.ts "$code" && put new.test.ts "$a_test" && plans .id "a.ts#two b.ts#one" --since main &&
	plans .id new.test.ts --verify --since main && refuses 2 nowhere --since nowhere
'
check '--verify finds targets, or takes them' '
	package vitest && put src/a.ts "$code export const two = (n) => n + 2;" && put src/none.test.ts "$a_test" &&
	put src/a.test.ts "import { one, two } from \"./a\"; it(\"x\", () => expect(one(1)).toBe(two(0)));" && cd src &&
	plans "\"\(.task.targets | length):\(.stopped.reason):\(.candidate.worker.name)\"" \
		"2:null:given 0:target_not_called:given" --verify a.test.ts none.test.ts &&
	plans "\"\(.task.file)#\(.task.function) \(.task.min_score)\"" "src/a.ts#two 0.8" --verify --target "a.ts#two" --min-score 80% a.test.ts &&
	refuses 2 "FILE#FUNCTION" --verify --target a.ts a.test.ts && refuses 2 percentage --verify --min-score 80 a.test.ts &&
	refuses 2 "is a test" a.test.ts && refuses 2 "not a test" --verify a.ts
'
check 'a plan file is checked and completed' '
	package vitest && put a.ts "$code" && sc-plan >plan && sc-plan --plan plan | cmp - plan &&
	printf "\xef\xbb\xbf[{\"file\": \"a.ts\",\r\n\"function\": \"one\"}]" >list && sc-plan --plan list | cmp - plan &&
	bad() { put bad "{\"file\":\"a.ts\",\"function\":\"one\"$1}" && refuses 2 "$2" --plan bad; } &&
	bad ",\"colour\":1" "unknown field \"colour\"" && bad ",\"min_score\":\"1\"" "must be a number" &&
	bad ",\"test_path\":\"../x.test.ts\"" "own files" && bad "," "line 1" &&
	cat plan plan >twice && refuses 2 twice --plan twice && refuses 2 "cannot read" --plan nowhere &&
	put a.ts "export const one = (n) => n + 2;" && refuses 2 "has changed" --plan plan
'
check '--next counts a line only once it is whole' '
	package vitest && put a.ts "$code" && mkdir -p run/results && sc-plan >run/plan.ndjson &&
	jq -cj ".verdict.outcome = \"skipped\"" run/plan.ndjson >run/results/1 && plans .id "a.ts#one" --next run &&
	echo >>run/results/1 && plans .id "" --next run && refuses 2 "run" --next nowhere
'
finish
