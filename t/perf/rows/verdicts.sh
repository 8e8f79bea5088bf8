# The rows that time the gate: one test, a batch of tests, and a whole package.
# shellcheck shell=bash disable=SC2154 # sourced by bench

# About as many mutants as a function that is worth a test has.
draw_one() {
	draw "$project" 1 25 45
}

# verify_arguments SUBJECT
verify_arguments() {
	jq -r '["--target", .target, .test] | @sh' <<<"$1"
}

# time_peer PEER SUBJECT RUNS: PEER is oxmutate, stryker, stryker-tuned or stryker-checked.
time_peer() {
	local checker=none transform=null command=$stryker
	enter_theirs "$project" "$2"
	[ "$1" != stryker-checked ] || checker=fast
	[ "$1" != oxmutate ] || command="$(compiler "$2") && $oxmutate"
	[ "$1" != stryker-tuned ] || transform=$quick_ts_jest
	configure_peers "$2" $checker "$transform"
	timed "$1" "$3" "$command"
	jq -c '.files[].mutants[]' "$peer_report" >>"$results/$1.mutants"
}

# beside_peer PEER TARGET SUBJECTS RUNS [TESTS]: if TESTS is given, the subjects are a sample of them.
beside_peer() {
	local subject seconds mutants count text
	[ "${PEERS-}" != no ] || return 0
	while IFS= read -r -u 3 subject; do
		time_peer "$1" "$subject" "$4"
	done 3<<<"$3" >"$results/$1.seconds"
	mutants=$(jq -es 'select(any(.status == "Killed")) | length' "$results/$1.mutants") ||
		die "$1 killed no mutant; see $results/$1"
	count=$(wc -l <<<"$3")
	seconds=$(jq -s "add / length * ${5:-1}" "$results/$1.seconds")
	case $1 in
	oxmutate) text='tsc, then oxmutate' ;;
	stryker) text='StrykerJS without its checker' ;;
	stryker-tuned) text='the same, with ts-jest tuned as the gate tunes it' ;;
	stryker-checked) text='StrykerJS with its checker' ;;
	esac
	beside "$text${5:+, for each; scaled from $count} ($mutants mutants)" "$seconds" faster "$2"
}

# beside_pipe RUNS TESTS PLAN-ARGUMENTS
beside_pipe() {
	local seconds
	seconds=$(gated pipe "$1" "$2" "sc-plan $3 | $stages")
	beside 'the bare pipe' "$seconds" times
}

row_verify() {
	local subject seconds
	subject=$(draw_one)
	lay_tests "$subject"
	seconds=$(gated driver "$runs" 1 "sidecrew verify --json $(verify_arguments "$subject")")
	work "One cold \`verify\`, $project ($runner): $(jq -rs '.[0] |
		"`\(.task.function)`, \(.mutation.mutants | length) mutants"' "$results/driver")" "$seconds"
	beside_pipe "$runs" 1 "--verify $(verify_arguments "$subject")"
	beside_floor "$subject" "$runs"
	if [ "$runner" = vitest ]; then
		beside_peer oxmutate 2 "$subject" "$runs"
	else
		beside_peer stryker 4 "$subject" "$runs"
		beside_peer stryker-tuned null "$subject" "$runs"
	fi
	beside_peer stryker-checked 10 "$subject" "$runs"
}

row_batch() {
	local count=${CANDIDATES:-40} subjects tests sample seconds
	# With no --target, `verify` judges what a test calls, which is never a private function.
	# A project with too few others gives some of its tests twice.
	subjects=$(draw "$project" $((count * 2)) | jq -cs --argjson count "$count" \
		'map(select(.private | not)) | range($count) as $i | .[$i % length] | .test |= sub("given-"; "given-\($i)-")')
	sample=$(sed -n "1,${SAMPLE:-4}p" <<<"$subjects")
	tests=$(jq -rs 'map(.test) | @sh' <<<"$subjects")
	lay_tests "$subjects"
	seconds=$(gated driver 1 "$count" "sidecrew verify --json -j $cores $tests")
	work "$count candidates, $project ($runner): $(jq -rs '"\(map(.verdict.target) | unique | length) functions, " +
		"\(map(.mutation.mutants[]) | length) mutants"' "$results/driver")" "$seconds"
	beside_pipe 1 "$count" "--verify $tests"
	beside_floor "$subjects" 1
	if [ "$runner" = vitest ]; then
		beside_peer oxmutate 8 "$sample" 1 "$count"
	else
		beside_peer stryker 15 "$sample" 1 "$count"
		beside_peer stryker-tuned null "$sample" 1 "$count"
	fi
}

row_package() {
	local seconds tried survived plain subjects
	seconds=$(cold driver 1 "sidecrew test src --ignore-existing --json -j $cores")
	# A function that was passed over at once would flatter the average.
	tried=$(jq -s 'map(select(.kind == "test" and .stopped.stage != "sc-plan")) | length' "$results/driver")
	survived=$(jq -s 'map(select(.kind == "test" and .verdict.outcome == "survived")) | length' "$results/driver")
	((survived > 0)) || die "no test survived; see $results/driver"
	work "\`test\` over $project ($runner): $tried functions tried, $survived got tests" "$seconds"
	subjects=$(draw "$project" "$survived")
	lay_tests "$subjects"
	beside_floor "$subjects" 1

	enter_ours "$project"
	lay_tests "$(draw_one)"
	plain=$(timed plain "$runs" "node_modules/.bin/${runner/vitest/vitest run}" --warmup 1)
	work 'The same, per function tried' "$(jq -n "$seconds / $tried")"
	beside "plain $runner on one file, warm" "$plain" times 2
	time_readers "that run"
}
