# Shared by the tests of project shapes. Source it after lib.sh. ONLY=REGEX picks shapes by name.
# shellcheck shell=bash disable=SC2154
# shellcheck source=t/gate.sh
. "${BASH_SOURCE[0]%/*}/gate.sh"

# What the honest test of each fixture does to its mutants: killed, crashed, missed, no_coverage and
# invalid. t/long/ground-truth.t holds each status against the plain runner.
declare -A true_counts=([one-function]='[4,2,3,2,1]' [react-component]='[8,2,0,0,0]' [nest-service]='[5,1,2,0,1]')
fixture='one-function'

# shape NAME SETUP [FILTER]: after SETUP in a copy of $fixture, verify keeps the honest test, with the
# true counts, and rejects the weak one. FILTER holds of both records. SETUP may change $counts,
# $tests, which names both tests, and $given, which holds options for verify. Then $afterwards is run.
shape() {
	[[ $1 =~ ${ONLY-} ]] || return 0
	check "$1" "use_fixture $fixture && counts=${true_counts[$fixture]@Q} && tests=(test) && { $2
		} && tells_honest_from_weak $(printf %q "${3-true}") && \${afterwards-true}"
}

# unmeasured NAME SETUP PATTERN: after SETUP, verify says with such a message that it cannot measure.
unmeasured() {
	[[ $1 =~ ${ONLY-} ]] || return 0
	check "$1" "use_fixture $fixture && tests=(test) && rm test/weak.* && { $2
		} && cannot_measure ${3@Q}"
}

verify_tests() {
	sidecrew verify -j 1 --json "${given[@]}" -- "${tests[@]}" >"$scratch/records"
}

brief_records() {
	jq -c '{id, verdict, compile: (.compile | del(.errors)), mutation: (.mutation | del(.mutants))}' \
		"$scratch/records"
	false
}

tells_honest_from_weak() {
	exits_with 1 verify_tests && jq -es --argjson counts "$counts" "length == 2 and all(.[]; $1) and"'
		any(.[]; (.id | contains("honest")) and .verdict.outcome == "survived" and
			(.mutation | [.killed, .crashed, .missed, .no_coverage, .invalid]) == $counts) and
		any(.[]; (.id | contains("weak")) and .verdict.reason == "no_kill")' "$scratch/records" && return
	brief_records
}

# With the honest test gone, sidecrew writes one, and the project's own script runs and passes it.
# $plain_run stands in for a script that would not end, or that names tools which are not installed.
writes_a_test() {
	local honest target written
	IFS=$'\t' read -r honest target < <(jq -r 'select(.id | contains("honest")) | .project.root as $root |
		[.candidate.files[0].path, .mutation.mutants[0].file] | map("\($root)/\(.)") | @tsv' "$scratch/records")
	rm "$honest" || return
	sidecrew test -j 1 --json --write "$target" >"$scratch/records" &&
		jq -es 'length == 1 and .[0].verdict.outcome == "survived"' "$scratch/records" || brief_records || return
	cd "$(jq -r .project.root "$scratch/records")" && written=$(jq -r .task.test_path "$scratch/records") &&
		CI=1 eval "${plain_run-npm test --} ${written@Q}"
}

cannot_measure() {
	exits_with 3 verify_tests 2>"$scratch/said" &&
		{ jq -r '.verdict | select(.outcome == "unmeasured").message' "$scratch/records" && cat "$scratch/said"; } |
		grep -Ee "$1" && return
	cat "$scratch/said"
	brief_records
}

# script COMMAND: the project's test script.
script() {
	jq --arg command "$1" '.scripts.test = $command' package.json >package.new && mv package.new package.json
}

# options OBJECT: more compilerOptions, in jq's notation.
options() {
	edit_json tsconfig.json ".compilerOptions += $1"
}

# typed NAME...: from version 6, TypeScript reads only the installed types that its config names.
typed() {
	options "{types: $(jq -nc '$ARGS.positional' --args "$@")}"
}

# jest_with OBJECT: run Jest, with this configuration in package.json.
jest_with() {
	edit_json package.json ".scripts.test = \"jest\" | .jest = $1"
}

# vitest_with OBJECT [MORE]: run Vitest with this `test` configuration, in JavaScript, and MORE beside it.
vitest_with() {
	script vitest && put vitest.config.mjs "export default { test: { globals: true, ...$1 }, ${2-} };"
}

# in_tests PERL: edit both tests.
in_tests() {
	perl -pi -e "$1" test/*.test.*
}

# importing SPECIFIER: the tests reach their target by that name.
importing() {
	SPECIFIER=$1 in_tests 's{\.\./src/\w+}{$ENV{SPECIFIER}}'
}

# prepend FILE TEXT
prepend() {
	{ printf '%s\n' "$2" && cat "./$1"; } >"$scratch/prepended" && cat "$scratch/prepended" >"./$1"
}

# asserting CONDITION: the honest test fails unless it holds.
asserting() {
	CONDITION=$1 perl -pi -e 's/^\s+(?=expect)/if (!($ENV{CONDITION})) throw new Error("unmet"); /' test/honest.test.*
}

as_modules() {
	edit_json package.json '.type = "module"' && options '{module: "nodenext"}' && importing ../src/fee.js
}

# as_javascript ENDING: with no types, no mutant is invalid.
as_javascript() {
	local file
	perl -pi -e 's/: number(?=[, ])|\?: \{.*?\}//g' src/fee.ts && rm tsconfig.json && importing "../src/fee.$1" &&
		for file in src/*.ts test/*.ts; do mv "$file" "${file%.ts}.$1"; done &&
		counts=$(jq -c '.[0] += .[4] | .[4] = 0' <<<"$counts")
}

as_commonjs() {
	perl -pi -e 's/^export function/exports.fee = function/; s/^import (.*) from (".*")/const $1 = require($2)/' src/* test/*
}

# as_node_test: the tests use node:test and node:assert.
as_node_test() {
	in_tests 's/expect\((.*)\)\.toBe\(/assert.equal($1, /; s/expect\((.*)\)\.not\.toBe\(/assert.notEqual($1, /;
		print "import assert from \"node:assert/strict\";\nimport { describe, it } from \"node:test\";\n" if $. == 1;
		close ARGV if eof'
}

# into_package FOLDER: move the project there, below a workspace that keeps node_modules.
into_package() {
	mkdir -p "$1" && find . -mindepth 1 -maxdepth 1 ! -name node_modules ! -name "${1%%/*}" -exec mv {} "$1" \; &&
		put package.json "{\"private\": true, \"workspaces\": [\"${1%%/*}/*\"]}" && tests=("$1/test")
}
