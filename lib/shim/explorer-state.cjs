// Puts a module's variables back as they were when it had just loaded, so that each script finds
// what the first test of a file would. That is far quicker than loading the module again.
"use strict";

const { tagOf } = require("./explorer-snapshot.cjs");

const MAX_DEPTH = 2;
const MAX_ITEMS = 64;

/** Only what has been added is taken away: the runner owns the rest. */
function globalsKeeper() {
  const known = new Set(Object.keys(globalThis));
  return () => {
    for (const key of Object.keys(globalThis))
      if (!known.has(key)) Reflect.deleteProperty(globalThis, key);
  };
}

/** @param {any} value @param {number} depth @returns {(() => void)[]} */
function keepersOf(value, depth) {
  if (value === globalThis) return depth ? [] : [globalsKeeper()];
  const isClass = typeof value === "function" && !depth;
  if ((!isClass && (typeof value !== "object" || !value)) || depth > MAX_DEPTH) return [];
  if ((value.size ?? value.length) > MAX_ITEMS || ArrayBuffer.isView(value)) return [];
  if (["Map", "Set"].includes(tagOf(value))) {
    const entries = [...value.entries()];
    const refill = () => {
      value.clear();
      for (const [key, item] of entries) (value.set ?? value.add).call(value, key, item);
    };
    return [refill];
  }
  const members = Object.entries(Object.getOwnPropertyDescriptors(value));
  const data = members.filter(([, member]) => member.writable && member.enumerable);
  const known = new Set(members.map(([key]) => key));
  const { length } = value;
  const refill = () => {
    for (const key of Object.keys(value)) if (!known.has(key)) Reflect.deleteProperty(value, key);
    for (const [key, member] of data) Reflect.set(value, key, member.value);
    if (Array.isArray(value)) Reflect.set(value, "length", length);
  };
  if (members.length > MAX_ITEMS) return [];
  return [refill, ...data.flatMap(([, member]) => keepersOf(member.value, depth + 1))];
}

/** True if the global object has gained a key since this worker first asked. */
function hasNewGlobals() {
  const noted = Symbol.for("sidecrew.globals");
  const known = Reflect.get(globalThis, noted) ?? new Set(Object.keys(globalThis));
  Reflect.set(globalThis, noted, known);
  return Object.keys(globalThis).some((key) => !known.has(key));
}

class State {
  /** @type {(() => void)[]} */
  keepers = [];

  /** @param {unknown} value @param {(value: unknown) => void} [assign] */
  keep(value, assign) {
    if (assign) this.keepers.push(() => assign(value));
    this.keepers.push(...keepersOf(value, 0));
  }

  restore() {
    // Under a mutant, code that guards against "__proto__" no longer does.
    for (const key of Object.keys(Object.prototype)) Reflect.deleteProperty(Object.prototype, key);
    for (const keeper of this.keepers) keeper();
  }
}

module.exports = { State, hasNewGlobals };
