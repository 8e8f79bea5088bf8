// The names that a script may use, bound as a test's imports would bind them.
"use strict";

/**
 * @typedef {{local: string, from: string, export: string}} Binding
 * @typedef {Record<string, any>} Scope
 */

/** @param {any} module @param {string} name */
function exported(module, name) {
  if (name === "*") return module;
  if (name === "default" || name === "module.exports") return module.default ?? module;
  return module[name] ?? module.default?.[name];
}

class Scopes {
  /** @param {import("./explorer.cjs").Host} host */
  constructor(host) {
    this.host = host;
    /** @type {Scope} */
    this.original = Object.create(null);
    /** @type {Map<number, Scope>} For mutants that act while the module loads. */
    this.mutated = new Map();
    /** @type {Map<string, any>} */
    this.modules = new Map();
    /** @type {Binding[]} */
    this.bindings = [];
    /** @type {Map<unknown, string>} */
    this.names = new Map();
  }

  /** Load a module. Returns why that failed, if it did. @param {string} specifier */
  async open(specifier) {
    try {
      if (!this.modules.has(specifier))
        this.modules.set(specifier, await this.host.load(specifier));
      return undefined;
    } catch (error) {
      return String(error);
    }
  }

  /** @param {Scope} scope @param {Binding} binding @param {any} module */
  put(scope, binding, module) {
    try {
      const value = exported(module, binding.export);
      if (value === undefined) return;
      scope[binding.local] = value;
      if (!this.names.has(value)) this.names.set(value, binding.local);
    } catch {
      // Scripts that use the name will fail, and be dropped for that.
    }
  }

  /** @param {Binding[]} bindings */
  async bind(bindings) {
    for (const binding of bindings) {
      this.host.control.activate(0, 0);
      await this.open(binding.from);
      this.put(this.original, binding, this.modules.get(binding.from));
      this.bindings.push(binding);
    }
  }

  /** Load the modules afresh under each of these mutants, and forget all others. @param {number[]} ids */
  async reload(ids) {
    const { control, forget, load } = this.host;
    for (const id of this.mutated.keys()) if (!ids.includes(id)) this.mutated.delete(id);
    for (const id of ids.filter((other) => !this.mutated.has(other))) {
      const scope = Object.create(this.original);
      forget();
      control.activate(id, 1e6);
      try {
        for (const binding of this.bindings) this.put(scope, binding, await load(binding.from));
      } catch {
        // Any test would fail to load under this mutant, so no case needs to aim at it.
      }
      this.mutated.set(id, scope);
      forget();
    }
  }

  /** @param {string} code @param {object} [more] Further names. @param {number} [id] A reloaded mutant. */
  evaluate(code, more = {}, id = 0) {
    const run = new Function("$scope", "$more", `with ($scope) with ($more) return ${code}`);
    return run(this.mutated.get(id) ?? this.original, more);
  }
}

module.exports = { Scopes };
