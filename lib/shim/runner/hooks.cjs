// An installed package may add hooks as it loads, as Testing Library adds its cleanup. It stays
// loaded from round to round, so they must be added again on its behalf.
"use strict";

const { RUNNER_CODE, framesBelow } = require("./watch.cjs");

const HOOKS = ["beforeAll", "beforeEach", "afterEach", "afterAll"];

/**
 * The place of a call that only installed code led to since a loader ran it.
 * @param {Function} callee
 * @returns {string | undefined}
 */
function placeInLoadingPackage(callee) {
  const frames = framesBelow(callee) ?? [];
  const loader = frames.findIndex(({ file }) => RUNNER_CODE.test(file));
  const installed = frames.slice(0, loader).every(({ file }) => file.includes("/node_modules/"));
  return loader > 0 && installed ? `${frames[0].file}:${frames[0].offset}` : undefined;
}

class PackageHooks {
  /** By place; null once its package has shown that it is loaded afresh. */
  #known = /** @type {Map<string, { round: number, calls: (() => unknown)[] } | null>} */ (
    new Map()
  );
  #round = 0;

  /**
   * @param {import("./patches.cjs").Patches} patches
   * @param {any} scope
   */
  watch(patches, scope) {
    /** @type {NonNullable<ProxyHandler<any>["apply"]>} */
    const apply = (add, self, args) => {
      const place = placeInLoadingPackage(apply);
      const call = () => Reflect.apply(add, self, args);
      if (place) this.#note(place, call);
      return call();
    };
    for (const name of HOOKS) patches.wrap(scope, name, { apply });
  }

  /**
   * @param {string} place
   * @param {() => unknown} call
   */
  #note(place, call) {
    const known = this.#known.get(place);
    if (known === undefined) this.#known.set(place, { round: this.#round, calls: [call] });
    else if (known?.round === this.#round) known.calls.push(call);
    else this.#known.set(place, null);
  }

  /** Call once in each later round, when hooks can be added and before the project's code loads. */
  addAgain() {
    this.#round++;
    for (const known of this.#known.values()) known?.calls.forEach((call) => call());
  }
}

module.exports = { PackageHooks };
