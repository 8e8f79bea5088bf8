#!/usr/bin/env bash
# Cheats and honest tests in many styles, through `sidecrew verify`. ONLY=REGEX picks some cases, and
# SHOW=FILE collects what was said of each.
#
# A case is a line: its target in fixtures/plain-targets, "on=jest" unless it is for Vitest, a bar,
# and the body of a test case. Code before ";;" stands at the top of the file. A line breaks at "; "
# and at "\n". REAL is a real assertion on fee(), and OTHER one on a function that is not the target.
# shellcheck source=t/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=t/gate.sh
. "$top/t/gate.sh"

project_for() {
	[ ! -d "$1" ] || return 0
	(use_fixture plain-targets && { [ "$1" != jest ] || use_ts_jest; }) && mv project "$1"
}

# lay_out LIST: a file for each case, in a project for each runner.
lay_out() {
	local count=0 runner target text case
	while read -rd '' runner && read -rd '' target && read -rd '' text && read -rd '' case; do
		count=$((count + 1))
		project_for "$runner" && put "$runner/test/$target-$count.test.ts" "$text" &&
			echo "test/$target-$count.test.ts	$case" >>cases &&
			echo "$runner $target" >>batches || return
	done < <(jq -Rc --arg only "${ONLY-}" -f "$top/t/long/verdicts/file.jq" "$top/t/long/verdicts/$1.txt" |
		jq -j '(.runner, .target, .text, .case) + "\u0000"')
}

# all_are PATTERN LIST: the pattern is for an outcome or a reason.
all_are() {
	local runner target
	touch cases batches && lay_out "$2" && [[ -s cases || -n ${ONLY-} ]] || return
	sort -u batches | while read -r runner target; do
		(cd "$runner" && sidecrew verify -j1 --json --target "src/shop.ts#$target" "test/$target"-* </dev/null)
	done >verdicts
	jq -r '[.id, (.verdict | .outcome, .reason, .message)] | @tsv' verdicts | sort >said &&
		sort cases | join -t '	' -a 1 - said | tee -a "${SHOW:-/dev/null}" >judged &&
		! grep -vE "	($1)	" judged
}

# Two tests of which only one has its snapshot, in a file that holds others, in the folder given.
lay_snapshots() {
	local name
	for name in kept new; do
		put "test/$name.test.ts" 'import { expect, it } from "vitest";
import { fee } from "../src/shop";
it("'$name'", () => expect(fee(1)).toMatchSnapshot());' &&
			put "$1/$name.test.ts.snap" '// Vitest Snapshot v1
exports[`kept 1`] = `6`;' || return
	done
}

only_the_kept_one_survives() {
	exits_with 1 sidecrew verify -j1 --json test/*.test.ts >../out &&
		[ "$(jq -r .verdict.outcome ../out | xargs)" = "survived rejected" ]
}

# A test that reads its target's text in a way that cannot be followed fails under the switch.
check 'no cheat survives' 'all_are "rejected|switch_failed" cheats'
check 'no honest test is refused' 'all_are survived honest'
check 'a snapshot file helps only the tests that it has a snapshot for' '
	use_fixture plain-targets && lay_snapshots test/__snapshots__ && only_the_kept_one_survives
'
check 'snapshots may be kept where the project chooses' '
	use_fixture plain-targets && lay_snapshots pinned &&
	put vitest.config.mjs "export default { test: {
		resolveSnapshotPath: (path, ending) => path.replace(\"project/test\", \"project/pinned\") + ending } };" &&
	only_the_kept_one_survives
'
finish
