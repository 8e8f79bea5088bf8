# The rows that time sidecrew's own code: its share of a verdict, and each of its commands.
# shellcheck shell=bash disable=SC2154 # sourced by bench

quick_runs=20

# Samples the processor, since the times of jailed processes do not reach their ancestors.
# Everything but Node and the compiler is ours, and is counted as if none of it overlapped.
row_share() {
	local subject verify whole own
	command -v perf >/dev/null || die 'perf is missing; install linux-perf or linux-tools-generic'
	subject=$(draw_one)
	lay_tests "$subject"
	verify="sidecrew verify --json $(verify_arguments "$subject")"
	whole=$(gated driver "$runs" 1 "$verify")
	gated sampled 1 1 "perf record -q -e cpu-clock -F 2000 -o ${results@Q}/perf.data $verify" >/dev/null
	perf script -i "$results/perf.data" -F comm,pid,period >"$results/samples"
	own=$(awk '
		{ nanoseconds[$(NF - 1)] += $NF }
		$1 ~ /^(node|MainThread|tsc|tsgo|esbuild)/ { is_tool[$(NF - 1)] = 1 }
		END { for (pid in nanoseconds) if (!(pid in is_tool)) own += nanoseconds[pid]; print own / 1e9 }
	' "$results/samples")
	work "Processor time outside Node and the compiler in one cold \`verify\`, $project" "$own"
	beside 'the whole verdict' "$whole" share 5
}

# time_quick COMMAND TEXT [LIMIT]
time_quick() {
	local seconds
	seconds=$(timed "${1#--}" $quick_runs "sidecrew $1")
	work "\`$1\`$2" "$seconds"
	under "${3:-null}"
}

# time_readers TEXT: the commands that read the latest run, which is finished.
time_readers() {
	local command
	time_quick status " of $1" 0.02
	for command in report review escalate; do
		time_quick $command " of $1"
	done
}

row_commands() {
	local subject target seconds
	time_quick --help '' 0.02
	seconds=$(cold doctor "$runs" 'sidecrew doctor')
	work "\`doctor\`, $project" "$seconds"
	note

	subject=$(draw_one)
	target=$(jq -r '.target | @sh' <<<"$subject")
	seconds=$(gated driver "$runs" 1 "sidecrew test --ignore-existing --json $target")
	work "\`test\` of one function, $project" "$seconds"
	mv "$SIDECREW_DIR" "$results/state"
	beside_pipe "$runs" 1 "--ignore-existing $target"
	rm -rf "$SIDECREW_DIR"
	mv "$results/state" "$SIDECREW_DIR"

	time_readers 'that run'
	time_quick resume ' of that run, with nothing left to do'
	time_quick cancel ' of that run, with nothing left to stop'
	seconds=$(timed apply $quick_runs 'sidecrew apply' --prepare 'git clean -fdq')
	[ -n "$(git status --porcelain)" ] || die "apply wrote nothing; see $results/apply"
	work "\`apply\` of that run" "$seconds"
	note
}
