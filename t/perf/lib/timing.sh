# Times commands, and notes the lines of the table. Times are in seconds.
# shellcheck shell=bash disable=SC2154,SC2034 # sourced by bench

stages='sc-gen | sc-sandbox | sc-compile | sc-run | sc-mutate | sc-verdict | sc-route'

# work TEXT AMOUNT [UNIT]: what sidecrew did and what it took. The lines that follow are about it.
work() {
	current_work=$(jq -cn --arg work "$1" --argjson ours "$2" --arg unit "${3:-s}" '{$work, $ours, $unit}')
}

# beside TEXT AMOUNT RULE [LIMIT]: RULE is faster, times or share; see table.jq.
beside() {
	jq -c --arg beside "$1" --argjson theirs "$2" --arg rule "$3" --argjson limit "${4:-null}" \
		'. + {$beside, $theirs, $rule, $limit}' <<<"$current_work" >>"$out/table.ndjson"
}

# under LIMIT
under() {
	beside '' null under "$1"
}

note() {
	jq -c --arg note "${1-}" '. + {$note}' <<<"$current_work" >>"$out/table.ndjson"
}

# timed NAME RUNS COMMAND [HYPERFINE-OPTION...]: the median. What it printed is in $results/NAME.
timed() {
	local file=$results/$1
	: >"$file"
	hyperfine --style none --shell 'bash -o pipefail' --runs "$2" --export-json "$file.json" "${@:4}" \
		"{ $3; } >>${file@Q} 2>>${file@Q}.log" >"$file.hyperfine" 2>&1 || die "'$3' failed; see $file*"
	jq '.results[0].median' "$file.json"
}

# cold NAME RUNS COMMAND: the same, with none of sidecrew's cache.
cold() {
	timed "$@" --prepare "rm -rf ${SIDECREW_DIR@Q}"
}

# gated NAME RUNS TESTS COMMAND: cold, for a command that prints the verdicts of that many tests.
gated() {
	cold "$1" "$2" "$4"
	expect_survivors $(($2 * $3)) "$results/$1"
}

# peak_memory NAME COMMAND...: in MB. What it printed is in $results/NAME.
peak_memory() {
	local file=$results/$1
	command time -f %M -o "$file.memory" "${@:2}" >"$file" || die "'${*:2}' failed"
	jq '. * 1024 / 1e6' "$file.memory"
}

# compiler SUBJECTS: the command that type-checks these tests and no more.
compiler() {
	jq -s '{extends: "./tsconfig.json", include: [], files: map(.test)}' <<<"$1" >tsconfig.tests.json
	echo 'node_modules/.bin/tsc --noEmit -p tsconfig.tests.json'
}

# beside_floor SUBJECTS RUNS: for tests that are laid out here. method.md defines the floor.
beside_floor() {
	local test seconds tmp=$results/tmp run="node_modules/.bin/vitest run --maxWorkers $cores"
	[ "$runner" = vitest ] || run="node_modules/.bin/jest --runInBand --transform ${quick_ts_jest@Q}"
	field "$1" test | while IFS= read -r test; do
		cp "$test" "${test/given-/repeat-}"
		cp "$test" "${test/given-/confirm-}"
	done
	seconds=$(timed floor "$2" "export TMPDIR=${tmp@Q}; $(compiler "$1") & $run && wait \$!" \
		--prepare "rm -rf ${tmp@Q} node_modules/.vite; mkdir ${tmp@Q}")
	beside 'the floor' "$seconds" times
}
