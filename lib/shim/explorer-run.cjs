// Plays one script, on the original code or under a mutant, and shows what came of it.
"use strict";

const { tagOf } = require("./explorer-snapshot.cjs");

/**
 * @typedef {object} Step
 * @property {string} [code] An expression.
 * @property {number} [wait] Milliseconds to let pass, in place of code.
 * @property {string} [binds] "$subject" or "$result".
 * @property {boolean} [detached] Do not wait for a promise.
 *
 * @typedef {"plain" | "drained" | "awaited" | "timed" | "detached"} Manner
 * @typedef {{manner: Manner, value?: unknown, threw?: boolean}} Ending
 * @typedef {import("./explorer-world.cjs").World} World
 *
 * @typedef {object} Stage
 * @property {World} world
 * @property {() => Promise<void>} turn Lets the event loop go round once.
 * @property {<T>(work: () => T) => T} guard Runs work, perhaps under a watchdog.
 */

const MAX_YIELDS = 30;
const MAX_TIMERS = 50;
const IDLE_TURNS = 3;

/** @param {any} value */
const isIterator = (value) => /^Generator$| Iterator$/.test(tagOf(value));

/** @param {Iterable<unknown>} iterator */
function drain(iterator) {
  const items = [];
  for (const item of iterator) if (items.push(item) > MAX_YIELDS) return undefined;
  return items;
}

/**
 * Wait for a promise, running timers if that is allowed and needed.
 * @param {Stage} stage @param {PromiseLike<unknown>} promise @param {boolean} mayRunTimers
 * @returns {Promise<Ending>}
 */
async function settle(stage, promise, mayRunTimers) {
  /** @type {{value: unknown, threw?: boolean} | undefined} */
  let ending;
  let fired = 0;
  promise.then(
    (value) => (ending = { value }),
    (value) => (ending = { value, threw: true }),
  );
  for (let i = 0; i < 8 && !ending; i++) await undefined;
  for (let idle = 0; !ending && idle < IDLE_TURNS; idle++) {
    await stage.turn();
    if (ending || !mayRunTimers || fired === MAX_TIMERS || !stage.world.fire()) continue;
    fired++;
    idle = -1;
  }
  // A test runs all timers, not just those that the promise waits for.
  while (ending && fired && fired++ < MAX_TIMERS && stage.world.fire()) await stage.turn();
  return ending ? { ...ending, manner: fired ? "timed" : "awaited" } : { manner: "detached" };
}

/** @param {Stage} stage @param {number} milliseconds */
async function pass({ world, turn }, milliseconds) {
  const until = world.use("timers", world.elapsed + milliseconds);
  await turn();
  for (let fired = 0; world.fire(until); fired++) {
    if (fired === MAX_TIMERS) throw new RangeError("too many timers");
    await turn();
  }
  world.elapsed = until;
}

/**
 * @param {Stage} stage @param {Step} step @param {() => any} evaluate
 * @param {Manner} [manner] How the original ended, which the test will expect.
 * @returns {Ending | Promise<Ending>}
 */
function take(stage, step, evaluate, manner) {
  /** @type {(value: unknown) => Ending} */
  const thrown = (value) => ({ manner: "plain", value, threw: true });
  if (step.wait !== undefined)
    return pass(stage, step.wait).then(() => ({ manner: "detached" }), thrown);
  try {
    const value = stage.guard(evaluate);
    if (manner === "drained" || (!manner && isIterator(value))) {
      const items = stage.guard(() => drain(value));
      return items ? { manner: "drained", value: items } : { manner: "detached" };
    }
    if (typeof value?.then !== "function") return { manner: "plain", value };
    if (!step.detached && manner !== "detached" && manner !== "plain")
      return settle(stage, value, manner !== "awaited");
    return { manner: manner ?? "detached", value };
  } catch (error) {
    return thrown(error);
  }
}

/** The values that a script holds on to, so that they can be looked at afterwards. */
class Holdings {
  constructor() {
    /** @type {Map<number, unknown>} */
    this.values = new Map();
    /** @type {Map<number, unknown[][]>} */
    this.calls = new Map();
    /** @type {((index: number, value: unknown) => void) | undefined} */
    this.onHold = undefined;
  }

  /** @param {number} index @param {unknown} value */
  hold(index, value) {
    if (!this.values.has(index)) {
      this.values.set(index, value);
      this.onHold?.(index, value);
    }
    return this.values.get(index);
  }

  /** @param {number} index @param {(...args: unknown[]) => unknown} answer */
  spy(index, answer) {
    if (!this.calls.has(index)) {
      /** @type {unknown[][]} */
      const calls = [];
      this.calls.set(index, calls);
      this.values.set(index, (/** @type {unknown[]} */ ...args) => {
        calls.push(args);
        return answer(...args);
      });
    }
    return this.values.get(index);
  }
}

module.exports = { take, Holdings };
