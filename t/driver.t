#!/usr/bin/env bash
# The driver's loop, reports and safety, with stand-ins for the stages that run a project's code.
# shellcheck disable=SC2016 source=t/lib.sh
. "${0%/*}/lib.sh"

# module FILE NAME...: a source file with a function of each name.
module() {
	local file=$1
	shift
	put "$file" "$(printf 'export const %s = (n: number) => n + 1;\n' "$@")"
}

project() {
	export STAND_IN=$PWD SIDECREW_DIR=$PWD/state SIDECREW_STAGE_PATH=$top/fixtures/stand-in-stages
	use_fixture untested && rm src/* && module src/a.ts "$@"
}

says() {
	grep -qF -- "$1" "${2:-../out}" || { echo "missing: $1" && cat "${2:-../out}" && false; }
}

one_line() {
	says "$1" ../err && [ "$(grep -c '' ../err)" = 1 ]
}

eventually() {
	local _
	for _ in $(seq 400); do
		eval "$1" && return
		sleep 0.05
	done
	echo "never true: $1" && false
}

# Start a run in a process group of its own, and wait until it holds "slow" with `done` finished.
start_held() {
	touch ../hold
	set -m
	sidecrew test "$@" >../out 2>../err &
	driver=$!
	set +m
	eventually '[ -s ../holding ] && sidecrew status | grep -q "got tests"'
}

nothing_left() {
	eventually '! ps -o stat= -p "$(cat ../holding)" | grep -qv Z' &&
		eventually '! ps -A -o args | grep -F "$SIDECREW_DIR" | grep -qv grep'
}

resumes_without_repeating() {
	rm ../hold && sidecrew resume --json >../out && holds '.verdict.outcome == "survived"' ../out &&
		[ "$(grep -c '#one ' ../seen)" = 1 ]
}

# one_stands_down WHY: of the two lanes of the held run in the background.
one_stands_down() {
	eventually '[ -e "$SIDECREW_DIR"/runs/*/yield.lock ]' && rm ../hold && wait $! &&
		holds '.verdict.outcome == "survived"' ../out && [ "$(grep -c '' ../out)" = 2 ] &&
		[ "$(cat "$SIDECREW_DIR"/runs/*/log/* | grep -c "stood down, as $1")" = 1 ]
}

