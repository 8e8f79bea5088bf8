// The part of a session that lives inside a worker, whatever the runner. It takes rounds from the C
// side, sets each one up, notes what happens, and reports. A runner's own shim tells it when tests
// start and end.
"use strict";

const { performance } = require("node:perf_hooks");
const { setImmediate } = require("node:timers");
const { moveClock, moveLocale, moveZone, pinnedByProject } = require("./elsewhere.cjs");
const { describeFailure } = require("./failure.cjs");
const { PackageHooks } = require("./hooks.cjs");
const { openLink } = require("./link.cjs");
const { Patches } = require("./patches.cjs");
const { Switch, Trace } = require("./switch.cjs");
const { starvedMs, watchRandomness, watchTimers } = require("./watch.cjs");

/**
 * @typedef {import("./failure.cjs").Failure} Failure
 *
 * @typedef {object} Round see Round in lib/toolchain/session.h
 * @property {number} mutant
 * @property {number} tick_limit
 * @property {number} timeout_ms
 * @property {number[]} [only]
 * @property {boolean} bail
 * @property {boolean} reversed
 * @property {number} days_on
 * @property {string | null} zone
 * @property {string | null} locale
 * @property {boolean} dialogue
 * @property {{ target: number, blank: boolean }} [replaced]
 *
 * @typedef {object} TestReport
 * @property {string} name
 * @property {"passed" | "failed" | "skipped"} state
 * @property {Failure[]} errors in the order that they happened
 * @property {Trace} [trace] {entered: targets, throws: assertions before each, blanks}
 * @property {number} [ms]
 * @property {number} [starved_ms] how much of that it waited for a processor
 * @property {boolean} [stalled] it spent its time waiting, with no timer left to end the wait
 *
 * @typedef {object} Report
 * @property {"report"} event
 * @property {TestReport[]} tests in the order written; their indexes are what Round.only names
 * @property {Failure[]} errors of imports and hooks, and those that nothing handled
 * @property {Trace} trace outside any test
 * @property {number[]} covered the mutants whose code ran, when none was on
 * @property {boolean} reached whether the code of the mutant that was on ran
 * @property {number[]} loaded targets
 * @property {number[]} calls by target
 * @property {number} ticks
 * @property {boolean} ran_away
 * @property {boolean} drew_random
 * @property {string} zone the time zone that was really in force, if another was asked for
 * @property {{ zone: boolean, locale: boolean }} pinned
 * @property {number} ms
 */

const SWITCH_KEY = Symbol.for("sidecrew.switch");
const UNHANDLED_EVENTS = ["uncaughtException", "unhandledRejection"];
const STALLED_BELOW_BUSY = 0.2;
const MAX_ERRORS = 5;
const now = performance.now.bind(performance);

class Probe {
  #link = openLink(process.env.SIDECREW_LINK ?? "");
  #forWorker = new Patches();
  #listeners = new Patches();
  #forRound = new Patches();
  #pinned = pinnedByProject();
  #outside = new Trace();
  #scope;
  #testFile;
  #countAssertions;
  #switch;
  #randomness = { drawn: false };
  /** @type {ReturnType<typeof watchTimers> | undefined} */
  #timers;
  /** @type {TestReport[]} */
  #tests = [];
  /** @type {Failure[]} */
  #errors = [];
  /** @type {{ test: TestReport, since: import("node:perf_hooks").EventLoopUtilization, starved: number } | null} */
  #running = null;
  #startedAt = 0;
  packageHooks = new PackageHooks();
  /** @type {Round} */
  round = /** @type {any} */ (null);

  /**
   * @param {object} worker
   * @param {any} worker.scope the tests' global object
   * @param {string} worker.testFile
   * @param {() => number} worker.countAssertions so far in the running test
   * @param {boolean} [worker.shortcuts] see session_takes_shortcuts()
   */
  constructor({ scope, testFile, countAssertions, shortcuts = false }) {
    this.#scope = scope;
    this.#testFile = testFile;
    this.#countAssertions = countAssertions;
    this.#switch = new Switch(countAssertions);
    this.#link.send({ event: "ready", shortcuts });
  }

