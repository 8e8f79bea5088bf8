// The parent process of a session (lib/toolchain/session.h): node host.cjs RUNNER DIR [ARG...]
//
// Each line on descriptor 3 is a job: lay these files over the project and run this test file in a
// fresh worker. The answer, on the same descriptor, is the runner's own word on that file.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");

/**
 * @typedef {{ ok: boolean, errors: string[] }} Summary
 * @typedef {{ run(testFile: string, changed: string[]): Promise<Summary> }} Adapter
 * @typedef {{ token: string, test: string, files: { path: string, text: string }[] }} Job
 */

const CHANNEL_FD = 3;

/** What each laid file held before: null if there was none. @type {Map<string, Buffer | null>} */
const originals = new Map();

/** @param {string} file */
function contents(file) {
  return fs.existsSync(file) ? fs.readFileSync(file) : null;
}

/**
 * @param {string} file
 * @param {Buffer | null} wanted
 * @returns {boolean} whether it changed; a file left alone stays in the runner's caches
 */
function setContents(file, wanted) {
  const found = contents(file);
  if (found && wanted ? found.equals(wanted) : found === wanted) return false;
  // Never written in place: it may be read-only, or a link to another file.
  fs.rmSync(file, { force: true });
  if (wanted) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, wanted);
  }
  return true;
}

/**
 * @param {string} root
 * @param {Job["files"]} files
 * @returns {string[]} the files that changed
 */
function layFiles(root, files) {
  const wanted = new Map(originals);
  for (const { path: relative, text } of files) {
    const file = path.resolve(root, relative);
    if (!originals.has(file)) originals.set(file, contents(file));
    wanted.set(file, Buffer.from(text));
  }
  return [...wanted].filter(([file, bytes]) => setContents(file, bytes)).map(([file]) => file);
}

async function serve() {
  const [runner, runnerDir, ...args] = process.argv.slice(2);
  const root = process.cwd();
  const channel = new net.Socket({ fd: CHANNEL_FD });
  /** @type {Adapter} */
  const adapter = await require(`./${runner}-host.cjs`).start({ root, runnerDir, args });

  for await (const line of readline.createInterface({ input: channel })) {
    /** @type {Job} */
    const job = JSON.parse(line);
    const changed = layFiles(root, job.files);
    const summary = await adapter.run(path.resolve(root, job.test), changed);
    channel.write(`${job.token}${JSON.stringify(summary)}\n`);
  }
}

// Runners replace process.exit.
const exit = process.exit.bind(process);
serve().then(
  () => exit(0),
  (error) => {
    fs.writeSync(2, `\nsidecrew-host: ${error?.message ?? error}\n${error?.stack ?? ""}\n`);
    exit(1);
  },
);
