// Drives Jest 27 to 30 in this process, with the project's own configuration. Each job gets a new
// test environment and module registry from jest-runner.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");
const worker = require("./jest-worker.cjs");

const LIST_OPTIONS = ["projects", "roots", "selectProjects", "setupFiles", "setupFilesAfterEnv"];

/** What decides how a run is shown or cut short, and never whether a test passes. */
const OVERRIDES = {
  bail: 0,
  collectCoverage: false,
  randomize: false,
  silent: true,
  testNamePattern: undefined,
  updateSnapshot: "new",
  watch: false,
  watchAll: false,
};

/**
 * Each of Jest's packages is loaded as the one before it would load it: pnpm allows nothing else.
 * @param {string} jestDir
 */
function loaders(jestDir) {
  /** @type {(from: NodeJS.Require, name: string) => NodeJS.Require} */
  const inside = (from, name) => createRequire(from.resolve(name));
  const jest = createRequire(path.join(jestDir, "package.json"));
  return { core: inside(jest, "@jest/core"), cli: () => inside(inside(jest, "jest-cli"), "yargs") };
}

/** @param {any} module */
function mainExport(module) {
  return module.default ?? module;
}

/**
 * sc-compile has checked the types, so ts-jest need not. Unless the session is exact it also emits
 * each file on its own, which spares it building the whole program.
 * @param {any} config
 * @param {boolean} exact
 */
function leanTsJest(config, exact) {
  const options = { diagnostics: false, ...(exact ? {} : { isolatedModules: true }) };
  /** @param {any[]} entry */
  const isTsJest = ([, transformer]) => transformer.includes("/ts-jest/");
  if (!config.transform.some(isTsJest)) return { lean: {}, shortcuts: false };
  const transform = config.transform.map((/** @type {any[]} */ entry) =>
    isTsJest(entry) ? [entry[0], entry[1], { ...entry[2], ...options }] : entry,
  );
  // Before version 29 its options live among the globals.
  const globals = { ...config.globals, "ts-jest": { ...config.globals?.["ts-jest"], ...options } };
  return { lean: { transform, globals }, shortcuts: !exact };
}

/**
 * @param {NodeJS.Require} core
 * @param {any} globalConfig
 * @param {any} ownConfig
 */
async function openProject(core, globalConfig, ownConfig) {
  if (!ownConfig.testRunner.includes("jest-circus")) {
    throw new Error("only jest-circus is supported; remove testRunner from Jest's configuration");
  }
  const { lean, shortcuts } = leanTsJest(ownConfig, Boolean(process.env.SIDECREW_EXACT));
  const config = { ...ownConfig, ...lean, testRunner: require.resolve("./jest-worker.cjs") };
  const Runtime = mainExport(core("jest-runtime"));
  const [context, transformer] = await Promise.all([
    Runtime.createContext(config, { maxWorkers: 1, watchman: false, console }),
    core("@jest/transform").createScriptTransformer(config),
  ]);
  if (config.globalSetup) {
    await transformer.requireAndTranspileModule(config.globalSetup, (/** @type {any} */ setUp) =>
      mainExport(setUp)(globalConfig, config),
    );
  }
  return { context, circus: ownConfig.testRunner, shortcuts };
}

/**
 * The project whose patterns take the file, or else the nearest one that holds it.
 * @param {NodeJS.Require} core
 * @param {any[]} configs
 * @param {string} file
 */
function configFor(core, configs, file) {
  if (configs.length === 1) return configs[0];
  const { SearchSource } = core("@jest/core");
  const taking = configs.find((config) => new SearchSource({ config }).isTestFilePath(file));
  /** @param {any} config */
  const nearness = ({ rootDir }) => (file.startsWith(`${rootDir}/`) ? rootDir.length : 0);
  return taking ?? configs.reduce((best, next) => (nearness(next) > nearness(best) ? next : best));
}

/**
 * @param {any} runner
 * @param {any} test
 * @returns {Promise<import("./host.cjs").Summary>}
 */
async function runTest(runner, test) {
  const summary = { ok: false, errors: /** @type {string[]} */ ([]) };
  runner.on("test-file-failure", (/** @type {any[]} */ [, error]) => {
    summary.errors.push(String(error?.message));
  });
  runner.on("test-file-success", (/** @type {any[]} */ [, result]) => {
    summary.ok = result.numFailingTests === 0 && !result.testExecError;
    if (result.failureMessage) summary.errors.push(result.failureMessage);
  });
  const watcher = { isInterrupted: () => false, on() {} };
  // Jest 27 takes three callbacks before the options.
  const callbacks = Array(Math.max(0, runner.runTests.length - 3)).fill(undefined);
  await runner.runTests([test], watcher, ...callbacks, { serial: true });
  return summary;
}

/**
 * @param {{ root: string, runnerDir: string, args: string[] }} options
 * @returns {Promise<import("./host.cjs").Adapter>}
 */
async function start({ root, runnerDir, args }) {
  process.env.NODE_ENV ??= "test";
  const { core, cli } = loaders(runnerDir);
  const argv =
    args.length > 0
      ? cli()("yargs-parser")(args, { array: LIST_OPTIONS, alias: { config: "c" } })
      : {};
  const read = await core("jest-config").readConfigs({ _: [], ...argv }, argv.projects ?? [root]);
  const globalConfig = { ...read.globalConfig, ...OVERRIDES };
  const configs = read.configs
    .filter((/** @type {any} */ c) => argv.selectProjects?.includes(c.displayName?.name) ?? true)
    .map((/** @type {any} */ c) => ({
      ...c,
      globalSetup: c.globalSetup ?? globalConfig.globalSetup,
    }));
  const TestRunner = mainExport(core("jest-runner"));
  const Resolver = mainExport(core("jest-resolve"));
  const projects = new Map();
  /** @param {any} config */
  const open = async (config) => {
    if (!projects.has(config)) projects.set(config, await openProject(core, globalConfig, config));
    return projects.get(config);
  };

  if (configs.length === 1) await open(configs[0]);
  return {
    async run(testFile) {
      const { context, circus, shortcuts } = await open(configFor(core, configs, testFile));
      Resolver.clearDefaultResolverCache();
      worker.prepare({ circus: mainExport(require(circus)), shortcuts });
      return runTest(new TestRunner(globalConfig, {}), { path: testFile, context });
    },
  };
}

module.exports = { start };
