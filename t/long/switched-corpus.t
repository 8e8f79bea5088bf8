#!/usr/bin/env bash
# Over every function of the real projects in $CORPUS: the switched and shadow sources parse, and
# the project's own suite gives the same result with the switch in and no mutant on.
# shellcheck source=t/lib.sh
. "${0%/*}/../lib.sh"

# The project's source files, tests left out, each ended by a NUL.
sources() {
	git ls-files -z -- '*.ts' '*.tsx' ':!*.d.ts' ':!*.test.*' ':!*.spec.*' ':!*.config.*' \
		':!*/tests/*' ':!tests/*' ':!*/__tests__/*'
}

# suite_results OUTPUT: the name and state of each test, and the state of each test file.
suite_results() {
	local flag=--json
	[ ! -e node_modules/.bin/vitest ] || flag=--reporter=json
	CI=1 npm test -- "$flag" --outputFile="$PWD/../report.json"
	jq -r '.testResults[] | .name as $file | "\($file) \(.status)",
		(.assertionResults[] | "\($file) \(.fullName) \(.status)")' ../report.json | sort >"$1" &&
		rm ../report.json && grep -q ' passed$' "$1"
}

switch_all() {
	sources | while IFS= read -r -d '' file; do
		mutants --show switched "$file" >../switched && mv ../switched "$file" || exit
	done
}

if [ -z "${CORPUS-}" ]; then
	skip 'the switch changes nothing in real projects' 'CORPUS is not set'
	finish
	exit
fi

for project in "$CORPUS"/*/; do
	project=${project%/}
	check "${project##*/}: every function is readable, and its switched and shadow sources parse" '
		out=$PWD && cd "$project" &&
		sources | xargs -0 mutants --show functions >"$out/functions" &&
		holds ".unreadable | not" "$out/functions" &&
		sources | xargs -0 node "$top/fixtures/switch-traps/parses.cjs" switched &&
		sources | xargs -0 node "$top/fixtures/switch-traps/parses.cjs" shadow
	'
	check "${project##*/}: its suite gives the same result with the switch in" '
		cp -a "$project" project && cd project &&
		suite_results ../before && switch_all && ! git diff --quiet &&
		suite_results ../after && diff ../before ../after
	'
done
finish
