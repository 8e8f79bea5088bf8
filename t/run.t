#!/usr/bin/env bash
# sc-run: passing on the original code, and passing again elsewhere.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"
# shellcheck source=t/gate.sh
. "${0%/*}/gate.sh"

# candidate NAME BODY: a test of hours(), with BODY after its import.
candidate() {
	put "test/$1.test.ts" "import { hours } from \"../src/load\";
$2"
}

# passing NAME STATEMENT: a sound test that also runs STATEMENT.
passing() {
	candidate "$1" "it(\"counts\", async () => { expect(hours(1)).toBe(24); $2 });"
}

run_all() {
	sc-plan --verify test/*.test.ts | sc-sandbox | sc-run
}

lay_candidates() {
	use_fixture lingering-state && rm test/* &&
		passing sound '' &&
		passing wrong 'expect(hours(1)).toBe(25);' &&
		passing unhandled 'void Promise.reject(new Error("stray")); await new Promise((r) => setTimeout(r, 5));' &&
		passing year "expect(new Date().getUTCFullYear()).toBe($(date -u +%Y));" &&
		passing west 'expect(new Date("2020-01-01").getDate()).toBe(1);' &&
		passing east 'expect(new Date(2020, 0, 1).toISOString().slice(0, 10)).toBe("2020-01-01");' &&
		passing locale 'expect((1.5).toLocaleString()).toBe("1.5");' &&
		passing random 'expect(Math.random()).toBeLessThan(1);' &&
		passing hoarder 'const all = globalThis as any; all.held = (all.held ?? 0) + 1 + Math.floor(Math.random()); expect(all.held).toBeLessThan(19);' &&
		passing crypto 'expect((await import("crypto")).randomInt(5)).toBeLessThan(5);' &&
		passing snapshot 'expect(hours(2)).toMatchSnapshot(); expect(hours(3)).toMatchInlineSnapshot();' &&
		passing writer 'const fs = await import("fs"); expect(fs.existsSync("left")).toBe(false); fs.writeFileSync("left", "");' &&
		candidate skipped 'it.skip("counts", () => { expect(hours(1)).toBe(24); });' &&
		candidate hook 'afterAll(() => { throw new Error("in a hook"); }); it("counts", () => { expect(hours(1)).toBe(24); });' &&
		candidate retried 'let tries = 0; it("counts", () => { expect(hours(++tries)).toBe(48); });' &&
		candidate order 'let days = 0; for (const want of [24, 48]) it(`is ${want}`, () => { expect(hours(++days)).toBe(want); });' &&
		put src/db.ts 'if (!process.env.DATABASE_URL) throw new Error("no DATABASE_URL");
export function port(n: number): number { return n + 1; }' &&
		put test/db.test.ts 'import { port } from "../src/db"; it("adds", () => { expect(port(1)).toBe(2); });'
}

# ends NAME REASON TEXT: that record was stopped for the reason, with the text in its message.
ends() {
	jq -c "select(.id == \"test/$1.test.ts\")" "$results" >one &&
		holds ".stopped.reason == \"$2\" and (.stopped.message | contains(\"$3\"))" one
}

# repeats NAME ROUNDS
repeats() {
	jq -c "select(.id == \"test/$1.test.ts\")" "$results" >one &&
		holds ".stopped == null and .run.ran == 1 and .run.repeat.rounds == $2" one
}

noisy_vitest() {
	put vitest.config.mjs 'export default { test: { bail: 1, retry: 3, watch: true, testNamePattern: "nothing",
  include: ["elsewhere/*.ts"], reporters: ["./missing-reporter.js"], sequence: { shuffle: true },
  coverage: { enabled: true, thresholds: { lines: 100 } }, setupFiles: ["./noise.js"] } };' &&
		put noise.js 'console.log("{\"event\":\"report\"}"); console.error("FAIL");'
}

noisy_jest() {
	use_ts_jest && put noise.js 'jest.retryTimes(3); console.log("{\"event\":\"report\"}");' &&
		edit_json package.json '.jest += {bail: 1, testMatch: ["**/elsewhere/*.ts"], collectCoverage: true,
			coverageThreshold: {global: {lines: 100}}, setupFilesAfterEnv: ["./noise.js"]}'
}

for runner in vitest jest; do
	results=$scratch/$runner.ndjson
	check "$runner: a batch runs whatever the configuration says of coverage, bail and patterns" '
		lay_candidates && noisy_$runner && run_all >"$results" && repeats sound 2'
	check "$runner: a failure names its line" 'ends wrong test_failed "test/wrong.test.ts:2"'
	check "$runner: two results from one call are pointed out" '
		jq -c "select(.id == \"test/wrong.test.ts\")" "$results" >one &&
		holds ".sandbox.contradiction as \$text | .stopped.message | contains(\$text)" one'
	check "$runner: an unhandled rejection fails" 'ends unhandled test_failed stray'
	check "$runner: a failing hook fails" 'ends hook test_failed "in a hook"'
	check "$runner: the project's retries are off" 'ends retried test_failed 48'
	check "$runner: skipped tests do not count" 'ends skipped no_tests_ran .skip'
	check "$runner: the date is named as the cause" 'ends year not_repeatable "400 days"'
	check "$runner: so is a zone on either side" '
		ends west not_repeatable "another time zone." && ends east not_repeatable "another time zone."'
	check "$runner: so is the locale" 'ends locale not_repeatable "another locale"'
	check "$runner: so is the order" 'ends order not_repeatable "its tests run in reverse"'
	check "$runner: randomness is repeated twenty times" 'repeats random 20 && repeats crypto 20'
	check "$runner: state that builds up in a worker is not held against a test" 'repeats hoarder 20'
	check "$runner: new snapshots do not spoil a test" 'repeats snapshot 2'
	check "$runner: a written file reaches no later worker" 'repeats writer 2'
	check "$runner: a module that cannot load is not the test's fault" 'ends db runner_failed "--env NAME"'
done

results=pinned.ndjson
check 'a zone that the test script pins is kept' '
	use_fixture lingering-state && rm test/* && edit_json package.json ".scripts.test = \"TZ=Asia/Tokyo vitest --globals\"" &&
	passing tokyo "expect(new Date(0).getHours()).toBe(9);" && run_all >"$results" && repeats tokyo 2'

check 'a failure under a wrapper that was not reproduced is unmeasured' '
	use_fixture lingering-state && rm test/* && edit_json package.json ".scripts.test = \"./with-secrets.sh vitest --globals\"" &&
	passing secret "expect(process.env.SECRET).toBe(\"x\");" && run_all >"$results" && ends secret runner_failed with-secrets'

check 'a configuration that does not load is unmeasured, with its cause' '
	use_fixture lingering-state && rm test/* && put vitest.config.mjs "throw new Error(\"bad config\");" &&
	passing sound "" && run_all >"$results" && ends sound runner_failed "bad config"'

check 'ts-jest reads the whole program where one file at a time is not enough' '
	use_fixture lingering-state && rm test/* && use_ts_jest && put src/day.d.ts "declare const enum Day { Hours = 24 }" &&
	passing ambient "expect(hours(1)).toBe(Day.Hours);" && run_all >"$results" && repeats ambient 2 && holds .run.exact one'

check 'node:test runs the whole gate, in ES modules and in CommonJS' '
	put package.json "{\"scripts\": {\"test\": \"node --test\"}}" &&
	put sum.mjs "const seen = {}; export function sum(a, b) { return (seen[a] ??= a + b); }" &&
	put half.cjs "exports.half = (n) => n / 2;" &&
	put sum.test.mjs "import assert from \"node:assert/strict\"; import { describe, it } from \"node:test\";
import { sum } from \"./sum.mjs\"; describe(\"sum\", () => { it(\"adds\", () => { assert.equal(sum(1, 2), 3); }); });" &&
	put half.test.cjs "const assert = require(\"node:assert\"); const test = require(\"node:test\");
const { half } = require(\"./half.cjs\"); test(\"half\", async (t) => { await t.test(\"of 8\", () => assert.equal(half(8), 4)); });" &&
	gate sum.test.mjs half.test.cjs >"$scratch/out" &&
	holds ".verdict.outcome == \"survived\" and .compile.applicable == false and .mutation.killed > 1" "$scratch/out"'

finish
