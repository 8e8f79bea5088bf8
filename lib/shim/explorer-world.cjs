// What a function finds around it while it is explored: a clock that stands still, timers that
// wait to be told, one random number, and no way out. It notes which of them were used.
"use strict";

/** @type {any} */
const globals = globalThis;

/** @typedef {{id: number, at: number, every?: number, run: () => void}} Timer */

class World {
  constructor() {
    /** @type {Set<string>} "clock", "timers", "random", "network", "exit" */
    this.used = new Set();
    /** @type {Timer[]} */
    this.timers = [];
    /** @type {(() => void)[]} */
    this.undo = [];
    /** @type {Set<number>} When each timer was first due. */
    this.due = new Set();
    this.start = 0;
    this.elapsed = 0;
    this.random = 0;
    this.lastId = 0;
  }

  /** Returns false if the member cannot be replaced. @param {any} owner @param {string} name @param {unknown} value */
  replace(owner, name, value) {
    const before = owner?.[name];
    if (before === undefined || !Reflect.set(owner, name, value)) return false;
    this.undo.push(() => Reflect.set(owner, name, before));
    return true;
  }

  /** @template T @param {string} what @param {T} value */
  use(what, value) {
    this.used.add(what);
    return value;
  }

  /** @param {unknown} run @param {unknown} delay @param {unknown[]} args @param {boolean} repeats */
  schedule(run, delay, args, repeats) {
    if (typeof run !== "function") throw new TypeError("the callback is not a function");
    const wait = Math.max(Number(delay) || 0, 0);
    const id = this.use("timers", ++this.lastId);
    const every = repeats ? Math.max(wait, 1) : undefined;
    this.timers.push({ id, at: this.elapsed + wait, every, run: () => run(...args) });
    this.due.add(this.elapsed + wait);
    const handle = { [Symbol.toPrimitive]: () => id, ref: () => handle, unref: () => handle };
    return handle;
  }

  install() {
    const now = () => this.use("clock", this.start + this.elapsed);
    /** @param {unknown} id */
    const cancel = (id) => void (this.timers = this.timers.filter((t) => t.id !== Number(id)));
    /** @param {boolean} repeats @returns {(run: unknown, delay: unknown, ...args: unknown[]) => object} */
    const timer =
      (repeats) =>
      (run, delay, ...args) =>
        this.schedule(run, delay, args, repeats);
    const replacements = {
      Date: new Proxy(Date, {
        construct: (real, args, as) => Reflect.construct(real, args.length ? args : [now()], as),
        get: (real, key) => (key === "now" ? now : Reflect.get(real, key)),
      }),
      setTimeout: timer(false),
      setInterval: timer(true),
      requestAnimationFrame: (/** @type {unknown} */ run) => timer(false)(run, 16, 16),
      clearTimeout: cancel,
      clearInterval: cancel,
      cancelAnimationFrame: cancel,
      fetch: () => this.use("network", new Promise(() => {})),
    };
    for (const [name, value] of Object.entries(replacements)) this.replace(globals, name, value);
    this.replace(globals.performance, "now", () => this.use("clock", this.elapsed));
    this.replace(Math, "random", () => this.use("random", this.random));
    this.replace(process, "exit", () => {
      throw this.use("exit", new Error("process.exit"));
    });
  }

  uninstall() {
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  /** @param {number} start @param {number} random */
  reset(start, random) {
    Object.assign(this, { start, random, elapsed: 0, timers: [], used: new Set(), due: new Set() });
    globals.window?.localStorage?.clear?.();
    globals.window?.sessionStorage?.clear?.();
  }

  /** Run the next timer that is due by then. Returns false if there is none. */
  fire(until = Infinity) {
    const [next] = this.timers.sort((a, b) => a.at - b.at || a.id - b.id);
    if (!next || next.at > until) return false;
    this.elapsed = next.at;
    if (next.every) next.at += next.every;
    else this.timers.shift();
    next.run();
    return true;
  }
}

module.exports = { World };
