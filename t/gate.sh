# Shared by the tests of the gate's run-time half. Source it after lib.sh.
# shellcheck shell=bash disable=SC2154 # lib.sh sets $scratch

# gate [OPTION...] TESTFILE...: the given tests through every stage, as records.
gate() (
	set -o pipefail
	sc-plan --verify "$@" | sc-sandbox | sc-compile | sc-run | sc-mutate | sc-verdict
)

# gate_fused [OPTION...] TESTFILE...: the same, as the driver's lanes do it.
gate_fused() (
	set -o pipefail
	sc-plan --verify "$@" | sc-sandbox | sc-compile --preview | sc-measure | sc-verdict
)

# edit_json FILE FILTER
edit_json() {
	jq "$2" "$1" >"$1.new" && mv "$1.new" "$1"
}

# use_ts_jest: make the project in this folder a ts-jest one.
use_ts_jest() {
	edit_json package.json '.scripts.test = "jest" | .jest = {preset: "ts-jest"}' &&
		edit_json tsconfig.json '.compilerOptions += {module: "commonjs", moduleResolution: "node"}'
}

# statuses FILE: a line for each mutant in the records.
statuses() {
	jq -r '.id as $id | .mutation.mutants[] | [$id, .function, .id, .status, .counts] | @tsv' "$1" | sort
}

# lingering_state_holds FILE: the records are right for the tests of fixtures/lingering-state.
lingering_state_holds() {
	holds '.verdict.outcome == "survived"' "$1" && jq -cs '[.[].mutation.mutants[]]' "$1" >"$1.all" &&
		holds '
		def is($function; $from; $to; $status): any(.[]; .function == $function and
			.original == $from and .replacement == $to and .status == $status);
		is("square"; "n * n"; "n / n"; "killed") and is("square"; "!known.has(n)"; "true"; "missed") and
		is("cube"; "n * n"; "n / n"; "killed") and
		is("hours"; "days * 24"; "days / 24"; "killed") and is("hours"; "days < 0"; "true"; "crashed") and
		is("hours"; "days < 0"; "days <= 0"; "missed") and is("hours"; "\"negative\""; "\"\""; "no_coverage") and
		is("later"; "n > 0"; "false"; "timeout") and is("later"; "n + 1"; "n - 1"; "killed") and
		is("countDown"; "n -= 2"; "n += 2"; "timeout")' "$1.all"
}

# agrees_with_plain_runner FILE COUNT SEED: write COUNT mutants from the records into the source, one
# at a time, and see that the project's own test script says what the engine did.
agrees_with_plain_runner() {
	local test file function id status result wrong=0 tried=0
	while IFS=$'\t' read -r test file function id status; do
		cp "$file" "$scratch/original" &&
			mutants --function "$function" --written "$id" "$file" >"$scratch/mutated" &&
			cp "$scratch/mutated" "$file" || return
		timeout -s KILL "${HANG_S:-20}" npm test -- "$test" >"$scratch/by-hand" 2>&1 </dev/null
		result=$?
		cp "$scratch/original" "$file"
		tried=$((tried + 1))
		run_shows "$status" "$result" "$scratch/by-hand" && continue
		echo "$file#$function, mutant $id: the engine says $status" && tail -n 8 "$scratch/by-hand"
		wrong=$((wrong + 1))
	done < <(sample_mutants "$@")
	echo "$tried mutants tried, $wrong differ"
	[ "$tried" -gt 0 ] && [ "$wrong" = 0 ]
}

# run_shows STATUS EXIT_STATUS OUTPUT
run_shows() {
	case $1 in
	missed | no_coverage) [ "$2" = 0 ] ;;
	killed) [ "$2" = 1 ] && grep -qE 'AssertionError|expect\(|Snapshot' "$3" ;;
	*) [ "$2" != 0 ] ;;
	esac
}

# A mutant's id counts from the record's first target; the mutants tool counts from its own function.
sample_mutants() {
	jq -r '.candidate.files[0].path as $test | .mutation.mutants // [] | group_by([.file, .function])[] |
		.[0].id as $first | .[] | select(.status != "invalid") |
		[$test, .file, .function, .id - $first + 1, .status] | @tsv' "$1" |
		perl -MList::Util=shuffle -e 'srand $ARGV[1]; print grep { defined } (shuffle <STDIN>)[0 .. $ARGV[0] - 1]' "$2" "$3"
}
