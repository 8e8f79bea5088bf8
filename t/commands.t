#!/usr/bin/env bash
# The driver and the bare pipe over the real stages, as a user types them.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"

# example PAGE FIRST LAST: the lines of a manual page from one pattern to the next.
example() {
	sed -n "\\,$2,,\\,$3,p" "$top/man/$1"
}

# refused STATUS TEXT ARGUMENT...: one line that holds the text and a remedy, and no output.
refused() {
	local status=$1 text=$2
	shift 2
	exits_with "$status" sidecrew "$@" >../out 2>../err && cat ../err && [ ! -s ../out ] &&
		[ "$(grep -c '' ../err)" = 1 ] && grep -qF -- "$text" ../err && grep -q '; [a-z]' ../err
}

# a_test FILE ASSERTION
a_test() {
	put "$1" "import { expect, it } from \"vitest\";
import { shippingCents } from \"./shipping\";
it(\"charges\", () => {
  $2;
});"
}

commit() {
	git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm "$1"
}

check 'every program has a manual page' '
	for program in "$top"/stages/*.c sidecrew.c; do
		name=${program##*/} && grep -x "\.Nm ${name%.c}" "$top/man/${name%.c}.1" || exit
	done
'
check 'the eight-stage line in the manual works as typed' '
	use_fixture untested && example sidecrew.7 "^sc-plan src" sc-route >../line &&
	bash -o pipefail ../line >../out && [ "$(grep -c "" ../out)" = 2 ] &&
	holds ".verdict.outcome == \"survived\" and .compile.ok and .run.ok and .route.to != null" ../out
'
check 'the jq stage in the manual replaces sc-route' '
	use_fixture untested && mkdir stages && example sidecrew.7 "^#!/bin/sh" " end" >stages/sc-route &&
	[ "$(grep -c "" stages/sc-route)" = 5 ] && chmod +x stages/sc-route &&
	a_test src/a.test.ts "expect([0, 5000].map((totalCents) => shippingCents({ totalCents }))).toEqual([499, 0])" &&
	SIDECREW_STAGE_PATH=stages sidecrew verify src/a.test.ts --json >../out &&
	holds ".route.to == \"review\"" ../out && sc-route <../out >../own && holds ".route.to == \"accept\"" ../own
'
check 'verify --since gates what a branch added, and says what each lacks' '
	use_fixture untested && a_test src/old.test.ts "expect(1).toBe(1)" && git init -q -b main && commit first &&
	sidecrew verify --since main >../out && grep "Nothing to do" ../out && git checkout -qb work &&
	a_test src/strong.test.ts "expect([0, 5000].map((totalCents) => shippingCents({ totalCents }))).toEqual([499, 0])" &&
	commit second && a_test src/thin.test.ts "expect(shippingCents({ totalCents: 9000 })).toBe(0)" &&
	a_test src/weak.test.ts "expect(shippingCents({ totalCents: 1 })).toBeDefined()" &&
	exits_with 1 sidecrew verify --since main --min-score 70% >../out && cat ../out &&
	grep "^SURVIVED  src/strong.test.ts" ../out && grep "^REJECTED  src/thin.test.ts .*(low_score)" ../out &&
	grep "src/shipping.ts:7  5000  ->  5001" ../out && grep "src/weak.test.ts:4: .*toBeDefined" ../out &&
	grep -x "3 test files: 1 survived, 2 rejected.*" ../out
'
check 'what is missing gets one line with the cause and the remedy' '
	use_fixture untested && a_test src/a.test.ts "" && put src/broken.ts "export function f( {" &&
	refused 2 src/nowhere.ts test src/nowhere.ts && refused 2 b.test.ts verify src/b.test.ts &&
	refused 2 "mean '\''plural" "test" "src/text.ts#plurl" &&
	refused 2 plurl verify src/a.test.ts --target "src/text.ts#plurl" &&
	refused 2 "at line 1" test src/broken.ts &&
	rm node_modules && refused 3 install test src && refused 3 install verify src/a.test.ts &&
	mkdir node_modules && put package.json "{}" && refused 3 runner test src && refused 3 runner verify src/a.test.ts
'
check 'input past a limit is refused by naming the limit' '
	use_fixture untested && head -c 9M /dev/zero | tr "\0" " " | tee src/big.test.ts >src/big.ts &&
	refused 2 "8 MiB" test src/big.ts && refused 2 "8 MiB" verify src/big.test.ts &&
	refused 2 "32 MiB" test --plan /dev/zero &&
	{ printf "{\"a\":%.0s" {1..101} && printf 1 && printf "}%.0s" {1..101} && echo &&
		head -c 33M /dev/zero | tr "\0" x; } >../in &&
	exits_with 2 sc-verdict <../in 2>../err && grep "line 1: .*100" ../err && grep "line 2: .*32 MiB" ../err
'
check 'text from a project reaches no shell, test or terminal as code' '
	use_fixture untested && rm src/* && name="-a \$(touch pwned) \`b\` '\''c [d]" &&
	cat >"src/$name.ts" <<-"END" &&
	export function greet(loud: boolean): string {
	  return loud ? "\u001b[2J\"); process.exit(); ('\''`${x}` $loud %s */\u2028\\" : "</script>\n";
	}
	END
	sidecrew test --write >../out && sidecrew review >>../out && sidecrew report >>../out &&
	cat ../out && grep "1 got tests" ../out && ! grep "$(printf "\033")" ../out src/*.test.ts &&
	[ -f "src/$name.test.ts" ] && [ -z "$(find "$scratch" -name pwned)" ]
'
finish
