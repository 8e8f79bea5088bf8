// Drives a project's ESLint and Prettier for lib/worker/ecma/polish.c.
//
//   node polish.cjs PRETTIER_DIR ESLINT_DIR flat|eslintrc     (an empty folder name: not in use)
//
// On descriptor 3, each line {path, text} is answered by a line {text, lint?, failure?}.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");
const { createRequire } = require("node:module");

/** @typedef {{line: number, column: number, rule: string | null, message: string}} Problem */
/** @typedef {{text: string, lint?: Problem[], failure?: string}} Reply */

const [prettierDir, eslintDir, configKind] = process.argv.slice(2);

/**
 * Load a package by its own name, so that its `exports` are honoured.
 * @param {string} folder
 */
async function load(folder) {
  return createRequire(path.resolve(folder, "package.json"))(path.basename(folder));
}

/** @returns {Promise<import("eslint").ESLint>} */
async function makeEslint() {
  const eslint = await load(eslintDir);
  const useFlatConfig = configKind === "flat";
  const ESLint = eslint.loadESLint ? await eslint.loadESLint({ useFlatConfig }) : eslint.ESLint;
  return new ESLint({ fix: true });
}

/** @type {Promise<typeof import("prettier")> | undefined} */
const prettierLoaded = prettierDir ? load(prettierDir) : undefined;
const eslintLoaded = eslintDir ? makeEslint() : undefined;

// A tool that fails to load is reported with each file, when it is awaited.
Promise.allSettled([prettierLoaded, eslintLoaded]);

/**
 * @param {string} file
 * @param {Reply} reply
 */
async function fix(file, reply) {
  const eslint = await eslintLoaded;
  if (!eslint || (await eslint.isPathIgnored(file))) return;
  const [result] = await eslint.lintText(reply.text, { filePath: file });
  if (!result) return;
  reply.text = result.output ?? reply.text;
  reply.lint = result.messages
    .filter(({ severity }) => severity === 2)
    .map(({ line = 1, column = 1, ruleId, message }) => ({ line, column, rule: ruleId, message }));
}

/**
 * @param {string} file
 * @param {Reply} reply
 */
async function format(file, reply) {
  const prettier = await prettierLoaded;
  if (!prettier || (await prettier.getFileInfo(file, { ignorePath: ".prettierignore" })).ignored) {
    return;
  }
  const options = await prettier.resolveConfig(file, { editorconfig: true });
  reply.text = await prettier.format(reply.text, { ...options, filepath: file });
}

/**
 * ESLint goes last, so that its lines are those of the final text. Only if it changed something
 * do both run again.
 * @param {string} file
 * @param {Reply} reply
 */
async function polish(file, reply) {
  /** @param {typeof fix} step */
  const attempt = (step) => step(file, reply).catch((error) => (reply.failure ??= String(error)));

  await attempt(format);
  const formatted = reply.text;
  await attempt(fix);
  const fixed = reply.text;
  if (fixed !== formatted) await attempt(format);
  if (reply.text !== fixed) await attempt(fix);
}

async function serve() {
  const channel = new net.Socket({ fd: 3 });
  for await (const line of readline.createInterface({ input: channel })) {
    const request = JSON.parse(line);
    const file = path.resolve(request.path);
    /** @type {Reply} */
    const reply = { text: request.text };

    // Rules that use types see only files on disk. This is the jail's view, not the project.
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, reply.text);
    await polish(file, reply);
    fs.rmSync(file);
    channel.write(JSON.stringify(reply) + "\n");
  }
}

serve();
