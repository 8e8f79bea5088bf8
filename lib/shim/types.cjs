// Answers the builtin worker's questions about types, from the project's own compiler.
// Usage: node types.cjs TYPESCRIPT_FOLDER. Each line on descriptor 3 gets one line back:
//   {open: file, test, config, ambient}
//                                {exports: [{name, type}]}
//   {describe: type}             one level of that type
//   {makers: type, limit}        {makers: [...]}
//   {check: text}                {errors: [{line, message}]}, for a test file with that text
// A question that the compiler chokes on gets {failed: why}.
"use strict";

const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");
const { loadCompiler } = require("./types-compiler.cjs");
const { Walker } = require("./types-walker.cjs");

/** @type {Walker} */
let walker;

/**
 * @param {import("./types-compiler.cjs").Compiler} compiler
 * @param {any} question
 */
function answer(compiler, question) {
  if ("open" in question) {
    const file = path.resolve(question.open);
    const config = question.config ? path.resolve(question.config) : undefined;
    const ambient = question.ambient.map((/** @type {string} */ name) => path.resolve(name));
    const opened = compiler.open(config, file, path.resolve(question.test), ambient);
    walker = new Walker(compiler, opened, file);
    return { exports: walker.exported() };
  }
  if ("describe" in question) return walker.describe(question.describe);
  if ("makers" in question) return { makers: walker.makers(question.makers, question.limit) };
  const errors = walker.opened.check(question.check).map(({ position, message }) => ({
    line: question.check.slice(0, position).split("\n").length,
    message,
  }));
  return { errors };
}

async function main() {
  const compiler = await loadCompiler(process.argv[2]);
  const channel = new net.Socket({ fd: 3 });

  for await (const line of readline.createInterface({ input: channel })) {
    let reply;
    try {
      reply = JSON.stringify(answer(compiler, JSON.parse(line)));
    } catch (error) {
      reply = JSON.stringify({ failed: String(error) });
    }
    channel.write(`${reply}\n`);
  }
  process.exit(0);
}

void main();
