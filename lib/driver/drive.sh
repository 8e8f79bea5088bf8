# The loop that `test`, `verify` and `resume` share. lib/driver/run.h describes a run's folder.
# shellcheck shell=bash disable=SC2034,SC2154 # shares variables with bin/sidecrew and lib/cmd

plan=() gen=() jail=() jobs=() write=()
jail_spec='--no-jail:jail --expose=:jail --env=:jail'
lane_spec="--jobs=:jobs $jail_spec"
lane_help='  -j, --jobs N           lanes to run at once (default: the cores, as memory allows)
  --expose PATH          let jailed code read PATH
  --env NAME[=VALUE]     pass a variable to jailed code
  --no-jail              run code unconfined, in a copy of the workspace
  --json                 print one final record per task, and nothing else'

check_options() {
	local i
	for i in "${jobs[@]}"; do
		[[ ${i#*=} =~ ^[1-9][0-9]{0,3}$ ]] || die 2 "-j '${i#*=}' is not a count; give 1 or more"
	done
	# `resume` may be given in another folder.
	for i in "${!jail[@]}"; do
		[[ ${jail[i]} != --expose=[!/]* ]] || jail[i]=--expose=$PWD/${jail[i]#*=}
	done
}

# Appends, so that what `resume` is given comes after what the run began with.
save_options() {
	local list option
	for list in gen jail jobs write; do
		eval 'set -- "${'$list'[@]}"'
		for option; do printf '%s:%s\0' "$list" "$option" || return; done
	done 2>/dev/null >>"$run/options"
}

no_room() {
	say "cannot write in '$run'; make room, or set SIDECREW_DIR"
	return 3
}

load_options() {
	local option
	jobs=() write=()
	while IFS= read -rd '' option; do
		case $option in
		jobs:*) jobs=("${option#*:}") ;;
		write:*) write=(--writing) ;;
		esac
	done <"$run/options"
}

# start_run COMMAND: make $run with its options and plan. If that fails, nothing is left behind.
start_run() {
	local status
	check_options
	run=$(become state new "$1") || exit
	{ save_options || no_room; } &&
		sc plan "${plan[@]}" -- "${operands[@]}" >"$run/plan.ndjson" && return
	status=$?
	rm -rf "$run"
	exit "$status"
}

# Each lane prints an empty line for a finished record, and a message if it fails.
follow_lanes() {
	local total=$1 finished=0 line message=''
	[ ! -t 2 ] || printf '\r\033[K%s: 0 of %d' "$doing" "$total" >&2
	while IFS= read -r line; do
		[ -n "$line" ] || finished=$((finished + 1))
		message=${message:-$line}
		[ ! -t 2 ] || printf '\r\033[K%s: %d of %d' "$doing" "$finished" "$total" >&2
	done
	[ ! -t 2 ] || printf '\r\033[K' >&2
	[ -z "$message" ] || say "$message"
}

start_lanes() {
	local shards=("$run"/shards/*)
	locate lane
	[ ${#shards[@]} -gt 1 ] || exec "$program" -- "${shards[0]##*/}" "$BASH" "$home/lib/driver/lane.sh"

	# Paths go by the environment, since parallel would expand the braces in one.
	export SIDECREW_LANE=$program SIDECREW_LANE_SHELL=$BASH SIDECREW_LANE_SCRIPT=$home/lib/driver/lane.sh
	# shellcheck disable=SC2016
	PARALLEL_SHELL=/bin/sh parallel --plain --ungroup --jobs "$1" --halt now,fail=1 \
		--term-seq TERM,2000,KILL,25 \
		'exec "$SIDECREW_LANE" -- {} "$SIDECREW_LANE_SHELL" "$SIDECREW_LANE_SCRIPT"' \
		::: "${shards[@]##*/}" 2>"$run/parallel.log" && return
	set -- $?
	[[ $1 = [23] || $1 = 130 ]] ||
		echo "GNU parallel failed (see $run/parallel.log); install it, or give -j 1"
	return "$1"
}

# One round over todo.ndjson. It runs in the background, or a signal would wait for its end.
run_round() {
	local counts
	counts=$(become state shard "${jobs[@]}" "$run") || return
	(start_lanes "${counts% *}" | follow_lanes "${counts#* }") 8>&- &
	wait $!
}

# Lanes watch driver.lock, so closing it stops them just as our death would.
stop_on_signal() {
	trap '' INT TERM HUP
	exec 8>&-
	wait
	say "stopped; 'sidecrew resume' goes on from here"
	trap - "$1"
	kill -"$1" $$
	exit 130
}

# Work until sc-plan has nothing left, and return the status of whatever failed.
run_rounds() {
	local doing=Tasks
	while :; do
		sc plan --next "$run" >"$run/todo.ndjson" || return
		[ -s "$run/todo.ndjson" ] || return 0
		run_round || return
		doing='Retries and merges'
	done
}

# Drive $run to its end, print its summary, and exit.
drive() {
	local status=0
	export SIDECREW_RUN=$run SIDECREW_STAGE_PATH
	exec 8>>"$run/driver.lock" 9>>"$run/lanes.lock" || exit 3
	trap 'stop_on_signal INT' INT
	trap 'stop_on_signal TERM' TERM
	trap 'stop_on_signal HUP' HUP
	sc state begin "$run" || exit
	[ "$command" != resume ] || save_options || no_room || exit
	load_options

	{ run_rounds && sc state end "$run"; } || status=$(($? == 2 ? 2 : 3))
	[ "$status" = 0 ] || write=()
	trap - INT TERM HUP
	exec 8>&- 9>&-

	sc report summary "${json[@]}" "${write[@]}" --seconds "$SECONDS" "$run" ||
		exit $((status ? status : $?))
	[ ${#write[@]} -gt 0 ] || exit "$status"
	[ ${#json[@]} -eq 0 ] || exec >&2
	become apply "$run"
}
