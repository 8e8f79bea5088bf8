# A subject is a corpus function with the surviving test that builtin wrote for it, as one line of
# JSON: see subjects.jq. The tests are written once and kept, so every tool gets the same bytes.
# shellcheck shell=bash disable=SC2154 # sourced after common.sh

write_subjects() {
	local project=$1 folder=$2
	enter_ours "$project"
	mkdir "$folder"
	sidecrew test src --ignore-existing -j "$cores" --json >"$folder/records.ndjson" ||
		die "builtin wrote no tests for $project; see $folder/records.ndjson"
	jq -r 'select(.verdict.outcome == "survived") | .task.file // empty' "$folder/records.ndjson" |
		sort -u | tr '\n' '\0' |
		xargs -0 "$top/build/t/tools/mutants" --show functions >"$folder/functions.ndjson"
	query subjects -n --slurpfile functions "$folder/functions.ndjson" "$folder/records.ndjson" \
		>"$folder/subjects.ndjson"
}

prepare_subjects() {
	made_from "$cache/subjects/$1" "$(corpus_stamp "$1")" write_subjects "$1" "$cache/subjects/$1"
}

# draw PROJECT COUNT [FEWEST MOST]: subjects by the seed, with that many mutants or nearest to it.
draw() {
	query draw -s --argjson seed "$seed" --argjson count "$2" --argjson fewest "${3:-0}" \
		--argjson most "${4:-1000000}" "$cache/subjects/$1/subjects.ndjson"
}

# lay_tests SUBJECTS: make theirs the only tests in this folder, so that no tool can run another.
lay_tests() {
	local subject
	git ls-files -z -- '*.test.*' '*.spec.*' | xargs -0 rm -f --
	while IFS= read -r subject; do
		mkdir -p "$(dirname "$(field "$subject" test)")"
		jq -j .text <<<"$subject" >"$(field "$subject" test)"
	done <<<"$1"
}

# expect_survivors COUNT FILE: a time or a status means nothing unless the gate went to its end.
expect_survivors() {
	jq -es --argjson count "$1" 'length == $count and all(.verdict.outcome == "survived")' "$2" \
		>/dev/null || die "not all $1 tests survived in $2; to have them written again, remove $cache/subjects"
}
