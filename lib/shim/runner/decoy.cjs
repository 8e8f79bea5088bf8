// Makes a stand-in for a target's result: as present, and of the same type, but of another value.
"use strict";

const { types } = require("node:util");

const WORD = "decoy";

/**
 * A proxy, so that getters and methods give decoys too. It also has one key more, as an empty
 * object has nothing else to change.
 * @type {ProxyHandler<any>}
 */
const decoyParts = {
  get(original, key) {
    const part = key === WORD ? null : original[key];
    if (typeof key === "symbol" || key === "constructor") return part;
    return part === null ? WORD : decoyOf(typeof part === "function" ? part.bind(original) : part);
  },
  apply: (original, self, values) => decoyOf(Reflect.apply(original, self, values)),
  ownKeys: (original) => [...new Set([...Reflect.ownKeys(original), WORD])],
  getOwnPropertyDescriptor: (original, key) =>
    Reflect.getOwnPropertyDescriptor(original, key) ??
    (key === WORD ? { value: WORD, enumerable: true, configurable: true } : undefined),
};

/**
 * @param {any} value
 * @returns {any}
 */
function decoyOf(value) {
  if (value === null || value === undefined) return value;
  if (types.isPromise(value)) return value.then(decoyOf);
  switch (typeof value) {
    case "boolean":
      return !value;
    case "number":
      return value > 0 ? -value - 1 : 1 - (value || 0);
    case "bigint":
      return value > 0 ? ~value : BigInt(1) - value;
    case "string":
      return value === WORD ? WORD.toUpperCase() : WORD;
    case "symbol":
      return Symbol(WORD);
    default:
      return new Proxy(value, decoyParts);
  }
}

module.exports = { decoyOf };
