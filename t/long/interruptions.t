#!/usr/bin/env bash
# Runs of the real stages, stopped at seeded moments. SEED and STOPS vary them.
# shellcheck source=t/lib.sh
. "${0%/*}/../lib.sh"

RANDOM=${SEED:-1}

project() {
	mkdir tmp && export TMPDIR=$PWD/tmp SIDECREW_DIR=$PWD/state && (use_fixture untested) &&
		cp "$top/fixtures/partly-tested/src/"* project/src && before=$(snapshot)
}

snapshot() {
	find project -printf '%p %y %m %T@\n' -type f -exec cksum {} + | sort
}

# Every process of the run works in the project, or names one of this check's folders.
nothing_left() {
	local _
	for _ in {1..300}; do
		{ find /proc/[0-9]*/cwd -maxdepth 0 -lname "$PWD/project*" 2>/dev/null; pgrep -af "$PWD/"; } >left
		[ -s left ] || return 0
		sleep 0.1
	done
	cat left && false
}

verdicts() {
	cat "$SIDECREW_DIR"/runs/*/results/* 2>/dev/null | grep '}$'
}

# stop_after MILLISECONDS SIGNAL WHOM COMMAND...: WHOM is "-" for its whole group.
stop_after() {
	local delay=$1 signal=$2 whom=$3 driver
	shift 3
	set -m
	sidecrew -C project "$@" &
	driver=$!
	set +m
	until sidecrew -C project status || ! kill -0 "$driver"; do sleep 0.02; done
	sleep "$((delay / 1000)).$(printf %03d $((delay % 1000)))"
	kill -"$signal" -- "$whom$driver"
	wait "$driver"
	nothing_left && [ "$(snapshot)" = "$before" ]
}

# survives_stops SIGNAL WHOM
survives_stops() {
	local command=(test -j2) stop
	for ((stop = 0; stop < ${STOPS:-3}; stop++)); do
		stop_after $((RANDOM % 4000)) "$1" "$2" "${command[@]}" || return
		verdicts >>kept
		command=(resume)
	done
	finishes_once
}

finishes_once() {
	sidecrew -C project resume --json >out && holds '.verdict.outcome | IN("survived", "skipped")' out &&
		verdicts >all && ! grep -vxFf all kept &&
		[ -z "$(jq -r '"\(.id) \(.attempt)"' all | sort | uniq -d)" ] &&
		[ "$(snapshot)" = "$before" ] && [ -z "$(ls -A "$TMPDIR")" ]
}

check 'Ctrl-C' 'project && survives_stops INT -'
check 'kill -9 of the driver' 'project && survives_stops KILL ""'
check 'kill -9 of its group' 'project && survives_stops KILL -'
finish
