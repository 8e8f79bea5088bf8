// Drives Vitest 1 to 5 through its Node API, with the project's own configuration and pool.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { serveZones } = require("./elsewhere.cjs");
const { keepSpareWorker } = require("./spare.cjs");

// Named in lib/toolchain/session.c too.
const RUNNER_FILE = ".sidecrew-runner.mjs";

/** What decides how a run is shown or cut short, and never whether a test passes. */
const OVERRIDES = {
  run: true,
  watch: false,
  ui: false,
  api: false,
  cache: false,
  silent: true,
  coverage: { enabled: false },
  typecheck: { enabled: false },
  maxWorkers: 1,
  minWorkers: 1,
};

/**
 * The module that Vitest loads as its runner. It stands in the project, so that it imports the
 * project's own Vitest.
 * @param {string | undefined} projectRunner
 * @param {number} major
 * @param {NodeJS.Require} inVitest
 */
function runnerSource(projectRunner, major, inVitest) {
  const shim = JSON.stringify(path.join(__dirname, "vitest-worker.cjs"));
  const [name, from] = projectRunner
    ? ["default", projectRunner]
    : major >= 5
      ? ["TestRunner", "vitest"]
      : ["VitestTestRunner", "vitest/runners"];
  const starter =
    major <= 3
      ? `import { startTests } from ${JSON.stringify(inVitest.resolve("@vitest/runner"))};`
      : "const startTests = undefined;";
  return `import { createRequire } from "node:module";
import * as vitest from "vitest";
import { ${name} as Base } from ${JSON.stringify(from)};
${starter}
export default createRequire(${shim})(${shim}).probedRunner(Base, vitest, startTests);
`;
}

/** @param {any} config */
function overrideConfig(config) {
  Object.assign(config, { bail: 0, retry: 0, isolate: true, allowOnly: true });
  Object.assign(config.sequence, { shuffle: false });
  for (const pool of Object.values(config.poolOptions ?? {})) {
    Object.assign(pool, { isolate: true, singleThread: false, singleFork: false });
  }
  // A snapshot that is not there yet passes, as on a developer's machine, and is never saved.
  if (config.snapshotOptions) config.snapshotOptions.updateSnapshot = "new";
}

/** @param {any} config */
function steadyVmPools(config) {
  for (const name of ["vmThreads", "vmForks"]) {
    const pool = ((config.poolOptions ??= {})[name] ??= {});
    pool.execArgv = [...(pool.execArgv ?? []), "--require", require.resolve("./keep-modules.cjs")];
  }
}

/**
 * The project whose patterns take the file, or else the nearest one that holds it.
 * @param {any[]} projects
 * @param {string} file
 */
async function projectFor(projects, file) {
  const inNode = projects.filter((project) => !project.config.browser?.enabled);
  if (inNode.length === 0) throw new Error("Vitest's browser mode is not supported");
  if (inNode.length === 1) return inNode[0];
  for (const project of inNode) {
    if (await (project.matchesTestGlob ?? project.isTargetFile).call(project, file)) return project;
  }
  /** @param {any} project */
  const nearness = ({ config }) => (file.startsWith(`${config.root}/`) ? config.root.length : 0);
  return inNode.reduce((best, project) => (nearness(project) > nearness(best) ? project : best));
}

/**
 * @param {any} vitest
 * @param {string} file
 */
function invalidate(vitest, file) {
  if (vitest.invalidateFile) return vitest.invalidateFile(file);
  for (const { server } of vitest.projects) server.moduleGraph.onFileChange(file);
}

/**
 * @param {any} vitest
 * @param {any} project
 * @param {string} file
 */
function runFile(vitest, project, file) {
  if (project.createSpecification) {
    return vitest.runTestSpecifications([project.createSpecification(file)]);
  }
  return vitest.runFiles([project.createSpec?.(file, project.config.pool) ?? [project, file]]);
}

/**
 * @param {any} state
 * @param {string} file
 * @returns {import("./host.cjs").Summary}
 */
function summarise(state, file) {
  const result = state.getFiles([file])[0]?.result;
  const errors = [...(result?.errors ?? []), ...state.getUnhandledErrors()];
  /** @type {(error: any) => string} */
  const text = (error) => `${error?.message}${error?.cause ? ` ${text(error.cause)}` : ""}`;
  return { ok: result?.state === "pass" && errors.length === 0, errors: errors.map(text) };
}

/**
 * @param {{ root: string, runnerDir: string, args: string[] }} options
 * @returns {Promise<import("./host.cjs").Adapter>}
 */
async function start({ root, runnerDir, args }) {
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  process.env.NODE_ENV ??= "test";
  const inVitest = createRequire(path.join(runnerDir, "package.json"));
  const major = parseInt(inVitest("./package.json").version, 10);
  const api = await import(pathToFileURL(inVitest.resolve("vitest/node")).href);
  const fromScript = args.length > 0 ? api.parseCLI(["vitest", ...args]).options : {};
  const options = { ...fromScript, ...OVERRIDES, reporters: [{}] };
  const vite = { server: { watch: null, fs: { cachedChecks: false } } };
  const vitest = await (major >= 5 && api.createVitest.length < 2
    ? api.createVitest(options, vite)
    : api.createVitest("test", options, vite));
  const runnerFile = path.join(root, RUNNER_FILE);
  const ownRunners = new Map(vitest.projects.map((/** @type {any} */ p) => [p, p.config.runner]));

  overrideConfig(vitest.config);
  if (major <= 2) steadyVmPools(vitest.config);
  for (const { config } of vitest.projects) {
    overrideConfig(config);
    config.runner = runnerFile;
  }
  serveZones();
  keepSpareWorker(/\/node_modules\/(vitest|tinypool)\/dist\//);

  let laidRunner = "";
  return {
    async run(testFile, changed) {
      // It would take the rest for a URL's fragment, and report some other file as missing.
      if (testFile.includes("#")) throw new Error("Vitest cannot load a path with #; rename it");
      const project = await projectFor(vitest.projects, testFile);
      const runner = runnerSource(ownRunners.get(project), major, inVitest);
      if (runner !== laidRunner) {
        fs.writeFileSync(runnerFile, (laidRunner = runner));
        invalidate(vitest, runnerFile);
      }
      for (const file of changed) invalidate(vitest, file);
      vitest.state.filesMap.delete(testFile);
      await runFile(vitest, project, testFile);
      return summarise(vitest.state, testFile);
    },
  };
}

module.exports = { start };
