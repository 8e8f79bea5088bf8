#!/usr/bin/env bash
# sc-gen: what is worth asking for, the prompt, and the model worker alone and under the driver.
. "${0%/*}/lib.sh"
# shellcheck source=t/model.sh
. "${0%/*}/model.sh"

# test_of_double EXPECTED: a model's answer, with a test that expects double(3) to give that.
test_of_double() {
	jq -n --arg expected "$1" '{content: ("Sure!\n```ts\nimport { expect, it } from \"vitest\";\n"
		+ "import { double } from \"./numbers\";\n\n"
		+ "it(\"doubles\", () => {\n  expect(double(3)).toBe(\($expected));\n});\n```\nHope that helps.")}'
}

# of FUNCTION FILE: that function's record, in ../one.
of() { jq -c --arg name "$1" 'select(.task.function == $name)' "$2" >../one; }

# prompt_has TEXT...: of the record in ../one.
prompt_has() {
	local text
	jq -r .prompt.text ../one >../prompt
	for text; do grep -qF -- "$text" ../prompt || { echo "not in the prompt: $text" && cat ../prompt && return 1; }; done
}

check 'a candidate, a stopped record and unknown fields pass through' '
	printf "%s\n" "{\"id\":\"a\",\"candidate\":{\"files\":[]},\"mine\":1}" "{\"id\":\"b\",\"stopped\":{}}" >in &&
	sc-gen <in >out && cmp in out
'
check 'a dry run says what is worth testing, shows prompts, and asks nobody' '
	use_fixture partly-tested && replies && sc-plan src >../tasks &&
	with_model sc-gen --dry-run --worker @URL <../tasks >../out &&
	[ ! -e ../requests.ndjson ] && holds ".candidate == null" ../out &&
	[ "$(jq .id ../tasks)" = "$(jq .id ../out)" ] &&
	of add ../out && holds ".stopped.reason == \"already_tested\" and .prompt == null" ../one &&
	of nothing ../out && holds ".stopped.reason == \"no_mutants\"" ../one &&
	of double ../out && holds ".existing | .caught == [] and .missed == .valid and .valid > 0" ../one &&
	prompt_has "import { describe, expect, it } from \"vitest\";" "import { double } from \"./numbers\";" "value * 2" &&
	! grep -F "would not notice" ../prompt &&
	of sign ../out && holds ".prompt.estimated_tokens > 100 and .existing.missed > 0" ../one &&
	prompt_has "value <= 0" && ! grep -F "\"plus\"  ->" ../prompt &&
	jq -c .existing ../one >../together &&
	sc-plan src/numbers.ts#sign | sc-gen --dry-run | jq -c .existing | diff ../together - &&
	of Cart.shipsFree ../out &&
	prompt_has "constructor(private readonly items" "const FREE_FROM" "interface Item" "type Cents" \
		"{{imports}} and \`\`\` as they stand" && ! grep Unrelated ../prompt
'
check 'a stale or bad task stops only itself' '
	use_fixture partly-tested && sc-plan --ignore-existing src/numbers.ts#add |
		jq -c "(.task.hash = \"old\"), (.task.function = \"gone\" | del(.task.hash)), del(.task), del(.project), ., ." |
		sc-gen --dry-run >../out &&
	[ "$(jq -r .stopped.reason ../out | xargs)" = "stale_task bad_task bad_task bad_task null null" ] &&
	holds ".existing == null" ../out
'
check 'an answer becomes a candidate; a cut or empty one is bad; a fault is the server'\''s' '
	use_fixture partly-tested && sc-plan --ignore-existing src/numbers.ts#double | jq -c "., ., ., ." >../tasks &&
	replies "$(test_of_double 6)" "$(test_of_double 6 | jq ".finish = \"length\"")" "{\"content\":\"No.\"}" "{\"status\":500}" &&
	with_model sc-gen --worker @URL --no-cache <../tasks >../out &&
	[ "$(jq -r .stopped.reason ../out | xargs)" = "null bad_answer bad_answer worker_failed" ] &&
	head -n 3 ../out >../answered && holds ".candidate.worker | .model == \"tiny\" and .usage.completion_tokens == 45" ../answered &&
	head -n 1 ../out >../one &&
	holds ".candidate.files[0] as \$file | \$file.path == .task.test_path and (\$file.text | startswith(\"import\") and endswith(\"});\n\"))" ../one
'
check 'a record leaves while the model works on the next' '
	use_fixture partly-tested && sc-plan --ignore-existing src/numbers.ts#double src/numbers.ts#sign >../tasks &&
	replies "$(test_of_double 6)" "$(test_of_double 6 | jq ".once = \"../out\"")" &&
	with_model sc-gen --worker @URL --timeout 30 <../tasks >../out && holds ".stopped == null" ../out
'
check 'a retry carries the rejected file and the gate'\''s feedback, and the key is kept nowhere' '
	use_fixture partly-tested && replies "$(test_of_double 7)" "$(test_of_double 6)" &&
	SIDECREW_API_KEY=not-a-real-key with_model sidecrew test src/numbers.ts#double --worker @URL --json >../out &&
	holds ".verdict.outcome == \"survived\"" ../out &&
	tail -n 1 ../requests.ndjson >../last &&
	holds ".key and (.body.messages[0].content | contains(\"toBe(7)\") and test(\"rejected:.*expected 6 to be 7\"; \"p\"))" ../last &&
	! grep -r not-a-real-key "$SIDECREW_DIR"
'
check 'what fails twice is escalated' '
	use_fixture partly-tested && replies "{\"content\":\"No.\"}" &&
	exits_with 1 with_model sidecrew test src/numbers.ts#double --worker @URL --json >../out &&
	holds ".verdict.reason == \"bad_answer\" and .route.to == \"escalate\"" ../out &&
	[ "$(grep -c "Your last answer was rejected" ../requests.ndjson)" -eq 1 ]
'
finish
