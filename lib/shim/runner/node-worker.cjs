// Runs one file under node:test, once per round: node node-worker.cjs FILE
"use strict";

const Module = /** @type {any} */ (require("node:module"));
const { clearTimeout, setTimeout } = require("node:timers");
const { pathToFileURL } = require("node:url");
const { api, collect, declared, real } = require("./node-collector.cjs");
const { Probe } = require("./probe.cjs");

/** @typedef {import("./node-collector.cjs").Declared} Declared */

// Node has no limit of its own, and ends in silence if nothing is left to wait for.
const DEFAULT_TIMEOUT_MS = 30_000;
const LINGER_MS = 500;

process.argv.splice(1, 1);
const testFile = process.argv[1];
const probe = new Probe({ scope: globalThis, testFile, countAssertions: () => 0 });

/**
 * Call a test's or a hook's body, in promise or callback style, and note how it fails.
 * @param {Declared} item
 * @param {any} context
 */
async function callBody({ body, options }, context) {
  const limit = probe.round.timeout_ms || Number(options.timeout ?? DEFAULT_TIMEOUT_MS);
  let timer;
  try {
    await new Promise((resolve, reject) => {
      const late = () => reject(new Error(`test timed out after ${limit}ms`));
      const done = (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined));
      if (Number.isFinite(limit)) timer = setTimeout(late, limit);
      const result = Promise.resolve(body?.call(context, context, done));
      result.then((body?.length ?? 0) < 2 ? resolve : undefined, reject);
    });
  } catch (error) {
    probe.noteError(error);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Hand a subtest or a hook to Node. What fails in it counts against the test that is running.
 * @param {any} owner node:test, or a test's context
 * @param {Declared} item
 */
function declareInner(owner, item) {
  if (item.kind === "describe") return owner.describe(item.name, item.options, item.body);
  /** @param {any} context */
  const body = (context) => callBody(item, watched(context));
  if (item.kind !== "test") return owner[item.kind](body, item.options);
  return owner.test(item.name, { ...item.options, skip: isLeftOut(item) }, body);
}

/** @param {any} context */
function watched(context) {
  if (typeof context?.test !== "function" || Object.hasOwn(context, "test")) return context;
  const own = { test: context.test.bind(context) };
  context.test = (/** @type {unknown[]} */ ...args) => declareInner(own, declared("test", args));
  return context;
}

/** @param {Declared} item */
function isLeftOut({ options }) {
  return Boolean(options.skip || options.todo);
}

/**
 * @param {Declared} item
 * @param {number} index
 */
function declareTest(item, index) {
  const options = { ...item.options, skip: isLeftOut(item), concurrency: 1 };
  real.test(item.name, options, async (/** @type {any} */ context) => {
    if (probe.shouldSkip(index)) return;
    let skipped = false;
    for (const name of ["skip", "todo"]) context[name] = () => (skipped = true);
    probe.testStarted(index);
    try {
      await callBody(item, watched(context));
    } finally {
      // After the hooks and subtests that the body added.
      context.after(() => probe.testEnded(skipped));
    }
  });
}

/**
 * Number the tests in the order written.
 * @param {Declared} suite
 * @param {string[]} above
 * @returns {() => void} hands the suite to Node, in the round's order
 */
function arrange(suite, above) {
  const hooks = suite.children.filter(({ kind }) => kind !== "test" && kind !== "describe");
  const members = suite.children
    .filter((item) => !hooks.includes(item))
    .map((item) => {
      if (item.kind === "describe") return arrange(item, [...above, item.name]);
      const index = probe.addTest([...above, item.name].join(" > "));
      return () => declareTest(item, index);
    });
  if (probe.round.reversed) members.reverse();
  return () => {
    real.describe(suite.name, { skip: isLeftOut(suite) }, () => {
      for (const hook of hooks) declareInner(real, hook);
      for (const declare of members) declare();
    });
  };
}

/** @param {number} round */
async function runRound(round) {
  for (const file of Object.keys(require.cache)) {
    if (!file.includes("/node_modules/") && !file.startsWith(__dirname)) delete require.cache[file];
  }
  const file = await collect(
    () => import(`${pathToFileURL(testFile)}?sidecrew-round=${round}`),
    (kind, args) => declareInner(real, declared(kind, args)),
  );
  arrange(file, [])();
  await new Promise((resolve) => real.test("end of round", () => resolve(undefined)));
}

function redirectNodeTest() {
  const load = Module._load;
  Module._load = (/** @type {string} */ name, /** @type {unknown[]} */ ...rest) =>
    name === "node:test" ? api : load.call(Module, name, ...rest);
  Module.register("./node-hooks.mjs", pathToFileURL(__filename));
}

async function main() {
  // Taken first: a test may replace it.
  const exit = process.exit.bind(process);
  redirectNodeTest();
  // Node adds its own listeners for unhandled errors with the first test.
  await new Promise((resolve) => real.test("start", () => resolve(undefined)));
  probe.watch();
  probe.catchUnhandled();
  for (let round = 1; probe.nextRound(); round++) {
    probe.beginRound();
    await runRound(round).catch((error) => probe.noteError(error));
    real.mock.reset();
    await probe.endRound();
  }
  // Node sets the exit status once nothing is left to do, which an open handle would put off.
  setTimeout(() => exit(), LINGER_MS).unref();
}

process.setSourceMapsEnabled(true);
main();
