// Notes what a test leans on besides its inputs: randomness, timers, and the processor.
"use strict";

const crypto = require("node:crypto");
const { closeSync, openSync, readSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

/** @typedef {import("./patches.cjs").Patches} Patches */

const RANDOM_SOURCES = [
  "getRandomValues",
  "randomBytes",
  "randomFill",
  "randomFillSync",
  "randomInt",
  "randomUUID",
];
const RUNNER_CODE =
  /^node:|\/node_modules\/(@?vitest|@?jest|ts-jest|vite|source-map|typescript|@babel|write-file-atomic)/;

/**
 * The calls that led to `callee`, innermost first, less those that are in no file.
 * @param {Function} callee
 * @returns {{ file: string, offset: number }[] | undefined} undefined while a stack is being formatted
 */
function framesBelow(callee) {
  const { prepareStackTrace } = Error;
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Error.prepareStackTrace = (_, frames) => frames;
  Error.captureStackTrace(holder, callee);
  const frames = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  if (!Array.isArray(frames)) return undefined;
  return frames.flatMap((frame) => {
    const file = frame.getFileName();
    return file ? [{ file, offset: frame.getPosition() }] : [];
  });
}

/**
 * @param {Patches} patches
 * @param {any} scope
 * @returns {{ drawn: boolean }} set once code other than the runner's draws a random value
 */
function watchRandomness(patches, scope) {
  const randomness = { drawn: false };
  /** @type {NonNullable<ProxyHandler<any>["apply"]>} */
  const apply = (draw, self, args) => {
    if (!randomness.drawn) {
      const frames = framesBelow(apply);
      randomness.drawn = frames !== undefined && !RUNNER_CODE.test(String(frames[0]?.file));
    }
    return Reflect.apply(draw, self, args);
  };
  const webCryptos = [crypto.webcrypto, scope.crypto].filter(Boolean).map(Object.getPrototypeOf);
  patches.wrap(scope.Math, "random", { apply });
  for (const owner of new Set([crypto, ...webCryptos])) {
    for (const name of RANDOM_SOURCES) patches.wrap(owner, name, { apply });
  }
  syncBuiltinESMExports();
  return randomness;
}

/** @param {string} resource */
const isTimer = (resource) => resource === "Timeout";

/**
 * @param {Patches} patches
 * @param {any} scope
 * @returns {{ pending(): number, clear(): void }} the real timers that test code has running
 */
function watchTimers(patches, scope) {
  const { clearTimeout } = scope;
  const running = new Set();
  for (const kind of ["Timeout", "Interval"]) {
    patches.wrap(scope, `set${kind}`, {
      apply(set, self, [callback, ...rest]) {
        if (typeof callback !== "function") return Reflect.apply(set, self, [callback, ...rest]);
        /** @type {(this: unknown, ...args: unknown[]) => unknown} */
        const fire = function (...args) {
          if (kind === "Timeout") running.delete(timer);
          return callback.apply(this, args);
        };
        const timer = Reflect.apply(set, self, [fire, ...rest]);
        running.add(timer);
        return timer;
      },
    });
    patches.wrap(scope, `clear${kind}`, {
      apply(clear, self, args) {
        running.delete(args[0]);
        return Reflect.apply(clear, self, args);
      },
    });
  }
  return {
    // Node also knows of those that bypass the globals, as vi.waitFor() and node:timers do.
    pending: () => running.size + process.getActiveResourcesInfo().filter(isTimer).length,
    clear() {
      for (const timer of running) clearTimeout(timer);
      running.clear();
    },
  };
}

/** How long this thread has been ready to run but kept waiting. Only Linux tells; elsewhere, 0. */
function starvedMs() {
  try {
    const file = openSync("/proc/thread-self/schedstat", "r");
    const bytes = Buffer.alloc(64);
    const text = bytes.toString("latin1", 0, readSync(file, bytes));
    closeSync(file);
    return Number(text.split(" ")[1]) / 1e6;
  } catch {
    return 0;
  }
}

module.exports = { RUNNER_CODE, framesBelow, starvedMs, watchRandomness, watchTimers };
