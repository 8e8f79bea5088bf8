// Starts each worker process one turn early, so that it loads while the one before it works.
"use strict";

const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");

/**
 * From now on, a fork of a matching module is served by one that was made beforehand with the same
 * arguments. It is as fresh as any: a worker runs nothing of the project's until it is told to.
 * @param {RegExp} workerModule
 */
function keepSpareWorker(workerModule) {
  /** @type {{ made: string, child: childProcess.ChildProcess } | undefined} */
  let spare;

  childProcess.fork = new Proxy(childProcess.fork, {
    apply(fork, self, args) {
      const start = () => Reflect.apply(fork, self, args);
      if (!workerModule.test(String(args[0]))) return start();
      const made = JSON.stringify(args);
      const waiting = spare?.made === made && spare.child.connected ? spare.child : undefined;
      if (!waiting) spare?.child.kill();
      const child = waiting ?? start();
      spare = { made, child: start() };
      return child;
    },
  });
  syncBuiltinESMExports();
}

module.exports = { keepSpareWorker };
