// Jest's `testRunner`: calls jest-circus once per round in one test environment. Between rounds the
// project's modules are dropped and installed ones kept, since loading those costs most.
"use strict";

const { EventEmitter } = require("node:events");
const { Probe } = require("./probe.cjs");

const RETRY_TIMES = Symbol.for("RETRY_TIMES");
const MATCHERS = Symbol.for("$$jest-matchers-object");

/** @type {{ circus: (...args: unknown[]) => Promise<any>, shortcuts: boolean }} */
let prepared;

/**
 * Number the tests, and make them run one at a time, so that whatever happens can be put down to
 * one of them.
 * @param {Probe} probe
 * @param {any} block
 * @param {Map<any, number>} indexes
 * @param {string[]} above
 */
function arrange(probe, block, indexes, above = []) {
  for (const child of block.children) {
    const names = [...above, child.name];
    child.concurrent = false;
    if (child.children) arrange(probe, child, indexes, names);
    else indexes.set(child, probe.addTest(names.join(" > ")));
  }
  if (probe.round.reversed) block.children.reverse();
}

/** Passes jest-circus's events on to the probe. */
class Listener {
  /** @type {any} */
  state;
  indexes = new Map();
  /** Errors of the running test that were noted as they happened, before Jest reworded them. */
  noted = 0;
  ownTimeout = 0;

  /**
   * @param {Probe} probe
   * @param {any} scope
   */
  constructor(probe, scope) {
    this.probe = probe;
    this.scope = scope;
  }

  /**
   * @param {any} event
   * @param {any} state
   */
  handle(event, state) {
    switch (event.name) {
      case "setup":
        this.state = state;
        this.ownTimeout = state.testTimeout;
        return this.probe.watch();
      case "run_start":
        state.testTimeout = this.probe.round.timeout_ms || state.testTimeout;
        this.scope[RETRY_TIMES] = 0;
        return arrange(this.probe, state.rootDescribeBlock, this.indexes);
      case "test_start":
        return this.testStarted(event.test);
      case "error":
      case "hook_failure":
      case "test_fn_failure":
        this.noted++;
        return this.probe.noteError(event.error);
      case "test_done":
        // Snapshots and assertion counts fail without throwing.
        for (const error of event.test.errors.slice(this.noted)) {
          this.probe.noteError(Array.isArray(error) ? error[0] : error);
        }
        return this.probe.testEnded(false);
      case "teardown":
        // jest-circus has had the process's listeners to itself until now.
        return this.probe.catchUnhandled();
      case "test_skip":
      case "test_todo":
        return this.probe.testEnded(true);
    }
  }

  /** @param {any} test */
  testStarted(test) {
    const index = this.indexes.get(test);
    if (this.probe.shouldSkip(index)) test.mode = "skip";
    this.noted = 0;
    this.probe.testStarted(index);
  }

  forgetRound() {
    const root = this.state?.rootDescribeBlock;
    if (!root) return;
    Object.assign(root, { children: [], hooks: [], tests: [] });
    Object.assign(this.state, {
      currentDescribeBlock: root,
      currentlyRunningTest: null, // a skipped test stays there
      hasFocusedTests: false,
      hasStarted: false,
      parentProcess: new EventEmitter(), // it has no handlers left to put back
      testTimeout: this.ownTimeout,
      unhandledErrors: [],
    });
    this.indexes.clear();
  }
}

/**
 * jest-circus adds its event handlers again each time that it is initialised, so do that once.
 * @param {any} runtime
 */
function initialiseOnce(runtime) {
  const load = runtime.requireInternalModule.bind(runtime);
  /** @type {any} */
  let first;
  runtime.requireInternalModule = (/** @type {string[]} */ ...args) => {
    const module = load(...args);
    if (args[1] || !args[0].endsWith("jestAdapterInit.js")) return module;
    /** @param {unknown} options */
    const initialize = async (options) => {
      first?.snapshotState.clear();
      first ??= await module.initialize(options);
      first.snapshotState.save = () => ({ deleted: false, saved: false });
      return first;
    };
    return { ...module, initialize };
  };
}

/**
 * @param {any} runtime
 * @param {any} config
 */
async function reloadProject(runtime, config) {
  /** @type {Map<string, unknown>} */
  const registry = runtime._moduleRegistry ?? runtime.registries?.moduleRegistry ?? new Map();
  const installed = [...registry].filter(([file]) => file.includes("/node_modules/"));
  runtime.enterTestCode?.(); // Jest 30 refuses to load a module between tests
  runtime.resetModules();
  for (const [file, module] of installed) registry.set(file, module);
  for (const file of config.setupFiles) {
    const esm = runtime.unstable_shouldLoadAsEsm(file);
    const setUp = esm ? await runtime.unstable_importModule(file) : runtime.requireModule(file);
    if (typeof setUp === "function") await setUp();
  }
}

/**
 * @param {any} globalConfig
 * @param {any} config
 * @param {any} environment
 * @param {any} runtime
 * @param {string} testFile
 * @returns {Promise<any>} the result of the first round
 */
async function runRounds(globalConfig, config, environment, runtime, testFile) {
  const scope = environment.global;
  const countAssertions = () => scope[MATCHERS]?.state.assertionCalls ?? 0;
  const probe = new Probe({ scope, testFile, countAssertions, shortcuts: prepared.shortcuts });
  const listener = new Listener(probe, scope);
  const ownHandler = environment.handleTestEvent?.bind(environment);
  /** @type {Promise<any> | undefined} */
  let first;

  environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
    listener.handle(event, state);
    return ownHandler?.(event, state);
  };
  initialiseOnce(runtime);
  probe.catchUnhandled();
  while (probe.nextRound()) {
    probe.beginRound();
    if (first) probe.packageHooks.addAgain();
    const round = (first ? reloadProject(runtime, config) : Promise.resolve()).then(() =>
      prepared.circus(globalConfig, config, environment, runtime, testFile),
    );
    first ??= round;
    await round.catch((error) => probe.noteError(error));
    runtime.restoreAllMocks();
    environment.fakeTimersModern?.useRealTimers();
    listener.forgetRound();
    await probe.endRound();
  }
  return first ?? Promise.reject(new Error("no round was run"));
}

/** @param {typeof prepared} next what the next test file is run with */
runRounds.prepare = (next) => {
  prepared = next;
};

module.exports = runRounds;