  /** Call once the runner's own code has loaded, and before any of the project's. */
  watch() {
    this.#randomness = watchRandomness(this.#forWorker, this.#scope);
    this.#timers = watchTimers(this.#forWorker, this.#scope);
    this.packageHooks.watch(this.#forWorker, this.#scope);
  }

  /** Note the errors that nothing handles, unless a test listens for them itself. */
  catchUnhandled() {
    this.#listeners.undo();
    for (const event of UNHANDLED_EVENTS) {
      const runnersOwn = process.listenerCount(event);
      /** @param {unknown} error */
      const listener = (error) => {
        if (process.listenerCount(event) <= runnersOwn + 1) this.noteError(error);
      };
      process.on(event, listener);
      this.#listeners.later(() => process.off(event, listener));
    }
  }

  /** @returns {boolean} false when there are no more, and the worker should end */
  nextRound() {
    const message = this.#link.receive();
    if (message.end) {
      this.#forWorker.undo();
      this.#listeners.undo();
      this.#link.close();
      return false;
    }
    this.round = message;
    return true;
  }

  beginRound() {
    const { mutant, tick_limit, dialogue } = this.round;
    this.#tests = [];
    this.#errors = [];
    this.#switch = new Switch(this.#countAssertions);
    this.#switch.activate(mutant, tick_limit);
    this.#switch.replaced = this.round.replaced;
    this.#outside = this.#switch.trace;
    if (dialogue)
      Object.assign(this.#switch, { send: this.#link.send, receive: this.#link.receive });
    this.#forRound.set(this.#scope, SWITCH_KEY, this.#switch);
    this.#goElsewhere();
    this.#startedAt = now();
  }

  #goElsewhere() {
    const { days_on, zone, locale } = this.round;
    // Jest's fake timers start from the clock outside the tests' context.
    for (const scope of new Set([this.#scope, globalThis])) {
      if (days_on) moveClock(this.#forRound, scope, days_on);
    }
    if (zone && !this.#pinned.zone) moveZone(this.#forRound, zone);
    if (locale && !this.#pinned.locale) moveLocale(this.#forRound, this.#scope, locale);
  }

  /**
   * Call for each test in the order written, before any runs.
   * @param {string} name
   * @returns {number} its index
   */
  addTest(name) {
    return this.#tests.push({ name, state: "skipped", errors: [] }) - 1;
  }

  /** @param {number} index */
  shouldSkip(index) {
    const { only, bail } = this.round;
    /** @param {TestReport} test */
    const endsRound = ({ errors }) => (bail ? errors.length > 0 : errors[0]?.kind === "timeout");
    return this.#switch.ranAway || (only && !only.includes(index)) || this.#tests.some(endsRound);
  }

  /** @param {number} index */
  testStarted(index) {
    const test = this.#tests[index];
    test.trace = this.#switch.trace = new Trace();
    this.#running = { test, since: performance.eventLoopUtilization(), starved: starvedMs() };
  }

  /** @param {boolean} skipped */
  testEnded(skipped) {
    if (!this.#running) return;
    const { test, since, starved } = this.#running;
    const { active, idle, utilization } = performance.eventLoopUtilization(since);
    test.state = test.errors.length > 0 ? "failed" : skipped ? "skipped" : "passed";
    test.ms = Math.round(active + idle);
    if (test.errors.length > 0) test.starved_ms = Math.round(starvedMs() - starved);
    test.stalled = utilization < STALLED_BELOW_BUSY && this.#timers?.pending() === 0;
    this.#running = null;
    this.#switch.trace = this.#outside;
  }

  /**
   * It counts against the running test, or else against the file.
   * @param {unknown} error
   * @param {Error} [origin] see describeFailure()
   */
  noteError(error, origin) {
    const errors = this.#running?.test.errors ?? this.#errors;
    if (errors.length < MAX_ERRORS) errors.push(describeFailure(error, this.#testFile, origin));
  }

  /** Call when the runner has put its real timers back. */
  async endRound() {
    this.testEnded(true);
    // Node reports an unhandled rejection only once the current task has ended.
    await new Promise((resolve) => setImmediate(resolve));
    const report = this.#report();
    this.#timers?.clear();
    this.#forRound.undo();
    this.#link.send(report);
  }

  /** @returns {Report} */
  #report() {
    const { covered, reached, loadedTargets, calls, ticks, ranAway } = this.#switch;
    return {
      event: "report",
      tests: this.#tests,
      errors: this.#errors,
      trace: this.#outside,
      covered: [...covered],
      reached,
      loaded: [...loadedTargets],
      calls: Array.from(calls, (count) => count ?? 0),
      ticks,
      ran_away: ranAway,
      drew_random: this.#randomness.drawn,
      zone: this.round.zone ? new Intl.DateTimeFormat().resolvedOptions().timeZone : "",
      pinned: this.#pinned,
      ms: Math.round(now() - this.#startedAt),
    };
  }
}

module.exports = { Probe };
