// A Vitest runner that passes over its file once per round, with modules and mocks reset between.
"use strict";

const { Probe } = require("./probe.cjs");

/** Hooks that Vitest wraps in a call to its parent process. */
const REPORTING_HOOKS = ["onTaskUpdate", "onCollected", "onCollectStart"];

/**
 * @param {any} suite
 * @param {(task: any, names: string[]) => void} visit
 * @param {string[]} above
 */
function eachTask(suite, visit, above = []) {
  for (const task of suite.tasks ?? []) {
    visit(task, [...above, task.name]);
    eachTask(task, visit, [...above, task.name]);
  }
}

/**
 * Number the tests, and make them run once each and one at a time, so that whatever happens can be
 * put down to one of them.
 * @param {Probe} probe
 * @param {any} file
 * @returns {Map<any, number>}
 */
function arrange(probe, file) {
  const indexes = new Map();
  const suites = [file];
  eachTask(file, (task, names) => {
    Object.assign(task, { concurrent: false, shuffle: false, retry: 0 });
    if (task.tasks) suites.push(task);
    else indexes.set(task, probe.addTest(names.join(" > ")));
  });
  if (probe.round.reversed) for (const suite of suites) suite.tasks.reverse();
  return indexes;
}

/**
 * A file with no tests shows as that in the report, and needs no error too.
 * @param {any[]} files
 */
function errorsOutsideTests(files) {
  /** @type {any[]} */
  const errors = [];
  eachTask({ tasks: files }, (task) => task.tasks && errors.push(...(task.result?.errors ?? [])));
  return errors.filter((error) => !String(error?.message).startsWith("No test suite found in"));
}

/**
 * Vitest does some of this between files, but not in every version and pool.
 * @param {any} worker
 * @param {any} loader
 * @param {any} vi
 */
function forgetRound(worker, loader, vi) {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  vi.resetConfig();
  vi.restoreAllMocks();
  vi.resetModules();
  loader.mocker?.reset?.();
  worker.mockMap?.clear();
  for (const id of [...(worker.moduleCache?.keys() ?? [])]) {
    if (id.startsWith("mock:")) worker.moduleCache.delete(id);
  }
}

/**
 * A matcher after `.resolves` or `.rejects` fails later, with no frame of the test on its stack.
 * @param {any} chai
 * @returns {{ last?: Error }} made where the latest of those was read
 */
function watchAwaited(chai) {
  /** @type {{ last?: Error }} */
  const awaited = {};
  for (const name of ["resolves", "rejects"]) {
    const read = Object.getOwnPropertyDescriptor(chai.Assertion.prototype, name)?.get;
    if (!read) continue;
    Object.defineProperty(chai.Assertion.prototype, name, {
      get() {
        awaited.last = new Error(name);
        return read.call(this);
      },
    });
  }
  return awaited;
}

/**
 * @param {any} Base the runner that the project would have used
 * @param {any} vitest what the "vitest" module exports
 * @param {(files: unknown[], runner: unknown) => Promise<unknown>} [startTests] up to Vitest 3
 */
function probedRunner(Base, { vi, expect, chai }, startTests) {
  const worker = /** @type {any} */ (globalThis).__vitest_worker__;
  const [entry] = worker.ctx.files;
  const probe = new Probe({
    scope: globalThis,
    testFile: entry.filepath ?? entry,
    countAssertions: () => expect.getState().assertionCalls ?? 0,
  });
  const awaited = watchAwaited(chai);
  let indexes = new Map();
  let rounds = 0;
  let roundWithHooks = 1;
  let open = true;

  return class extends Base {
    /** @param {string[]} paths */
    async onBeforeCollect(paths) {
      if (rounds++ === 0) {
        probe.watch();
        probe.catchUnhandled();
        open = probe.nextRound();
        // The parent keeps these in more places than its configuration.
        Object.assign(this.config, { testNamePattern: undefined, tagsFilter: undefined });
        this.ownTimeouts = {
          testTimeout: this.config.testTimeout,
          hookTimeout: this.config.hookTimeout,
        };
      } else {
        // The parent's word is about the first round, and telling it of the others only costs time.
        for (const hook of REPORTING_HOOKS) this[hook] = Base.prototype[hook];
      }
      if (!open) return;
      const limit = probe.round.timeout_ms;
      Object.assign(
        this.config,
        limit ? { testTimeout: limit, hookTimeout: limit } : this.ownTimeouts,
      );
      probe.beginRound();
      await super.onBeforeCollect?.(paths);
    }

    /** @param {unknown[]} args */
    importFile(...args) {
      if (open && roundWithHooks < rounds) probe.packageHooks.addAgain();
      roundWithHooks = rounds;
      return open ? super.importFile(...args) : undefined;
    }

    /** @param {any[]} files */
    async onBeforeRunFiles(files) {
      if (open) indexes = arrange(probe, files[0]);
      await super.onBeforeRunFiles?.(files);
    }

    /** @param {any} test */
    async onBeforeRunTask(test) {
      if (probe.shouldSkip(indexes.get(test))) test.mode = "skip";
      await super.onBeforeRunTask?.(test);
      if (test.mode === "run") probe.testStarted(indexes.get(test));
    }

    /** @param {any} test */
    async onAfterRunTask(test) {
      for (const error of test.result?.errors ?? []) probe.noteError(error, awaited.last);
      awaited.last = undefined;
      probe.testEnded(test.result?.state !== "pass");
      await super.onAfterRunTask?.(test);
    }

    /** @param {any} suite */
    async onAfterRunSuite(suite) {
      // Saving would write new inline snapshots into the test file.
      if ("filepath" in suite) {
        const state = expect.getState().snapshotState;
        if (state) state.save = async () => ({ deleted: false, saved: false });
      }
      await super.onAfterRunSuite?.(suite);
    }

    /** @param {any[]} files */
    async onAfterRunFiles(files) {
      await super.onAfterRunFiles?.(files);
      if (!open) return;
      probe.testEnded(true);
      for (const error of errorsOutsideTests(files)) probe.noteError(error);
      forgetRound(worker, this.moduleRunner ?? this.__vitest_executor, vi);
      await probe.endRound();
      if (!probe.nextRound()) return;
      // Later versions keep startTests to themselves, but walk this very list.
      if (startTests) await startTests([entry], this);
      else worker.ctx.files.push(entry);
    }
  };
}

module.exports = { probedRunner };
