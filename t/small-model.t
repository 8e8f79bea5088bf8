#!/usr/bin/env bash
# What the model worker makes of a small model's answers: mending, sifting, further rounds, exemplars.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"
# shellcheck source=t/model.sh
. "${0%/*}/model.sh"

# code TEXT: a reply that holds that code.
code() { jq -n --arg code "$1" '{content: "Here you are:\n```ts\n\($code)\n```"}'; }

# prompt N: what the stand-in was asked in its Nth completion.
prompt() { jq -rs --argjson n "$1" 'map(.body.messages // empty)[$n - 1][0].content' ../requests.ndjson; }

test_text() { jq -r '.candidate.files[0].text' "$1"; }

lay_project() {
	use_fixture partly-tested && put src/fee.ts 'import type { Item } from "./item";
export interface Order { cents: number; items?: Item[] }
export function fee(order: Order): number {
  if (order.cents < 0) throw new RangeError("negative");
  return order.cents >= 5000 ? 0 : 499;
}'
}

sloppy='const { fee } = require("../../lib/fees");
import { unused } from "lodash";
function fee(order) { return 1; }
describe("fee", () => {
  it("charges a small order", () => {
    const order: Order = { cents: 100 };
    expect(fee(order)).toBe(499);
  });
  it("charges another", () => { expect(fee({ cents: 200 })).toBe(499); });
  it("is mistyped", () => { expect(fee("12")).toBe(499); });
  it("charges at the threshold", () => {
    expect(fee({ cents: 5000 })).toBe(499);
  });
});'
more='it.each([[1, 499], [2, 500]])("charges %i", (cents, want) => { expect(fee({ cents })).toBe(want); });
it("refuses a debt", () => { expect(() => fee({ cents: -1 })).toThrow("negative"); });'
wrong='it("charges", () => { expect(fee({ cents: 5000 })).toBe(499); });'
calls='fee({ cents: 5000 });
Or else:
fee({ cents: 6000 });'
result=$scratch/result

check 'a sloppy file, further cases and bare calls make one survivor, with no retry' '
	lay_project && replies "$(code "$sloppy")" "$(code "$more")" "$(code "$calls")" &&
	with_model sidecrew test src/fee.ts --worker @URL --json >"$result" &&
	holds ".verdict.outcome == \"survived\" and .attempt == 0 and .task.shape == \"error\"" "$result" &&
	holds ".candidate.worker | .asks == 3 and .usage.completion_tokens == 3 * 45" "$result" &&
	prompt 1 | grep "Make it throw" && prompt 2 | grep -F "\"negative\"  ->  \"\"" &&
	prompt 3 >../third && grep "Write only the calls" ../third && ! grep -F "\"negative\"  ->" ../third
'
check 'its imports are right, and its copy of the function is gone' '
	test_text "$result" >text && cat text && grep "import { describe, expect, it } from \"vitest\"" text &&
	grep "Order.* from \"./fee\"" text && ! grep -e lodash -e lib/fees -e "function fee" text
'
check 'cases that fail, do not compile or add nothing are dropped' '
	test_text "$result" >text && grep "small order" text && grep "refuses a debt" text &&
	! grep -e mistyped -e threshold -e another text
'
check 'a proposed call is recorded, unless the model expected something else of it' '
	test_text "$result" | grep "toBe(0)" &&
	holds ".possible_bugs | length == 2 and .[0].call == \"fee({ cents: 5000 })\"" "$result" &&
	! test_text "$result" | grep "cents: 5000" && test_text "$result" | grep "Recorded by"
'
check 'a model that can write no test still gets one from its calls, after its retry' '
	lay_project && replies "{\"content\":\"No.\"}" "{\"content\":\"No.\"}" "$(code "fee({ cents: 7 });")" &&
	with_model sidecrew test src/fee.ts --worker @URL --json >../out &&
	holds ".verdict.outcome == \"survived\" and .attempt == 1 and .mutation.no_coverage > 0" ../out
