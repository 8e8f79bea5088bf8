#!/usr/bin/env bash
# The record's contract: its schema, its manual, and what every filter does with a line.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"

filters='sc-gen sc-sandbox sc-compile sc-run sc-mutate sc-verdict sc-route'

fits_schema() {
	node "$top/t/tools/check-schema.cjs"
}

manual_examples() {
	sed -n '/^\.Bd/,/^\.Ed/{/^\./!p;}' "$top/man/sidecrew-record.5" | jq -c .
}

check 'the examples in the manual fit the schema, and get the verdicts shown' '
	manual_examples >in && fits_schema <in && sc-verdict <in >out &&
	diff <(jq -c ".verdict | del(.target)" out) <(jq -c .verdict in)
'

check 'the schema refuses a reason that does not go with its outcome' '
	manual_examples | jq -c ".verdict.reason = \"no_kill\"" >in && exits_with 1 fits_schema <in
'

check 'the code, the schema and the manual list the same reasons' '
	sed -n "s/.*X([A-Z_]*, \"\(.*\)\", \([A-Z]*\)).*/\2 \1/p" "$top/lib/base/reason.h" | tr A-Z a-z | sort >code &&
	jq -r ".definitions | to_entries[] | \"\(.key) \(.value.enum[]?)\"" "$top/config/schemas/record.json" | sort >schema &&
	awk "/^\.Sh/ { on = /REASONS/ } on && /^\.Ss/ { outcome = \$2 } on && /^\.It/ { print outcome, \$3 }" \
		"$top/man/sidecrew-record.5" | sort >manual &&
	[ -s code ] && diff code schema && diff code manual
'

check 'the records of a real run fit the schema' '
	use_fixture partly-tested && sidecrew test src --json >../out && fits_schema <../out &&
	sidecrew verify src/numbers.test.ts --json >../out && fits_schema <../out
'

stopped='{"v":1,"id":"a","mine":{"big":9007199254740993},"stopped":{"stage":"x","reason":"no_mutants"}}'
for filter in $filters; do
	check "$filter serves the lines round a malformed one, and keeps what it does not know" '
		printf "%s\r\n{\n\n%s" "$stopped" "$stopped" >in && exits_with 2 $filter <in >out 2>err &&
		[ "$(grep -cF "${stopped%?}" out)" = 2 ] && [ "$(wc -l <err)" = 1 ] && grep -q "line 2" err
	'
done

check 'a record with nothing in it is unmeasured, not a crash or a pass' '
	for filter in $filters; do
		echo "{}" | $filter | sc-verdict >out && holds ".verdict.outcome == \"unmeasured\"" out || exit
	done
'

finish
