#!/usr/bin/env bash
# What `sidecrew test` writes is worth merging. The checks share one run on one project.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

written=(src/calendar.test.ts src/shipping.sidecrew.test.ts)
in_project() { cd "$scratch/1/project" || return; }

# record_of FUNCTION: from the first run, in ../one.
record_of() { jq -c --arg name "$1" 'select(.task.function == $name)' ../records >../one; }

check 'one file per module is written, beside the test that has its name' '
	use_fixture worth-merging && sidecrew test -j 1 --write >../summary && sidecrew report --json >../records &&
	diff -r -x node_modules "$top/fixtures/worth-merging" . >../changes
	printf "Only in ./src: %s\n" "${written[@]#src/}" | diff - ../changes
'
check 'the summary has possible bugs, files and a tally' '
	in_project && cat ../summary &&
	grep -Fx "  src/calendar.ts:13  ratio(0, 0) returns NaN" ../summary &&
	grep -Ex "src/calendar.test.ts +[0-9] tests  catch ([0-9]+) of \1 mutants, \1 new" ../summary &&
	grep -Fx "   7 got tests" ../summary && grep -Fx "   1 already tested" ../summary
'
check 'a possible bug is not written as a test' '
	in_project && grep -F "ratio(" "${written[0]}" && ! grep -E "NaN|Infinity" "${written[@]}"
'
check 'only what the project'\''s tests miss gets a case' '
	in_project && ! grep double "${written[1]}" &&
	[ "$(grep -F "expect(sign(" "${written[1]}" | xargs -0)" = "    expect(sign(0)).toBe('\''plus'\'')" ]
'
check 'a private function is tested through its caller, and no call is made twice' '
	in_project && record_of isLarge &&
	holds ".candidate.files[0].text | contains(\"totalCents: 5000\") and contains(\"totalCents: 4999\")" ../one &&
	[ "$(grep -c "totalCents: 5000" "${written[1]}")" = 1 ] && [ "$(grep -c "^describe" "${written[1]}")" = 2 ]
'
check 'the files are in the project'\''s style, with one hook and titles that say what was seen' '
	in_project && ! grep -E ";$| as |\.js\b" "${written[@]}" && [ "$(grep -c "afterEach(" "${written[0]}")" = 1 ] &&
	grep -F "test('\''returns 2024-01-01 when date is 2024-01-15'\''" "${written[0]}" &&
	"$top/node_modules/.bin/prettier" --no-config --no-semi --single-quote --check "${written[@]}"
'
check 'they compile, and pass on both sides of the date line' '
	in_project && node node_modules/typescript/bin/tsc --noEmit --noUnusedLocals &&
	TZ=Pacific/Kiritimati node node_modules/vitest/vitest.mjs run --no-cache &&
	TZ=Pacific/Pago_Pago node node_modules/vitest/vitest.mjs run --no-cache
'
check 'a second run writes nothing' '
	in_project && ls -R src >../before && sidecrew test --write --json >../again && ls -R src | diff ../before - &&
	holds ".verdict.reason == \"already_tested\"" ../again
'
check 'a function gets the same bytes without its neighbours' '
	use_fixture worth-merging && sc-plan src/calendar.ts#isPast src/shipping.ts#isLarge | sc-gen >../alone &&
	jq -c "select(.task.function | IN(\"isPast\", \"isLarge\")).candidate.files" "$scratch/1/records" >../together &&
	jq -c .candidate.files ../alone | diff ../together -
'
check 'tasks that wait for the next batch, to keep their group whole, come out in order' '
	use_fixture worth-merging && put src/many.ts "$(printf "export const f%s = (n: number) => n + 1;\n" {1..70})" &&
	sc-plan src/calendar.ts src/many.ts | jq -c ".task.hash = \"old\"" >../tasks && sc-gen <../tasks >../out &&
	holds ".stopped.reason == \"stale_task\"" ../out && [ "$(jq .id ../tasks)" = "$(jq .id ../out)" ]
'
finish
