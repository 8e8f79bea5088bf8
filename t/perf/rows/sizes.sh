# The rows that show how sidecrew scales: with a project's lines, and with the number of records.
# shellcheck shell=bash disable=SC2154 # sourced by bench

# Lines of source here, tests aside.
source_lines() {
	find src -name '*.ts' ! -name '*.test.*' ! -name '*.spec.*' ! -path '*/tests/*' -exec cat {} + | wc -l
}

# grow TIMES: copy the sources here until there are that many of each.
grow() {
	local copy
	cp -R src "$results/src"
	for ((copy = 2; copy <= $1; copy++)); do
		cp -R "$results/src" "src/copy-$copy"
	done
	rm -r "$results/src"
}

row_plan() {
	local lines seconds megabytes
	enter_ours zod
	lines=$(source_lines)
	grow $(((${PLAN_LINES:-250000} + lines - 1) / lines))
	seconds=$(cold timed "$runs" 'sc-plan src')
	rm -rf "$SIDECREW_DIR"
	megabytes=$(peak_memory tasks sc-plan src)
	[ -s "$results/tasks" ] || die 'sc-plan found no function'
	work "sc-plan over copies of zod: $(source_lines) lines, $(wc -l <"$results/tasks") tasks" "$seconds"
	under 2
	work 'Its peak memory' "$megabytes" MB
	under 100
}

row_growth() {
	local times=${GROWTH:-10} subject verify small large
	subject=$(draw_one)
	lay_tests "$subject"
	verify="sidecrew verify --json $(verify_arguments "$subject")"
	small=$(gated small "$runs" 1 "$verify")
	enter_ours "$project"
	grow "$times"
	lay_tests "$subject"
	large=$(gated large "$runs" 1 "$verify")
	work "One cold \`verify\`, $project made $times times as large: $(source_lines) lines" "$large"
	beside 'the project as it is' "$small" times 1.5
}

# stage_memory STAGE COUNT FILTER: its peak over that many copies of a record, each put through FILTER.
stage_memory() {
	jq -c --argjson count "$2" "$3"' | range($count) as $i | .id += "-\($i)"' "$results/record" |
		peak_memory "$1" "$1"
	[ "$(wc -l <"$results/$1")" = "$2" ] || die "$1 lost records; see $results/$1"
	rm "$results/$1"
}

# memory_line STAGE TEXT FILTER
memory_line() {
	local many=${RECORDS:-10000} few small large
	few=$(((many + 9) / 10))
	small=$(stage_memory "$1" $few "$3")
	large=$(stage_memory "$1" "$many" "$3")
	work "Peak memory of $1 over $many records$2" "$large" MB
	beside "$few records" "$small" times 1.2
}

row_memory() {
	local subject stage
	subject=$(draw_one)
	lay_tests "$subject"
	gated record 1 1 "sidecrew verify --json $(verify_arguments "$subject")" >/dev/null
	memory_line sc-sandbox '' 'del(.sandbox, .compile, .run, .mutation, .verdict, .route)'
	memory_line sc-verdict '' 'del(.verdict, .route)'
	memory_line sc-route '' 'del(.route)'
	# To start their tools for so many would take most of an hour.
	for stage in sc-gen sc-compile sc-run sc-mutate; do
		memory_line $stage ' that it passes on, starting no tool' \
			'.stopped = {stage: "sc-plan", reason: "no_mutants", message: "nothing to mutate"}'
	done
}
