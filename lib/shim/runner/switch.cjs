// The object that switched source calls (lib/mutant/mutant.h). It counts; it judges nothing.
"use strict";

const { inspect, types } = require("node:util");
const { decoyOf } = require("./decoy.cjs");

const MAX_NOTED = 200;

/** What the targets did during one test, or outside all tests. */
class Trace {
  /** @type {Set<number>} */
  entered = new Set();
  /** How many assertions came before each throw. @type {number[]} */
  throws = [];
  /** @type {[Promise<unknown>, number][]} */
  promises = [];
  /** Calls that gave no result: null, undefined or an error. */
  blanks = 0;

  toJSON() {
    // A handler would hide an unhandled rejection; inspecting leaves the promise as it is.
    const rejected = this.promises.filter(([promise]) =>
      /^[^{]*\{\s*<rejected>/.test(inspect(promise, { depth: 0, customInspect: false })),
    );
    const throws = [...this.throws, ...rejected.map(([, position]) => position)];
    throws.sort((a, b) => a - b);
    return { entered: [...this.entered], throws, blanks: this.blanks };
  }
}

class Switch {
  active = 0;
  reached = false;
  /** @type {Set<number>} */
  covered = new Set();
  /** @type {Set<number>} */
  loadedTargets = new Set();
  /** @type {number[]} */
  calls = [];
  ticks = 0;
  tickLimit = Infinity;
  ranAway = false;
  trace = new Trace();
  /** @type {{ target: number, blank: boolean } | undefined} whose results to replace, and how */
  replaced;
  /** @type {unknown} */
  #lastThrown;
  #countAssertions;

  /** @param {() => number} countAssertions */
  constructor(countAssertions) {
    this.#countAssertions = countAssertions;
  }

  /**
   * @param {number} id
   * @param {number} [tickLimit]
   */
  activate(id, tickLimit) {
    this.active = id;
    this.reached = false;
    this.covered = new Set();
    this.ticks = 0;
    this.tickLimit = tickLimit || Infinity;
    this.ranAway = false;
  }

  /** @param {number} id */
  on(id) {
    if (this.active === 0) this.covered.add(id);
    if (id !== this.active) return false;
    this.reached = true;
    return true;
  }

  /** @param {number} target */
  enter(target) {
    this.calls[target] = (this.calls[target] ?? 0) + 1;
    this.trace.entered.add(target);
    this.trace.blanks++;
    this.tick();
  }

  /** Once past the limit it throws every time, so that no catch clause keeps a runaway going. */
  tick() {
    if (++this.ticks <= this.tickLimit) return;
    this.ranAway = true;
    throw new Error("the mutant ran away");
  }

  /**
   * @param {number} _target
   * @param {unknown} error
   */
  threw(_target, error) {
    // One error passes through every level of a recursion.
    const again = error === this.#lastThrown && typeof error === "object";
    this.#lastThrown = error;
    if (!again && this.trace.throws.length < MAX_NOTED) {
      this.trace.throws.push(this.#countAssertions());
    }
  }

  /**
   * @param {number} target
   * @param {unknown} value
   */
  returned(target, value) {
    if (this.replaced?.target === target) value = this.replaced.blank ? undefined : decoyOf(value);
    if (value !== undefined && value !== null) this.trace.blanks--;
    if (typeof value === "object" && this.trace.promises.length < MAX_NOTED) {
      if (types.isPromise(value)) this.trace.promises.push([value, this.#countAssertions()]);
    }
    return value;
  }

  /** @param {number} target */
  loaded(target) {
    this.loadedTargets.add(target);
  }
}

module.exports = { Switch, Trace };
