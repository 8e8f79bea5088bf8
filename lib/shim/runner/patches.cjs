// Replaces members of objects, and puts them back.
"use strict";

class Patches {
  /** @type {(() => void)[]} */
  #undo = [];

  /**
   * @param {any} owner
   * @param {PropertyKey} key
   * @param {unknown} value
   */
  set(owner, key, value) {
    const before = Object.getOwnPropertyDescriptor(owner, key);
    const enumerable = before?.enumerable ?? false;
    if (
      !Reflect.defineProperty(owner, key, { value, enumerable, writable: true, configurable: true })
    )
      return;
    this.later(() =>
      before ? Reflect.defineProperty(owner, key, before) : Reflect.deleteProperty(owner, key),
    );
  }

  /**
   * Put a proxy round a function, if it is there, so that it keeps its name and properties.
   * @param {any} owner
   * @param {string} key
   * @param {ProxyHandler<any>} handler
   */
  wrap(owner, key, handler) {
    if (typeof owner?.[key] === "function") this.set(owner, key, new Proxy(owner[key], handler));
  }

  /** @param {() => void} undo */
  later(undo) {
    this.#undo.push(undo);
  }

  undo() {
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }
}

module.exports = { Patches };