check 'a run merges survivors, retries once, and sums up' '
	project one second bad murky buggy && echo "export function nothing() {}" >>src/a.ts &&
	sidecrew test src >../out &&
	says "vitest 5." && says "src/a.ts:1  buggy(0) returns NaN" &&
	says "src/a.test.ts  3 tests  catch 6 of 9 mutants, 3 new" && says "6 functions in" &&
	says "   3 got tests" && says "   1 has nothing to mutate" && says "   1 got no test past the gate" &&
	says "   1 not measured: runner_failed in src/a.ts#murky" && says "Nothing was written" &&
	[ ! -e src/a.test.ts ] && [ "$(grep -c "#bad " ../seen)" = 2 ] && [ "$(grep -c "#murky " ../seen)" = 1 ] &&
	says "src/a.ts#one $PWD" ../seen &&

	sidecrew report --json >../out && [ "$(grep -c "" ../out)" = 6 ] &&
	holds "(.attempt == 1) == (.previous[0].verdict.reason == \"no_kill\")" ../out &&
	sidecrew report >../out && says "src/a.ts:1  n + 3  ->  n - 3" && says "idles \\u001b[2J" &&
	sidecrew report --skipped >../out && says "SKIPPED  src/a.ts#nothing  (no_mutants)" && ! grep SURVIVED ../out &&
	sidecrew escalate >../out && [ "$(grep -c "" ../out)" = 2 ] && says "src/a.ts#bad  rejected (no_kill)" &&
	sidecrew review >../out && says "    // src/a.ts#second" && says "buggy(0)" &&
	sidecrew --json status >../out && holds ".state == \"finished\" and .survived == 3 and .files == 1" ../out
'
check 'a merge that fails is halved into files at distinct paths' '
	project one clashA clashB two && sidecrew test --write >../out &&
	[ "$(cat src/a.test.ts)" = "$(printf "// src/a.ts#%s\n" one clashA)" ] &&
	[ "$(cat src/a.part-3.test.ts)" = "$(printf "// src/a.ts#%s\n" clashB two)" ]
'
check 'exit statuses of test' '
	project one bad murky && echo "export function nothing() {}" >>src/a.ts &&
	exits_with 1 sidecrew test "src/a.ts#bad" "src/a.ts#murky" && exits_with 3 sidecrew test "src/a.ts#murky" &&
	exits_with 0 sidecrew test "src/a.ts#nothing" && mkdir empty && sidecrew test empty >../out && says "Nothing to do"
'
check 'verify gives one record per file, and fails if one is rejected' '
	project one bad && put src/one.test.ts "import { one } from \"./a\"; it(\"x\", () => expect(one(1)).toBe(2));" &&
	put src/bad.test.ts "import { bad } from \"./a\"; it(\"x\", () => expect(bad(1)).toBe(2));" &&
	sidecrew -C src verify one.test.ts >../out && says "SURVIVED  one.test.ts -> one  (catches 2 of 3 mutants)" &&
	exits_with 1 sidecrew verify src/one.test.ts src/bad.test.ts --json >../out &&
	[ "$(jq -r .route.to ../out | xargs)" = "accept escalate" ] &&
	exits_with 1 sidecrew verify src >../out && says "REJECTED  src/bad.test.ts -> bad  (no_kill)" &&
	says "2 test files: 1 survived, 1 rejected" && exits_with 2 sidecrew apply
'
check 'bad usage gets one line and leaves no run' '
	project one &&
	for arguments in frobnicate "test --frob" "test -j 0" "test --seed" "test nowhere" verify status \
		"-C nowhere test" "resume nothing" "test --min-score 7" "status a b" "test --write=1"; do
		exits_with 2 sidecrew $arguments 2>../err && one_line "" || exit
	done && [ -z "$(ls "$SIDECREW_DIR/runs")" ]
'
check '--help starts nothing, and names only commands that exist' '
	PATH=/nowhere "$BASH" "$top/bin/sidecrew" --help >out && ln -s "$top/bin/sidecrew" link && ./link --version &&
	for command in $(sed -n "s/^  \([a-z]*\) .*/\1/p" out); do
		sidecrew "$command" --help | grep -qi usage || exit
	done && [ ! -e "$SIDECREW_DIR" ]
'
check 'options reach their stages as typed, and --dry-run keeps no run' '
	project one && sidecrew test --dry-run >../out && says "src/a.ts#one -> src/a.test.ts" && [ ! -e ../state ] &&
	sidecrew test --json --model "a \$(b); c" --seed=3 --expose src >../out &&
	[ "$(jq -r .candidate.worker.options ../out)" = "--model=a \$(b); c --seed=3 --expose=$PWD/src" ]
'
check 'a lane stands down when memory is short or the model stays slow, and finishes later' '
	project slowA && module src/b.ts slowB && touch ../hold &&
	{ SIDECREW_SPARE_MB=99999999 sidecrew test -j2 --json >../out & } && one_stands_down "memory is short" &&
	rm -r "$SIDECREW_DIR" ../holding && touch ../hold && { sidecrew test -j2 --json >../out & } &&
	eventually "[ -s ../holding ]" && echo "{\"since\":0,\"until\":120}" >"$(echo "$SIDECREW_DIR"/runs/*)/slow.json" &&
	one_stands_down "the model is slower"
'
check 'lanes keep modules whole, and split one that is too big' '
	project a1 a2 a3 && module src/b.ts b1 b2 b3 && export SIDECREW_DIR="$SIDECREW_DIR {} '\''x" &&
	sidecrew test -j2 --json >../out && [ "$(jq -r .task.function ../out | xargs)" = "a1 a2 a3 b1 b2 b3" ] &&
	run=$(sidecrew status --json | jq -r .path) &&
	holds ".task.file == \"src/a.ts\"" "$run/results/000001.000.ndjson" &&
	holds ".task.file == \"src/b.ts\"" "$run/results/000001.001.ndjson" &&
	module src/c.ts c{1..20} && sidecrew test -j 3 src/c.ts && run=$(sidecrew status --json | jq -r .path) &&
	[ "$(grep -hc "" "$run"/results/000001.00*.ndjson | xargs)" = "16 4" ]
'
check 'one lane needs no parallel; more say that it is missing' '
	project one && module src/b.ts two && put ../bin/parallel "$(printf "#!/bin/sh\nexit 127")" && chmod +x ../bin/parallel &&
	PATH=$PWD/../bin:$PATH && sidecrew test -j1 && exits_with 3 sidecrew test -j2 2>../err && one_line "GNU parallel"
'
check 'a fault of the machine stops the run with one message' '
	project jailless slow && module src/b.ts jailless2 slow2 && touch ../hold &&
	exits_with 3 sidecrew test -j2 --json >../out 2>../err && one_line no_jail &&
	holds ".verdict.reason == \"no_jail\"" ../out && [ "$(grep -c "" ../out)" = 4 ] &&
	sidecrew status >../out && says "4 still to do"
'
check 'a task that kills a stage costs only itself' '
	project one fatal two three && sidecrew test -j1 --json >../out &&
	holds "(.task.function == \"fatal\") == (.verdict.outcome == \"unmeasured\")" ../out
'
check 'a stage that loses records or fails ends the run' '
	project one && put ../own/sc-compile "$(printf "#!/bin/sh\ncat >/dev/null")" && chmod +x ../own/* &&
	SIDECREW_STAGE_PATH=../own:$SIDECREW_STAGE_PATH &&
	exits_with 3 sidecrew test 2>../err && one_line "one record per line" &&
	echo "echo out of luck >&2; exit 2" >>../own/sc-compile &&
	exits_with 2 sidecrew test 2>../err && one_line "out of luck"
'
check 'Ctrl-C keeps finished verdicts and leaves nothing running' '
	project one slow && start_held -j1 && kill -INT -- -$driver && exits_with 130 wait $driver &&
	one_line "sidecrew resume" && nothing_left && resumes_without_repeating
'
check 'so does kill -9 of the driver, under parallel' '
	project one && module src/b.ts slow && start_held -j2 && kill -KILL $driver && nothing_left &&
	sidecrew status >../out && says stopped && resumes_without_repeating
'
check 'so does kill -9 of its whole group, and a torn line is passed over' '
	project one slow && start_held -j1 && kill -KILL -- -$driver && nothing_left &&
	for file in "$SIDECREW_DIR"/runs/*/results/*; do printf "{\"id\":\"src/a.ts#sl" >>"$file"; done &&
	resumes_without_repeating
'
check 'a second run goes beside the first, which cannot be resumed until it is cancelled' '
	project one slow && start_held -j2 && first=$(sidecrew status --json | jq -r .run) &&
	exits_with 2 sidecrew resume 2>../err2 && says "still going" ../err2 &&
	module src/b.ts other && sidecrew test src/b.ts && sidecrew status "$first" >../out2 && says running ../out2 &&
	sidecrew cancel "$first" && exits_with 143 wait $driver && nothing_left &&
	sidecrew cancel >../out && says "Nothing is running" && rm ../hold && sidecrew resume "$first"
'
check 'a verdict that cannot be saved stops the run, and resume finishes it' '
	project one two three four five six && put ../own/sc-lane "#!/usr/bin/env bash
		trap \"\" XFSZ; ulimit -f 3; exec \"$(command -v sc-lane)\" \"\$@\"" && chmod +x ../own/* &&
	SIDECREW_STAGE_PATH=../own:$SIDECREW_STAGE_PATH exits_with 3 sidecrew test -j1 2>../err &&
	one_line "cannot save a verdict" && touch ../hold && resumes_without_repeating
'
# The state folder is a disk with room for this many pages. Whichever write fails, the run says so
# in one line, and ends as usual once there is room. Then the same with a page more, until it fits.
outlasts_full_disk() {
	local status=0
	mount -t tmpfs -o "nr_blocks=$1" tmpfs "$SIDECREW_DIR" || return
	sidecrew test -j1 --seed 7 >../out 2>../err || status=$?
	echo "$1 pages" && cat ../err >>../said
	[ "$status" != 0 ] || return 0
	[ "$status" = 3 ] && one_line room || return
	cat "$SIDECREW_DIR"/runs/*/results/* 2>/dev/null | grep '}$' >../saved
	mount -o remount,size=9M "$SIDECREW_DIR" &&
		{ sidecrew resume --json || sidecrew test -j1 --seed 7 --json; } >../out &&
		holds '.candidate.worker.options == "--seed=7" and .verdict.outcome == "survived"' ../out &&
		[ "$(grep -c '' ../out)" = 4 ] &&
		! cat "$SIDECREW_DIR"/runs/*/results/* | grep -vxFf - ../saved && outlasts_full_disk $(($1 + 1))
}

check 'a disk that fills at any write loses no verdict, and leaves the project alone' '
	project a b c d && mkdir ../state && cp -R . ../before &&
	export -f outlasts_full_disk one_line says holds &&
	unshare -rm bash -c "outlasts_full_disk 1" && says "cannot save a verdict" ../said &&
	diff -r --no-dereference . ../before
'
check 'a failure while the run is tidied away loses no verdict' '
	project one && put ../own/sc-state "#!/bin/sh
		[ \"\$1\" != end ] || { echo cannot tidy >&2; exit 3; }; exec \"$(command -v sc-state)\" \"\$@\"" &&
	chmod +x ../own/* &&
	SIDECREW_STAGE_PATH=../own:$SIDECREW_STAGE_PATH exits_with 3 sidecrew test --json --write >../out &&
	holds ".verdict.outcome == \"survived\"" ../out && [ ! -e src/a.test.ts ] &&
	touch ../hold && resumes_without_repeating
'
check 'a survivor whose source is edited meanwhile is unmeasured' '
	project one && module src/b.ts slow && start_held -j1 && echo "// edited" >>src/a.ts && rm ../hold &&
	wait $driver && says "Changed in the project during the run" && says "1 not measured: src/a.ts was edited" &&
	sidecrew apply && [ ! -e src/a.test.ts ] && [ -e src/b.test.ts ]
'
check 'so is one that is edited while the run is stopped, and finished by resume' '
	project one && module src/b.ts slow && start_held -j1 && kill -INT -- -$driver && exits_with 130 wait $driver &&
	echo "// edited" >>src/b.ts && rm ../hold && { sidecrew resume >../out || true; } &&
	says "1 not measured: src/b.ts was edited"
'
check 'the latest run is that of this project' '
	project one && sidecrew test && cp -R . ../other && exits_with 2 sidecrew -C ../other status &&
	sidecrew -C src status && run=$(sidecrew status --json | jq -r .path) &&
	echo "{\"format\":99}" >"$run/run.json" && exits_with 2 sidecrew status 2>../err && one_line format
'
check 'apply is idempotent, and refuses to overwrite, to go stale or to leave the project' '
	project one && module src/b.ts two && module src/c.ts three && module src/d.ts four && sidecrew test &&
	echo mine >src/b.test.ts && echo "// edited" >>src/c.ts && ln -s ../../escaped src/d.test.ts &&
	exits_with 1 sidecrew apply --json >../out &&
	[ "$(jq -r .result ../out | xargs)" = "written refused refused refused" ] &&
	[ "$(cat src/b.test.ts)" = mine ] && [ ! -e src/c.test.ts ] && [ ! -e ../escaped ] &&
	exits_with 1 sidecrew apply >../out && says "Already there: src/a.test.ts" && ! ls -A src | grep sidecrew
'
check 'apply does not follow a folder that became a link' '
	project one && put test/other.test.ts "it(\"x\", () => {});" && sidecrew test &&
	mv test ../outside && ln -s ../outside test && exits_with 1 sidecrew apply 2>../err &&
	one_line "out of the project" && [ ! -e ../outside/a.test.ts ]
'
check 'sc-route' '
	route() { echo "$1" | sc-route | jq -r .route.to; }
	no="\"verdict\":{\"outcome\":\"rejected\",\"feedback\":\"x\"}" yes="\"verdict\":{\"outcome\":\"survived\"}"
	[ "$(route "{$yes,\"mutation\":{\"score\":0.6}}
		{$yes,\"mutation\":{\"score\":0.59}}
		{$yes,\"mutation\":{\"score\":0.2,\"mutants\":[{\"id\":5,\"status\":\"killed\"}]},\"existing\":{\"caught\":[1,2],\"valid\":5}}
		{$no,\"attempt\":0,\"stopped\":{}}
		{$no,\"attempt\":1}
		{$no,\"candidate\":{\"worker\":{\"name\":\"builtin\"}}}
		{$no,\"task\":{\"given\":true}}
		{$no,\"kind\":\"merge\"}
		{\"verdict\":{\"outcome\":\"unmeasured\"}}
		{\"verdict\":{\"outcome\":\"skipped\"}}
		{}" | xargs)" = "accept review accept retry escalate escalate escalate drop escalate drop escalate" ]
'
finish
