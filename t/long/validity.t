#!/usr/bin/env bash
# Invalid mutants against ground truth: plain tsc on each mutant, written into a file of its own.
# shellcheck disable=SC2016
. "${0%/*}/../lib.sh"

# agrees PROJECT FILE: sc-compile and tsc refuse the same mutants of every function in the file.
agrees() {
	local file=$2 stem=${2%.ts} id text
	mkdir project && find "$CORPUS/$1" -mindepth 1 -maxdepth 1 ! -name node_modules -exec cp -R {} project \; &&
		ln -s "$CORPUS/$1/node_modules" project/node_modules && cd project &&
		mutants --show variants "$file" >../variants || return
	jq -sc --arg root "$PWD" --arg file "$file" '{id: "all", project: {$root},
		task: {targets: (reduce .[].function as $f ([]; . + ([$f] - .)) | map({$file, function: .}))},
		candidate: {files: [{path: "a.test.js", text: ""}]}}' ../variants | sc-compile >../out &&
		holds '.stopped == null and (.compile.invalid_mutants | length > 0)' ../out || return
	while read -r id text; do
		base64 -d <<<"$text" >"$stem.mutant$id.ts"
	done < <(jq -r '"\(.id) \(.text | @base64)"' ../variants)
	node_modules/.bin/tsc --noEmit --pretty false |
		sed -n 's/^[^ ]*\.mutant\([0-9]*\)\.ts(\([0-9]*\),.*/{"id":\1,"line":\2}/p' >../errors
	# An error that a mutant causes outside its declaration, as in a caller, does not count.
	jq -s --slurpfile functions <(mutants --show functions "$file") --slurpfile mutants ../variants \
		--slurpfile copies <(mutants --show copies "$file") '
		map(. as $error | ($copies[] | select(.mutant == $error.id) | .last_line - .first_line) as $more |
			($functions[] | select(.name == $mutants[$error.id - 1].function).line) as $first |
			select(.line >= $first and .line <= $first + $more).id) | unique[]' ../errors >../refused
	jq '.compile.invalid_mutants[]' ../out | diff ../refused -
}

for sample in date-utils:src/index.ts atproto-common:src/{util,async,tid}.ts nestjs-sentry:lib/sentry.service.ts; do
	if [ -d "${CORPUS-}/${sample%:*}" ]; then
		check "$sample" "agrees ${sample/:/ }"
	else
		skip "$sample" "no corpus; run make test-long"
	fi
done
finish
