// Stands in for "node:test" while a file loads. Node starts each test as soon as it is declared, so
// the declarations are gathered first, to be handed to it afterwards in the round's order.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const real = /** @type {any} */ (require("node:test"));

/**
 * @typedef {object} Declared
 * @property {string} kind "test", "describe", or a hook's name
 * @property {string} name
 * @property {Record<string, unknown>} options
 * @property {Function | undefined} body
 * @property {Declared[]} children
 */

const HOOKS = ["before", "after", "beforeEach", "afterEach"];

/** @type {AsyncLocalStorage<Declared>} */
const enclosing = new AsyncLocalStorage();
/** @type {unknown[]} */
let bodiesRunning = [];
/** @type {Declared | null} */
let file = null;
/** @type {(kind: string, args: unknown[]) => unknown} */
let declareLate = () => undefined;

/**
 * @param {string} kind
 * @param {any[]} args a name, options and a body, each of which may be left out
 * @returns {Declared}
 */
function declared(kind, args) {
  const body = args.find((arg) => typeof arg === "function");
  const name = args.find((arg) => typeof arg === "string") ?? (body?.name || "<anonymous>");
  const options = Object.assign({}, ...args.filter((arg) => typeof arg === "object"));
  return { kind, name, options, body, children: [] };
}

/**
 * @param {string} kind
 * @param {object} [fixed] options
 */
function declarer(kind, fixed = {}) {
  return (/** @type {unknown[]} */ ...args) => {
    if (!file) return declareLate(kind, [...args, fixed]);
    const item = declared(kind, [...args, fixed]);
    (enclosing.getStore() ?? file).children.push(item);
    if (kind === "describe" && !item.options.skip) {
      bodiesRunning.push(enclosing.run(item, () => item.body?.({ name: item.name })));
    }
    return Promise.resolve();
  };
}

/** @param {string} kind */
function withModes(kind) {
  const modes = ["skip", "todo", "only"].map((mode) => [mode, declarer(kind, { [mode]: true })]);
  return Object.assign(declarer(kind), Object.fromEntries(modes));
}

const test = withModes("test");
const describe = withModes("describe");
const hooks = Object.fromEntries(HOOKS.map((name) => [name, declarer(name)]));
const { assert, mock, run, snapshot } = real;
/** @type {any} */
const api = Object.assign(test, hooks, { assert, mock, run, snapshot });
Object.assign(api, { test, it: test, describe, suite: describe });

/**
 * @param {() => Promise<unknown>} load
 * @param {typeof declareLate} late takes what is declared after that, from inside a running test
 * @returns {Promise<Declared>}
 */
async function collect(load, late) {
  const root = (file = declared("describe", []));
  declareLate = late;
  bodiesRunning = [];
  try {
    await load();
    while (bodiesRunning.length > 0) await bodiesRunning.shift();
  } finally {
    file = null;
  }
  return root;
}

module.exports = { api, collect, declared, real };
