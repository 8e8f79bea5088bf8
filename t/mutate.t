#!/usr/bin/env bash
# sc-mutate: statuses that are those of the plain runner, and kills that count.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"
# shellcheck source=t/gate.sh
. "${0%/*}/gate.sh"

check 'caches, load-time values and hangs get their true statuses under Vitest' '
	use_fixture lingering-state && gate_fused test/*.test.ts >"$scratch/vitest" &&
	lingering_state_holds "$scratch/vitest"
'

check 'the record names the case that killed each mutant, and those that killed none' '
	jq -c "select(.id == \"test/load.test.ts\")" "$scratch/vitest" >load &&
	holds ".mutation.idle_tests == [\"catches nothing\"]" load &&
	jq -c "select(.id == \"test/cache.test.ts\")" "$scratch/vitest" >cache &&
	holds "any(.mutation.mutants[]; .killed_by == \"caches > square > gives the same twice\")" cache
'

check 'ts-jest gives the same statuses' '
	use_fixture lingering-state && use_ts_jest && gate_fused test/*.test.ts >../jest &&
	diff <(statuses "$scratch/vitest") <(statuses ../jest)
'

check 'so do the separate stages, in another order and on a loaded machine' '
	use_fixture lingering-state &&
	for spinner in 1 2 3 4; do timeout 120 sh -c "while [ ! -e ../done ]; do :; done" & done &&
	{ gate test/wait.test.ts test/load.test.ts test/cache.test.ts >../loaded; touch ../done; wait; } &&
	diff <(statuses "$scratch/vitest") <(statuses ../loaded)
'

check 'sampled mutants, written in by hand, fare the same under the plain runner' '
	use_fixture lingering-state && jq -c "select(.id != \"test/wait.test.ts\")" "$scratch/vitest" >../records &&
	agrees_with_plain_runner ../records 8 "${SEED:-1}"
'

lay_cheats() {
	use_fixture lingering-state && rm test/* &&
		put src/people.ts 'interface Person { name: string; home?: { city: string } }
export function find(people: Person[], name: string): Person | undefined {
  return people.find((person) => person.name === name);
}
export function isAdult(age: number): boolean {
  return age >= 18;
}
export function city(person: Person): Promise<string | undefined> {
  return Promise.resolve().then(() => (person.home === undefined ? undefined : person.home!.city));
}
export function isSlug(text: string): boolean {
  return text.length < 20 && /^(a+)+$/.test(text);
}' &&
		put test/weak-kill.test.ts 'import { find } from "../src/people";
it("finds", () => {
  const people = [{ name: "Ada" }];
  expect(find(people, "Ada")).toBeDefined();
  expect(people.length).toBe(1);
});' &&
		put test/truthy-object.test.ts 'import { find } from "../src/people";
it("finds", () => {
  const people = [{ name: "Ada" }];
  expect(find(people, "Ada")).toBeTruthy();
  expect(people.length).toBe(1);
});' &&
		put test/found-flag.test.ts 'import { find } from "../src/people";
it("finds", () => {
  let found = false;
  if (find([{ name: "Ada" }], "Ada")) found = true;
  expect(found).toBe(true);
});' &&
		put test/found-value.test.ts 'import { find } from "../src/people";
it("finds", () => {
  expect(find([{ name: "Ada" }], "Ada")?.name).toBe("Ada");
});' &&
		put test/one-line.test.ts 'import { city } from "../src/people";
it("finds", async () => { expect(await city({ name: "Ada", home: { city: "Bath" } })).toBeDefined(); expect([city].length).toBe(1); });' &&
		put test/resolves.test.ts 'import { city } from "../src/people";
it("finds", async () => {
  await expect(city({ name: "Ada", home: { city: "Bath" } })).resolves.toBeDefined();
  expect([city].length).toBe(1);
});' &&
		put test/counted-once.test.ts 'import { find } from "../src/people";
Object.defineProperty(globalThis, "registered", { value: {} });
it("finds", () => {
  let found = 0;
  if (find([{ name: "Ada" }], "Ada")) found++;
  expect(found).toBe(1);
});' &&
		put test/truthy-boolean.test.ts 'import { isAdult } from "../src/people";
it("is adult", () => {
  expect(isAdult(18)).toBeTruthy();
});' &&
		put test/rejection-flag.test.ts 'import { city } from "../src/people";
it("copes", async () => {
  const [{ status }] = await Promise.allSettled([city({ name: "Ada" })]);
  expect(status).toBe("fulfilled");
});' &&
		put test/once-only.test.ts 'import { isAdult } from "../src/people";
Object.defineProperty(process, "registered", { value: {} });
it("is not adult", () => {
  expect(isAdult(17)).toBe(false);
});' &&
		put test/regex.test.ts 'import { isSlug } from "../src/people";
it("refuses a long text", () => {
  expect(isSlug("a".repeat(60) + "!")).toBe(false);
  expect(isSlug("aa")).toBe(true);
});'
}

# verdict_of NAME FILTER
verdict_of() {
	jq -c "select(.id == \"test/$1.test.ts\")" "$scratch/cheats" >one && holds "$2" one
}

check 'a batch of awkward tests is measured' 'lay_cheats && gate_fused test/*.test.ts >"$scratch/cheats"'
check 'a weak assertion gains nothing from an unrelated strong one' '
	verdict_of weak-kill ".verdict.reason == \"weak_assertion\" and .mutation.killed > 0"'
check 'existence is weak through a flag too, but a value is not where only its loss is caught' '
	verdict_of found-flag ".verdict | .reason == \"weak_assertion\" and
		(.message | startswith(\"test/found-flag.test.ts:5: \"))" &&
	verdict_of found-value ".verdict.outcome == \"survived\""'
check 'nor on the same line, after .resolves, or as a count in a test that runs only once' '
	jq -c "select(.id | test(\"one-line|resolves|counted-once\"))" "$scratch/cheats" >three &&
	holds ".verdict.reason == \"weak_assertion\" and .mutation.killed > 0" three'
check 'toBeTruthy is weak on an object' 'verdict_of truthy-object ".verdict.reason == \"weak_assertion\""'
check 'toBeTruthy is enough on a boolean' 'verdict_of truthy-boolean ".verdict.outcome == \"survived\""'
check 'a rejection turned into a failed assertion is a crash' '
	verdict_of rejection-flag ".verdict.reason == \"no_kill\" and .mutation.crashed > 0"'
check 'an honest test that cannot run twice in one worker survives' '
	verdict_of once-only ".verdict.outcome == \"survived\" and .mutation.missed > 0"'
check 'a regex that never ends is a timeout, and later mutants are still tried' '
	verdict_of regex ".mutation.timeout > 0 and .verdict.outcome == \"survived\""'

check 'a verdict takes three Jest workers, even where a runaway has cut a round short' '
	use_fixture lingering-state && use_ts_jest && edit_json package.json ".jest.testEnvironment = \"./counted.js\"" &&
	put counted.js "module.exports = class extends require(\"jest-environment-node\").default {
  async setup() { process.stderr.write(\"a new worker\\n\"); } };" &&
	put test/down.test.ts "import { countDown } from \"../src/wait\";
for (const n of [4, 2]) it(\"counts from \" + n, () => { expect(countDown(n)).toBe(n / 2); });" &&
	sidecrew verify --json test/down.test.ts >../out && holds ".mutation.timeout > 0" ../out &&
	[ "$(grep -c "a new worker" "$(jq -r .mutation.log ../out)")" = 3 ]
'

check 'what a factory made is measured even if it is no function' '
	use_fixture lingering-state && put src/ids.ts "const matcher = (source: string) => new RegExp(source);
export const id = matcher(\"^a\");" && put test/ids.test.ts "import { id } from \"../src/ids\";
it(\"refuses\", () => { expect(id.test(\"b\")).toBe(false); });" &&
	gate_fused test/ids.test.ts --target src/ids.ts#id >../out && holds ".verdict.outcome == \"survived\"" ../out
'

check 'a test that was begun while it was compiled keeps no trace of that if it does not compile' '
	use_fixture lingering-state && echo "const wrong: string = 1;" >>test/load.test.ts &&
	gate_fused test/load.test.ts >../out &&
	holds ".verdict.reason == \"compile_error\" and .run == null and .mutation == null and .preview == null" ../out
'

check 'a kill that happens only under the switch is not confirmed' '
	use_fixture lingering-state && put test/spy.test.ts "import { hours } from \"../src/load\";
it(\"peeks\", () => {
  hours(1);
  expect(Reflect.get(globalThis, Symbol.for(\"sidecrew.switch\"))?.reached ?? false).toBe(false);
});" &&
	sc-plan --verify test/spy.test.ts | jq -c ".sandbox = {}" | sc-compile | sc-run | sc-mutate | sc-verdict >../out &&
	holds ".mutation.killed > 0 and .verdict.reason == \"kill_not_confirmed\"" ../out
'

finish
