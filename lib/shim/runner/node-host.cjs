// Drives Node's own test runner, which is a process for each file.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");

/** @returns {Promise<import("./host.cjs").Adapter>} */
async function start() {
  return {
    async run(testFile) {
      const args = [...process.execArgv, require.resolve("./node-worker.cjs"), testFile];
      const worker = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "inherit"] });
      const [status] = await once(worker, "exit");
      return { ok: status === 0, errors: [] };
    },
  };
}

module.exports = { start };