'
check 'a disputed call stays a possible bug through the retry' '
	lay_project && replies "$(code "$wrong")" "$(code "$wrong")" "$(code "$calls")" &&
	with_model sidecrew test src/fee.ts --worker @URL --json >../out &&
	holds ".verdict.outcome == \"survived\" and (.possible_bugs | length) == 1" ../out && ! test_text ../out | grep "cents: 5000"
'
check 'a survivor outlives a later fault of the server, and a shape that adds nothing to it is left out' '
	lay_project && replies "$(code "$more")" "{\"status\":400}" "{\"status\":400}" "$(code "$more")" "{\"status\":400}" &&
	printf "{\"file\":\"src/fee.ts\",\"function\":\"fee\",\"shape\":\"%s\"}\n" error boundary >../plan &&
	with_model sidecrew test --plan ../plan --worker @URL -j1 --json --write >../out &&
	holds ".verdict.outcome == \"survived\" and (.candidate.worker.failure | contains(\"400\"))" ../out &&
	[ "$(cat src/fee*.test.ts | grep -c "refuses a debt")" = 1 ]
'
check 'a test that adds nothing to the suite is rejected, with what is left to catch' '
	use_fixture partly-tested && replies "$(code "it(\"is plus\", () => { expect(sign(9)).toBe(\"plus\"); });")" &&
	sc-plan src/numbers.ts#sign | with_model sc-gen --worker @URL | sc-sandbox | sc-compile | sc-measure | sc-verdict >../out &&
	holds ".verdict | .reason == \"nothing_new\" and (.feedback | contains(\"value <= 0\"))" ../out &&
	holds ".task.exemplar | .function != \"sign\" and (.text | contains(\"expect(\"))" ../out &&
	prompt 1 | grep "Follow its style"
'
check 'with builtin first, the model is not asked about what builtin catches' '
	lay_project && replies && with_model sidecrew test src/fee.ts --worker @URL --with-builtin --json >../out &&
	holds ".verdict.outcome == \"survived\" and .candidate.worker.name == \"builtin\"" ../out && [ ! -e ../requests.ndjson ]
'

# plan_with EXEMPLAR TASK...: a plan in which that is the exemplar for errors.
plan_with() {
	jq -nc --arg path "$1" '{shape: "error", exemplar: $path}, ($ARGS.positional[] | split("#") |
		{file: .[0], function: .[1]} + if .[2] then {shape: .[2]} else {} end)' --args "${@:2}" >../plan
}

check 'a plan gives each shape its exemplar, and may list a function under several' '
	lay_project && plan_with src/numbers.test.ts src/fee.ts#fee#error src/fee.ts#fee#boundary &&
	sc-plan --plan ../plan >../records && sc-plan --plan ../records | jq -r "[.id, .task.exemplar.path] | join(\" \")" >../out &&
	printf "%s\n" "src/fee.ts#fee:error src/numbers.test.ts" "src/fee.ts#fee:boundary " | diff - ../out
'
check 'an exemplar of a planned function or of its twin is refused, and so is an unknown shape' '
	lay_project && put src/twin.ts "export function sum(x: number, y: number): number { return x + y; }" &&
	plan_with src/numbers.test.ts src/numbers.ts#add && exits_with 2 sc-plan --plan ../plan 2>../said && grep "is in the plan" ../said &&
	plan_with src/numbers.test.ts src/twin.ts#sum && exits_with 2 sc-plan --plan ../plan 2>../said && grep "too like sum" ../said &&
	plan_with src/numbers.test.ts src/fee.ts#fee#sad && exits_with 2 sc-plan --plan ../plan 2>../said && grep happy_path ../said
'
check 'an exemplar that does not survive is shown to no model' '
	lay_project && sed -i "s/toBe(5)/toBe(6)/" src/numbers.test.ts && plan_with src/numbers.test.ts src/fee.ts#fee && replies &&
	sc-plan --ignore-existing --plan ../plan | with_model sc-gen --worker @URL >../out &&
	holds ".stopped | .reason == \"bad_task\" and (.message | contains(\"test_failed\"))" ../out && [ ! -e ../requests.ndjson ]
'
finish
