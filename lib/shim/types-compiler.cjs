// One face for the two compiler APIs: the classic one, up to TypeScript 6, and
// typescript/unstable/sync in 7. Their objects have no common declarations, hence `any`.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

/**
 * @typedef {object} Opened A module, as the compiler sees it.
 * @property {any} checker
 * @property {(file: string) => any} sourceFile
 * @property {(text: string) => {position: number, message: string}[]} check
 *   The errors of a test file with this text.
 *
 * @typedef {object} Compiler
 * @property {any} names TypeFlags, SymbolFlags, SyntaxKind and their like.
 * @property {(config: string | undefined, file: string, test: string, ambient: string[]) => Opened} open
 * @property {(symbol: any) => any} declaration
 */

/** What holds for JavaScript, and where no tsconfig governs a file. */
const LENIENT = { allowJs: true, noEmit: true, skipLibCheck: true };
const NO_CONFIG = { target: "esnext", module: "nodenext", strict: true };

/**
 * @param {any} ts
 * @returns {Compiler}
 */
function classic(ts) {
  /** @type {Map<string, any>} Parsing the libraries is most of the cost, so it is done once. */
  const parsed = new Map();
  /** @type {Map<string | undefined, any>} */
  const configs = new Map();

  /** @param {string | undefined} config */
  function readConfig(config) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    const read = config && ts.getParsedCommandLineOfConfigFile(config, LENIENT, host);
    const json = { ...NO_CONFIG, ...LENIENT };
    return read || ts.convertCompilerOptionsFromJson(json, ".");
  }

  /** @type {Compiler["open"]} */
  function open(config, file, test, ambient) {
    if (!configs.has(config)) configs.set(config, readConfig(config));
    const { options } = configs.get(config);
    const host = ts.createCompilerHost(options);
    const read = host.getSourceFile;
    let testText = "";

    host.getSourceFile = (/** @type {string} */ name, /** @type {any} */ version) => {
      if (name === test) return ts.createSourceFile(name, testText, version);
      const key = `${config}\n${name}`;
      if (!parsed.has(key)) parsed.set(key, read(name, version));
      return parsed.get(key);
    };
    const program = ts.createProgram([file, ...ambient], options, host);
    let latest = program;
    return {
      checker: program.getTypeChecker(),
      sourceFile: (name) => program.getSourceFile(name),
      check(text) {
        testText = text;
        latest = ts.createProgram([file, ...ambient, test], options, host, latest);
        return latest.getSemanticDiagnostics(latest.getSourceFile(test)).map(
          /** @param {any} error */
          (error) => ({
            position: error.start,
            message: ts.flattenDiagnosticMessageText(error.messageText, " "),
          }),
        );
      },
    };
  }
  return {
    names: ts,
    open,
    declaration: (symbol) => symbol?.valueDeclaration ?? symbol?.declarations?.[0],
  };
}

/**
 * @param {any} sync
 * @param {any} ast
 * @returns {Compiler}
 */
function native(sync, ast) {
  const api = new sync.API({ cwd: process.cwd() });
  let opened = 0;

  /** @type {Compiler["open"]} */
  function open(config, file, test, ambient) {
    const own = path.join(path.dirname(config ?? file), `tsconfig.sidecrew-${opened++}.json`);
    const compilerOptions = { ...(config ? {} : NO_CONFIG), ...LENIENT };
    const files = [file, test, ...ambient];

    fs.mkdirSync(path.dirname(test), { recursive: true });
    fs.writeFileSync(test, "");
    fs.writeFileSync(own, JSON.stringify({ extends: config, compilerOptions, files, include: [] }));
    const project = api.updateSnapshot({ openProjects: [own] }).getProject(own);
    return {
      checker: project.checker,
      sourceFile: (name) => project.program.getSourceFile(name),
      check(text) {
        fs.writeFileSync(test, text);
        const { program } = api
          .updateSnapshot({ fileChanges: { changed: [test] } })
          .getProject(own);
        return program
          .getSemanticDiagnostics(test)
          .map((/** @type {any} */ error) => ({ position: error.pos, message: error.text }));
      },
    };
  }
  return {
    names: { ...ast, ...sync },
    open,
    declaration: (symbol) => (symbol?.valueDeclaration ?? symbol?.declarations?.[0])?.resolve(),
  };
}

/**
 * @param {string} folder Of the project's `typescript` package.
 * @returns {Promise<Compiler>}
 */
async function loadCompiler(folder) {
  const { exports } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  /** @param {string} name */
  const load = (name) => import(pathToFileURL(path.join(folder, exports[name])).href);

  if (!exports?.["./unstable/sync"]) return classic(require(folder));
  return native(await load("./unstable/sync"), await load("./unstable/ast"));
}

module.exports = { loadCompiler };
